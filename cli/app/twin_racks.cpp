#include "cli/app/twin_racks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/app/shared_copies.hpp"
#include "cli/render/names.hpp"
#include "plans/base/text.hpp"
#include "plans/rules.hpp"

namespace podwave::cli {
namespace {

using Commands = std::vector<emulator::CommandComponent>;

emulator::Model model_of(const Pod& pod, const Profile& profile) {
  if (const auto model = parse_enum<emulator::Model>(profile.rehearsed_as)) return *model;
  throw InputError{fmt::format(
      "pod {} cannot be rehearsed, as no rack of platform {} is emulated; select other pods, or set its profile's "
      "`rehearsed_as` to one of {}",
      pod.name, pod.platform, list_of_words<emulator::Model>())};
}

void add_versions(emulator::Versions& versions, const Target& target) {
  for (const Expectation& expected : target.expect) versions.emplace_back(expected.pattern, expected.versions.front());
}

void learn_images(emulator::SiteSpec& spec, std::span<const Target> targets) {
  for (const Target& target : targets) {
    if (!target.image) continue;
    const std::string name = target.image->file.filename().string();
    add_versions(spec.known_images[name], target);
    spec.mirrored_files.try_emplace(name, target.image->file.string());
  }
}

void learn_stepping_stones(emulator::SiteSpec& spec, const Release& release) {
  if (!release.rules) return;
  for (const Rule& rule : release.rules->all) {
    const auto* stone = std::get_if<SteppingStone>(&rule.kind);
    if (stone == nullptr) continue;
    learn_images(spec, stone->via);
    for (const Target& target : stone->via) add_versions(spec.stepping_stones, target);
  }
  // A release may end on a stone, and can then be bad.
  emulator::Versions ends;
  for (const Target& target : release.targets) add_versions(ends, target);
  std::erase_if(spec.stepping_stones, [&](const auto& stone) { return std::ranges::count(ends, stone) > 0; });
}

/// The twin answers the health probe that the profile sends to its switch trays, if it has one.
void learn_fabric_probe(emulator::FabricProbe& probe, const Profile& profile) {
  const auto setting = [&](std::string_view key) {
    return find_setting(key, nullptr, nullptr, profile.role(Role::switch_tray));
  };
  const auto url = setting("fabric_manager_url");
  if (!url) return;
  constexpr std::string_view scheme = "https://";
  const std::size_t path = std::min(url->find('/', url->starts_with(scheme) ? scheme.size() : 0), url->size());
  probe = {url->substr(path, url->find('?', path) - path), setting("fabric_manager_pointer").value_or(""),
           setting("fabric_manager_value").value_or("")};
}

class RackDescriber {
 public:
  RackDescriber(const PlanRequest& request, const Observations& last_seen) : request_(request), last_seen_(last_seen) {}

  emulator::PodSpec describe(PodId id) {
    const Pod& pod = request_.fleet[id];
    const Profile& profile = *request_.profiles.at(pod.platform);
    emulator::PodSpec spec{pod.name, model_of(pod, profile)};
    for (const DeviceId member : pod.devices) {
      const Device& device = request_.fleet[member];
      if (device.state == HardwareState::absent) continue;
      const bool is_out = device.state == HardwareState::repair || request_.quarantined.devices.contains(member) ||
                          request_.quarantined.pods.contains(id);
      emulator::DeviceSpec& twin = spec.devices.emplace_back(unscanned(profile, device.role));
      twin.name = device.name;
      twin.rack = device.rack;
      if (device.bmc) twin.bmc = twin_bmc_address(device);
      if (device.os) twin.os = twin_os_address(device);
      if (is_out && device.role == Role::compute) twin.drain_reason = "out for repair";
      if (const auto seen = last_seen_.find(member); seen != last_seen_.end()) resemble(twin, seen->second);
    }
    return spec;
  }

 private:
  void resemble(emulator::DeviceSpec& twin, const Observation& seen) {
    if (seen.state == Observation::State::unreachable) return;
    emulator::Versions versions;
    for (const auto& [entry, version] : seen.inventory) {
      if (version) versions.emplace_back(entry, *version);
    }
    twin.running = versions_.of(versions);
    twin.traits = traits_.of(seen.traits);
  }

  /// It is what the nearest previous release's first variants are for, and has a card for each PSID.
  const emulator::DeviceSpec& unscanned(const Profile& profile, Role role) {
    const auto [entry, is_new] = unscanned_.try_emplace({&profile, role});
    emulator::DeviceSpec& twin = entry->second;
    if (!is_new) return twin;
    emulator::Versions versions;
    Traits traits;
    std::set<std::pair<std::string, std::string>> taken;
    for (const Target& old : request_.release.previous) {
      if (old.platform != profile.name || profile.component(old.component)->role != role) continue;
      Traits match = old.match;
      const auto psid = match.extract(std::string{psid_key});
      const bool is_for_another = std::ranges::any_of(
          match, [&](const auto& one) { return traits.contains(one.first) && traits.at(one.first) != one.second; });
      if (is_for_another || !taken.emplace(old.component, psid ? psid.mapped() : "").second) continue;
      traits.merge(match);
      add_versions(versions, old);
    }
    for (auto& [key, pattern] : traits) std::erase(pattern, '*');
    twin.kind = parse_enum<emulator::DeviceKind>(name_of(role)).value();
    twin.running = versions_.of(versions);
    if (!traits.empty()) twin.traits = traits_.of(traits);
    twin.commands = commands_of(profile, role);
    return twin;
  }

  const PlanRequest& request_;
  const Observations& last_seen_;
  SharedCopies<emulator::Versions> versions_;
  SharedCopies<Traits> traits_;
  std::map<std::pair<const Profile*, Role>, emulator::DeviceSpec> unscanned_;
};

}  // namespace

std::shared_ptr<const Commands> commands_of(const Profile& profile, Role role) {
  Commands commands;
  for (const Component& component : profile.components) {
    if (component.role != role || component.source != Component::Source::command) continue;
    commands.push_back({component.inventory_id, component.settings});
    emulator::NamedTexts& settings = commands.back().settings;
    if (component.disrupts == Disruption::none || component.may_go_under_jobs) settings["disrupts"] = "none";
    for (const StepSpec& step : profile.steps) {
      const auto position = static_cast<std::size_t>(std::ranges::find(step.each, component.name) - step.each.begin());
      if (position == step.each.size()) continue;
      const Duration takes = step.takes.at(std::min(position, step.takes.size() - 1));
      settings[step.op] = fmt::format("{}s", std::chrono::ceil<std::chrono::seconds>(takes).count());
    }
  }
  return commands.empty() ? nullptr : std::make_shared<const Commands>(std::move(commands));
}

std::string twin_bmc_address(const Device& device) {
  return "bmc." + device.name;
}

std::string twin_os_address(const Device& device) {
  return "os." + device.name;
}

void describe_racks(emulator::SiteSpec& spec, const PlanRequest& request, const Observations& last_seen) {
  RackDescriber describer{request, last_seen};
  for (const PodId pod : request.pods) {
    spec.pods.push_back(describer.describe(pod));
    learn_fabric_probe(spec.fabric_probe, *request.profiles.at(request.fleet[pod].platform));
  }
  learn_images(spec, request.release.targets);
  learn_images(spec, request.release.previous);
  learn_stepping_stones(spec, request.release);
}

}  // namespace podwave::cli
