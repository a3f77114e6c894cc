#include "tests/orchestrator/sample_site.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/forecast.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::test {

const std::string_view small_profile = R"(
format: 1
name: small
description: a small rack
evidence: none
roles:
  compute:
    count: 3
    gpus: {count: 4, watts: 1000, links: 2, link_speed: 50GB/s}
    probes: [read]
    components:
      bmc: {inventory: BMC}
      driver: {inventory: driver, source: packages, in_band: true}
  switch:
    count: 1
    probes: [read]
    components:
      os: {inventory: OS}
steps:
  compute:
    stage: {op: stage, each: [bmc], live: true, ahead_only: true, takes: 10m}
    install: {op: install, each: [bmc], after: [stage], takes: 2m}
    driver: {op: packages, each: [driver], takes: 5m}
    shutdown: {op: shutdown, when: [install, driver, switch.install], after: [install, driver], takes: 1m}
    boot: {op: boot, when: [shutdown], after: [shutdown, switch.install], takes: 8m, retries: 1, retry_from: shutdown}
    versions: {op: device.inventory, gate: versions, after: [boot], takes: 1s}
    health: {op: health, gate: health, after: [versions], takes: 2m}
  switch:
    install: {op: install, each: [os], takes: 9m}
)";

const std::string_view helios_profile = R"(
format: 1
name: helios-model
description: the benchmark's Helios rack
evidence: none
roles:
  compute:
    count: 18
    gpus: {count: 4, watts: 1000, links: 2, link_speed: 50GB/s}
    probes: [read]
    components:
      bundle: {inventory: bundle}
      nic: {inventory: nic}
      driver: {inventory: driver, source: packages, in_band: true}
  switch:
    count: 6
    probes: [read]
    components:
      os: {inventory: OS}
steps:
  compute:
    install: {op: install, each: [bundle], takes: 11m}
    nic: {op: burn, each: [nic], takes: 5m}
    driver: {op: packages, each: [driver], after: [nic], takes: 5m}
    shutdown: {op: shutdown, after: [install, driver], takes: 1m}
    cycle: {op: cycle, after: [shutdown], takes: 12m}
    boot: {op: boot, after: [cycle, switch.restart], takes: 9m}
    health: {op: health, gate: health, after: [boot], takes: 5m}
    links: {op: links, gate: links, after: [health], takes: 3m}
    stress: {op: stress, gate: stress, after: [links]}
  switch:
    install: {op: install, each: [os], takes: 5m}
    restart: {op: restart, after: [install], takes: 7m, at_once: {per: pod, max: 2}}
)";

namespace {

Target target_of(const Profile& profile, const Component& component, const std::string& release,
                 const std::string& version) {
  Target target{release, profile.name, component.name, {{component.inventory_id, {version}}}};
  if (component.source == Component::Source::image) {
    target.image = Image{fmt::format("/images/{}-{}", component.name, version), std::string(64, '0')};
  } else {
    target.packages = {"driver=" + version};
  }
  return target;
}

}  // namespace

SampleSite::SampleSite(std::string_view platform, std::size_t pods, std::string_view policy_text) {
  Problems problems;
  profiles = load_profiles("/no-such-folder", nullptr, problems);
  policy = parse_policy(fmt::format("format: 1\n{}", policy_text), "policy", problems);
  throw_if_errors(problems);
  fleet.name = "sample";
  add_pods(platform, pods);
}

void SampleSite::add_pods(std::string_view platform, std::size_t count, const std::vector<Label>& labels) {
  std::string name{platform};
  if (!profiles.contains(name)) {
    Problems problems;
    auto parsed = std::make_shared<Profile>(parse_profile(platform, "profile", {}, nullptr, problems));
    throw_if_errors(problems);
    name = parsed->name;
    profiles.emplace(name, std::move(parsed));
  }
  const Profile& profile = *profiles.at(name);
  // As in the benchmark's release. Only a built-in profile has an emulated model.
  const auto is_left_out = [&](const Component& component) {
    return component.role == Role::power && !profile.rehearsed_as.empty();
  };
  const bool is_new = std::ranges::count(release.targets, name, &Target::platform) == 0;
  for (const Component& component : profile.components) {
    if (!is_new) break;
    if (is_left_out(component)) continue;
    release.targets.push_back(target_of(profile, component, "two", "2"));
    release.previous.push_back(target_of(profile, component, "one", "1"));
  }
  for (std::size_t added = 0; added < count; ++added) {
    const std::string pod_name = fmt::format("p{}", fleet.pods().size() + 1);
    const PodId pod = fleet.add(Pod{.name = pod_name, .platform = name, .labels = labels});
    for (const RoleSpec& role : profile.roles) {
      for (int number = 1; number <= role.count; ++number) {
        const std::string device_name = fmt::format("{}-{}{}", pod_name, name_of(role.role).front(), number);
        const DeviceId id = fleet.add(
            Device{.name = device_name,
                   .role = role.role,
                   .pod = pod,
                   .rack = pod_name,
                   .bmc = role.role == Role::switch_tray ? std::nullopt : std::optional{Endpoint{device_name}},
                   .gpus = role.gpus.count});
        Observation& seen = observations[id];
        seen.serial = "serial of " + device_name;
        for (const Component& component : profile.components) {
          if (component.role == role.role && !is_left_out(component)) seen.inventory[component.inventory_id] = "1";
        }
      }
    }
  }
}

void SampleSite::keep_only(const std::vector<std::string>& components) {
  std::erase_if(release.targets,
                [&](const Target& target) { return std::ranges::count(components, target.component) == 0; });
}

void SampleSite::start_on(std::string_view device_pattern, const std::string& entry, const std::string& version) {
  for (auto& [id, seen] : observations) {
    if (matches_pattern(device_pattern, fleet[id].name) && seen.inventory.contains(entry))
      seen.inventory[entry] = version;
  }
}

PlanRequest SampleSite::request(std::uint64_t seed) const {
  PlanRequest all{fleet, profiles, release, policy, {}, {}, seed};
  for (std::size_t index = 0; index < fleet.pods().size(); ++index) all.pods.emplace_back(index);
  return all;
}

Plan SampleSite::plan(const PlanRequest& request) const {
  Plan made = make_plan(request, observations);
  made.author = "author";
  made.forecast = forecast(fleet, made, request.quarantined);
  made.id = digest_of(made);
  return made;
}

}  // namespace podwave::test
