#include "tests/fuzz/targets.hpp"

#include <fstream>
#include <stdexcept>

#include "adapters/access/url.hpp"
#include "adapters/schedulers/kubernetes/kubeconfig.hpp"
#include "cli/app/interruption_file.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/import/hostlist.hpp"
#include "plans/import/table.hpp"
#include "plans/import/topology.hpp"
#include "plans/loader/load.hpp"
#include "plans/package/package.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/ranges.hpp"

namespace podwave::test {
namespace {

/// Without the sync of `write_file`.
std::filesystem::path as_file(const char* name, std::string_view bytes) {
  static const ScratchFolder folder;
  std::ofstream{folder / name, std::ios::binary} << bytes;
  return folder / name;
}

const Profiles& built_in_profiles() {
  static const Profiles profiles = [] {
    Problems problems;
    return load_profiles("/no-such-folder", nullptr, problems);
  }();
  return profiles;
}

const Fleet& small_fleet() {
  static const Fleet fleet = [] {
    Problems problems;
    const auto file = as_file("small.yaml",
                              "format: 1\ncredentials: {bmc: {user: a, password_file: b}}\n"
                              "pods: [{name: p1, platform: redfish, devices: [{role: compute, name: c1, bmc: b1}]}]\n");
    return load_fleet(file, built_in_profiles(), NamedFiles::unchecked, problems);
  }();
  return fleet;
}

template <class Parse>
void unless_refused(Parse parse) {
  try {
    parse();
  } catch (const InputError&) {
    return;
  }
}

/// Such a range is lawful, and takes a fuzzer too long.
bool has_long_range(std::string_view text) {
  for (auto close = text.find(']'); close != std::string_view::npos; close = text.find(']', close + 1)) {
    const auto blank = text.find_last_of(" \n\"", close);
    const auto word = text.substr(0, close + 1).substr(blank == std::string_view::npos ? 0 : blank + 1);
    if (count_in_ranges(word) > 2000) return true;
  }
  return false;
}

void feed_values(std::string_view text) {
  parse_duration(text);
  parse_instant(text);
  adapters::parse_url(text);
  if (printable(printable(text, 1'000'000), 1'000'000) != printable(text, 1'000'000))
    throw std::logic_error{"printable text needs a second cleaning"};
  if (count_in_ranges(text) > 2000) return;
  unless_refused([&] { importing::expand_hostlist(text); });
  if (expand_ranges(text).size() != count_in_ranges(text)) throw std::logic_error{"a range is miscounted"};
}

void feed_or_be_refused(Parsers parsers, std::string_view bytes) {
  Problems problems;
  const auto load_site = [&](std::string_view fleet) {
    load_fleet(as_file("fleet.yaml", fleet), built_in_profiles(), NamedFiles::unchecked, problems);
  };
  if (parsers < Parsers::values && has_long_range(bytes)) return;
  switch (parsers) {
    case Parsers::fleet:
      return load_site(bytes);
    case Parsers::table:
      as_file("devices.csv", bytes);
      load_site("format: 1\ndevices_from: devices.csv\ncredentials: {bmc: {user: a, password_file: b}}\n");
      importing::read_table("devices.csv", bytes);
      return;
    case Parsers::policy:
      parse_policy(bytes, "policy.yaml", problems);
      return;
    case Parsers::release:
      load_release(as_file("release.yaml", bytes), built_in_profiles(), NamedFiles::unchecked, problems);
      return;
    case Parsers::profile:
      parse_profile(bytes, "profile.yaml", built_in_profiles(), nullptr, problems);
      return;
    case Parsers::plan:
      read_plan(bytes, "a plan");
      return;
    case Parsers::package:
      static_cast<void>(pldm::read_package(as_file("image.fwpkg", bytes)));
      return;
    case Parsers::topology:
      unless_refused([&] { importing::read_topology_conf(as_file("topology.conf", bytes)); });
      importing::read_topology_yaml(as_file("topology.yaml", bytes), "");
      return;
    case Parsers::interruptions:
      cli::read_interruptions(as_file("interruptions.csv", bytes), small_fleet(),
                              *parse_instant("2027-01-01T00:00:00Z"));
      return;
    case Parsers::values:
      return feed_values(bytes);
    case Parsers::tools:
      return feed_tool_parsers(bytes);
    case Parsers::replies:
      return feed_reply_parsers(bytes);
    case Parsers::hosts:
      return feed_host_parsers(bytes);
    case Parsers::netbox:
      return feed_netbox_reader(bytes);
    case Parsers::kubeconfig:
      adapters::kubernetes::read_kubeconfig(as_file("kubeconfig", bytes), "");
      return;
    case Parsers::columns:
      return feed_column_decoders(bytes, small_fleet());
  }
}

}  // namespace

void feed(Parsers parsers, std::string_view bytes) {
  unless_refused([&] { feed_or_be_refused(parsers, bytes); });
}

}  // namespace podwave::test
