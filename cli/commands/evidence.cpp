#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/logs.hpp"
#include "cli/app/dossier.hpp"
#include "cli/app/slips.hpp"
#include "cli/app/world.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/json_values.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

DeviceId device_named(const Fleet& fleet, const std::string& name) {
  if (const auto device = fleet.find_device(name)) return *device;
  if (const auto pod = fleet.find_pod(name); pod && !fleet[*pod].devices.empty()) {
    throw InputError{
        fmt::format("{} is a pod; name one of its devices, such as {}", name, fleet[fleet[*pod].devices.front()].name)};
  }
  throw InputError{
      fmt::format("{} has no device {}{}", fleet_file, printable(name, 200), hint_at_hardware(fleet, name))};
}

/// "p1-c07-20260301T120000Z".
std::string name_of_bundle(const Device& device, Instant now) {
  std::string stamp = format_instant(now);
  std::erase_if(stamp, [](char letter) { return letter == '-' || letter == ':'; });
  return fmt::format("{}-{}", device.name, stamp);
}

/// Devices and tools may print anything, and whoever opens the bundle does so at a terminal.
std::string without_control_characters(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line, 1'000'000));
  return join(lines, "\n");
}

/// Returns a line for each that could not be read.
std::vector<std::string> add_live_logs(Site& site, DeviceId device, Files& files) {
  const Fleet& fleet = site.fleet();
  const Profile& profile = *site.profiles().at(fleet[fleet[device].pod].platform);
  std::vector<std::string> unread;
  for (auto& [name, text] : make_real_world(site)->adapters().collect_logs(device, profile)) {
    if (name == adapters::unread_logs_file) {
      for (const std::string_view line : split(trim(text), '\n')) unread.push_back(printable(line));
    }
    files["logs/" + name] = std::move(text);
  }
  return unread;
}

}  // namespace

ExitCode run_evidence(const EvidenceOptions& options, const Console& console) {
  // A password that is missing costs only the logs that need it.
  Site site{NamedFiles::unchecked};
  const DeviceId id = device_named(site.fleet(), options.device);
  const Device& device = site.fleet()[id];
  const std::string name = name_of_bundle(device, site.now());
  const std::filesystem::path file = options.out.empty() ? name + ".tar.gz" : options.out;
  require_new_file(file);

  Dossier dossier = compile_dossier(site, id);
  std::vector<std::string> unread;
  if (!options.offline) {
    console.say(fmt::format("Reading the logs of {}...", device.name));
    unread = add_live_logs(site, id, dossier.files);
  }
  json::array contents;
  for (auto& [path, text] : dossier.files) {
    text = without_control_characters(text);
    contents.emplace_back(path);
  }
  write_archive(file, name, dossier.files, ClockRate{}.now());

  const std::string written = printable(std::filesystem::absolute(file).string(), 10'000);
  for (const std::string& line : unread) console.say("Not in the bundle: " + line, Tone::warning);
  if (console.wants_json()) {
    console.result(json::object{{"file", written},
                                {"device", device.name},
                                {"serial", printable_or_null(dossier.serial)},
                                {"events", dossier.events},
                                {"verdicts", dossier.verdicts},
                                {"files", std::move(contents)},
                                {"unread", texts_json(unread)}});
  } else {
    console.result(Lines{{fmt::format("Wrote {}: {}, {}, {}.", written, count_of(dossier.events, "event"),
                                      count_of(dossier.verdicts, "verdict"), count_of(dossier.files.size(), "file")),
                          unread.empty() ? Tone::good : Tone::warning}});
  }
  return unread.empty() ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
