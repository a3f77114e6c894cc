#include <algorithm>
#include <random>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/emulator/lab_queries.hpp"
#include "cli/app/lab.hpp"
#include "cli/app/lab_releases.hpp"
#include "cli/app/site.hpp"
#include "cli/commands/emulation.hpp"
#include "cli/render/names.hpp"
#include "plans/base/files.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/ranges.hpp"

namespace podwave::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t pods_per_building = 288;
constexpr std::size_t pods_per_power_domain = 16;
constexpr std::size_t pods_per_cooling_domain = 8;

constexpr std::string_view lab_policy_text = R"(# Bolder than the defaults, so that a lab rollout is short.
format: 1
waves:
  - {name: canary, pods: 1, per: platform, bake: 10m}
  - {name: half, up_to: 50%, bake: 10m}
  - {name: rest, up_to: 100%}
limits: {out_of_service: 50%, failed_pods: 2%}
pod: {min_healthy_gpus: 88%}
gates:
  stress: {sustained: 5m, pulse: 2m}
)";

decltype(Lab::pods) parse_pods(std::string_view text, const Profiles& profiles) {
  decltype(Lab::pods) pods;
  std::size_t total = 0;
  for (const std::string_view item : split(text, ',')) {
    const auto parts = split(trim(item), '=');
    const Profile* profile = find_profile(profiles, parts.front());
    const auto model = parse_enum<emulator::Model>(profile == nullptr ? "" : profile->name);
    if (!model) {
      throw InputError{
          fmt::format("--pods: '{}' is not an emulated platform; write it like gb300-nvl72=6, with any of {}",
                      parts.front(), list_of_words<emulator::Model>())};
    }
    const std::uint16_t count = integer_from<std::uint16_t>(parts.back()).value_or(0);
    total += count;
    if (parts.size() != 2 || count == 0 || total > Lab::most_pods) {
      throw InputError{fmt::format("--pods: '{}' should be like {}=6, with 1 to {} pods in all", item, name_of(*model),
                                   with_commas(Lab::most_pods))};
    }
    if (std::ranges::count(pods, *model, &decltype(pods)::value_type::first) > 0) {
      throw InputError{fmt::format("--pods: {} is named twice", name_of(*model))};
    }
    pods.emplace_back(*model, count);
  }
  return pods;
}

Profiles built_in_profiles() {
  Problems problems;
  Profiles profiles = load_profiles({}, nullptr, problems);
  throw_if_errors(problems);
  return profiles;
}

bool has(const Lab& lab, emulator::Model model) {
  return std::ranges::count(lab.pods, model, &decltype(Lab::pods)::value_type::first) > 0;
}

Secret new_password() {
  std::random_device random;
  return Secret{fmt::format("{:08x}{:08x}{:08x}", random(), random(), random())};
}

/// One entry for devices that have the same role, rack and kinds of address.
std::string devices_text(std::span<const emulator::DeviceSpec> devices) {
  std::string text = fmt::format("      - {{role: {}", name_of(devices.front().kind));
  if (!devices.front().rack.empty()) text += ", rack: " + devices.front().rack;
  using Field = std::pair<std::string_view, std::string emulator::DeviceSpec::*>;
  for (const auto& [key, field] : {Field{"name", &emulator::DeviceSpec::name}, Field{"bmc", &emulator::DeviceSpec::bmc},
                                   Field{"os", &emulator::DeviceSpec::os}}) {
    std::vector<std::string> values;
    for (const emulator::DeviceSpec& device : devices) {
      if (!(device.*field).empty()) values.push_back(device.*field);
    }
    if (!values.empty()) text += fmt::format(", {}: \"{}\"", key, fold_ranges(values));
  }
  return text + "}\n";
}

