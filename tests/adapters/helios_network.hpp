#pragma once

#include <algorithm>

#include "adapters/emulator/amd/network.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {

/// One compute tray and all six switch trays, of which s1, s3 and s5 run the fabric manager.
inline RigSpec helios_network(const std::string& url = "/emulated/fabric-manager") {
  return {.model = emulator::Model::helios,
          .trays = 1,
          .switches = 6,
          .platform = "site",
          .profile =
              "format: 1\nname: site\nextends: helios\nroles:\n  switch:\n"
              "    with: {fabric_manager_pointer: /state, fabric_manager_value: up, fabric_manager_url: '" +
              url + "'}\n"};
}

template <class Quirk>
RigSpec helios_network_with(const std::string& device, Quirk quirk) {
  RigSpec spec = helios_network();
  spec.adjust = [=](emulator::SiteSpec& site) {
    std::ranges::find(site.pods.front().devices, device, &emulator::DeviceSpec::name)->oddities.add(quirk);
  };
  return spec;
}

/// The controller dies `after` the action's intent number `fatal`, or between that intent and its effect. Returns the
/// action as the next controller would start it; nothing if it has fewer intents.
inline std::optional<Action> die_at(Rig& rig, Action action, int fatal, std::optional<Duration> after) {
  rig.adapters->start(action);
  for (int intents = 1;; ++intents) {
    const std::vector<Report> reports = rig.adapters->wait(rig.now() + std::chrono::hours{24});
    const auto* intent = std::get_if<Intent>(&reports.at(0));
    if (intent == nullptr) return std::nullopt;
    action.before = intent->before;
    if (intents < fatal || after) rig.adapters->proceed(action.id);
    if (intents < fatal) continue;
    if (after) rig.pass(*after);
    rig.adapters->cancel(action.id);
    return action;
  }
}

/// What a first look at a plan that gives the device these components finds.
inline std::vector<std::string> readiness_of(Rig& rig, const std::string& device,
                                             const std::vector<std::string>& components) {
  Plan plan;
  plan.profiles = rig.profiles;
  plan.pods = {{.name = "pod", .platform = rig.platform, .devices = {{device}}}};
  for (const std::string& component : components) {
    plan.pods[0].devices[0].changes.emplace_back(plan.targets.size());
    plan.changes.push_back({.target = plan.targets.size()});
    plan.targets.push_back(rig.target(Rig::Generation::new_release, component));
  }
  const std::vector devices{rig.id(device)};
  return rig.adapters->check_readiness(plan, devices);
}

}  // namespace podwave::test