std::string fleet_text(const Lab& lab, const emulator::SiteSpec& racks, int speed) {
  std::string text =
      fmt::format(R"(# Emulated racks, served by `podwave lab serve`.
format: 1
name: lab
clock: {{speed: {}, epoch: {}}}
credentials:
  bmc: {{user: {}, password_file: secrets/bmc}}
  os: {{user: {}, key_file: secrets/id_ed25519, sudo: true}}
  switch.os: {{user: {}, password_file: secrets/switch}}
trust:
  ca_file: secrets/ca.pem
  known_hosts: secrets/known_hosts
ports: {{https: {}, ssh: {}}}
schedulers:
  train: {{type: slurm, login: {}}}
prometheus:
  url: https://{}:{}
  ca_file: secrets/ca.pem
  node_label: {}
  queries:
    interruptions: {}
    busy: {}
)",
                  speed, format_instant(ClockRate{}.now()), racks.bmc.user, racks.host.user, racks.switch_os.user,
                  lab.ports.https, lab.ports.ssh, racks.login_node, racks.metrics_host, lab.ports.https,
                  emulator::lab_queries::node_label, emulator::lab_queries::interruptions, emulator::lab_queries::busy);
  text +=
      "# Emulated devices find releases/images/ at any URL, and open no socket.\nmirror: "
      "https://mirror.invalid/images\npods:\n";
  for (std::size_t index = 0; const emulator::PodSpec& pod : racks.pods) {
    text += fmt::format("  - name: {}\n    platform: {}\n    labels: {{building: b{}, power: msb{}, cooling: cdu{}}}\n",
                        pod.name, name_of(pod.model), 1 + index / pods_per_building, 1 + index / pods_per_power_domain,
                        1 + index / pods_per_cooling_domain);
    if (pod.model == emulator::Model::helios) {
      text +=
          fmt::format("    credentials:\n      switch.os: {{user: {}, password_file: secrets/switch, sudo: true}}\n",
                      racks.switch_os.user);
    }
    text += "    devices:\n";
    for (auto first = pod.devices.begin(); first != pod.devices.end();) {
      const auto end = std::find_if(first, pod.devices.end(), [&](const emulator::DeviceSpec& device) {
        return device.kind != first->kind || device.rack != first->rack || device.os.empty() != first->os.empty();
      });
      text += devices_text({std::exchange(first, end), end});
    }
    ++index;
  }
  return text;
}

/// A fabric manager's real interface is not public, so a site must say how to ask it.
std::string helios_profile_text(const emulator::FabricProbe& probe) {
  return fmt::format(
      R"(# How to ask the emulated fabric managers for their health. This is podwave's own model, not AMD's interface.
format: 1
name: helios
extends: helios
roles:
  switch:
    with: {{fabric_manager_url: "{}", fabric_manager_pointer: "{}", fabric_manager_value: "{}"}}
)",
      probe.path, probe.pointer, probe.value);
}

void write_secrets(const fs::path& site, const Lab& lab) {
  emulator::write_lab_keys(site / Lab::folder, lab.ports);
  for (const char* name : {"ca.pem", "known_hosts", "id_ed25519"}) {
    write_file(site / "secrets" / name, read_file(site / Lab::folder / name), Access::owner_only);
  }
  write_file(site / "secrets/bmc", lab.bmc_password.reveal() + "\n", Access::owner_only);
  write_file(site / "secrets/switch", lab.switch_password.reveal() + "\n", Access::owner_only);
}

}  // namespace

ExitCode run_lab_init(const LabInitOptions& options, const Console& console) {
  const fs::path site = options.folder;
  const Profiles profiles = built_in_profiles();
  Lab lab{parse_pods(options.pods, profiles), emulator::find_free_ports(), new_password(), new_password()};
  if (fs::exists(site) && !(fs::is_directory(site) && fs::is_empty(site))) {
    throw InputError{fmt::format("{} is there already and is not an empty folder; nothing was written", site.string())};
  }
  const emulator::SiteSpec racks = lab.racks();
  lab.starts = parse_starts(options.starts, racks.pods);
  lab.save(site);
  write_secrets(site, lab);
  write_lab_releases(site / release_folder, racks.pods, profiles, earliest_of(lab.starts),
                     options.full_size ? emulator::ImageSize::full : emulator::ImageSize::small);
  if (has(lab, emulator::Model::helios))
    write_file(site / profile_folder / "helios.yaml", helios_profile_text(racks.fabric_probe));
  write_file(site / policy_file, lab_policy_text);
  write_file(site / fleet_file, fleet_text(lab, racks, options.speed));

  if (console.wants_json()) {
    console.result(boost::json::object{
        {"folder", printable(site.string())}, {"pods", racks.pods.size()}, {"speed", options.speed}});
  } else {
    console.result(Lines{{fmt::format("Wrote a lab of {} in {}, running at {}x.", count_of(racks.pods.size(), "pod"),
                                      site.string(), options.speed)},
                         {"There, start `podwave lab serve`, then run `podwave plan releases/new.yaml -o new.plan`."}});
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
