#include <catch2/catch.hpp>

#include "plans/base/text.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

constexpr std::string_view good_profile = R"(format: 1
name: toy
description: "A \"toy\": é\\"
roles:
  compute:
    count: 2
    gpus: {count: 4, watts: 1200, links: 18, link_speed: 53.125GB/s}
    probes: [look]
    components:
      bmc: {inventory: FW_BMC_0, with: {target: /a/b}}
      driver: {source: packages, in_band: true}
  power: {components: {psu: {}}}
steps:
  compute:
    health: {op: measure, gate: health, after: [boot], retries: 1, retry_from: install}
    stage: {op: flash, each: [bmc], live: true, ahead_only: true}
    install: {op: flash, each: [bmc, driver], serial: true, after: [stage], takes: [1m, 4m]}
    boot: {op: boot, when: [power.flash], after: [install], deadline: 20m, with: {mode: cold}}
  power:
    flash: {op: flash, each: [psu], at_once: {per: rack, max: 50%}, takes: 1m, takes_unstaged: 10m}
  pod:
    healthy: {after: [compute.health], quorum: min_healthy_gpus}
)";

Operations toy_operations() {
  using enum OperationInfo::Kind;
  return {{"look", {.kind = probe}},
          {"flash", {.kind = component_step, .settings = {"target"}}},
          {"boot", {.kind = device_step, .settings = {"mode"}}},
          {"measure", {.kind = measurement, .gates = {Gate::health}}},
          {"load", {.kind = measurement, .gates = {Gate::stress}}}};
}

Profile parse(std::string_view text, Problems& problems, const Profiles& known = {}) {
  const Operations operations = toy_operations();
  return parse_profile(text, "toy.yaml", known, &operations, problems);
}

Profile parse_good(std::string_view text, const Profiles& known = {}) {
  Problems problems;
  Profile profile = parse(text, problems, known);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  return profile;
}

std::string order_of(const Profile& profile) {
  Names names;
  names.reserve(profile.steps.size());
  for (const StepSpec& step : profile.steps) names.push_back(step.name);
  return join(names, " ");
}

TEST_CASE("a profile's roles and components load as written") {
  const Profile profile = parse_good(good_profile);
  const RoleSpec& compute = *profile.role(Role::compute);
  CHECK(compute.count == 2);
  CHECK(compute.gpus.links == 18);
  CHECK(compute.gpus.link_gigabytes_per_second == 53.125);
  CHECK(compute.probes == Names{"look"});
  CHECK(profile.role(Role::switch_tray) == nullptr);
  CHECK(profile.component("compute.bmc")->inventory_id == "FW_BMC_0");
  CHECK(profile.component("compute.bmc")->settings == Settings{{"target", "/a/b"}});
  CHECK(profile.component("compute.driver")->inventory_id == "driver");
  CHECK(profile.component("compute.driver")->source == Component::Source::packages);
  CHECK(profile.component("compute.driver")->in_band);
}

TEST_CASE("steps are qualified, and sorted after those that they name") {
  const Profile profile = parse_good(good_profile);
  CHECK(order_of(profile) == "compute.stage compute.install power.flash compute.boot compute.health pod.healthy");
  CHECK(profile.step("compute.install")->each == Names{"compute.bmc", "compute.driver"});
  CHECK(profile.step("compute.boot")->after == Names{"compute.install"});
  CHECK(profile.step("compute.boot")->when == Names{"power.flash"});
  CHECK(profile.step("compute.health")->retry_from == "compute.install");
  CHECK(profile.step("compute.health")->gate == Gate::health);
  CHECK(profile.step("power.flash")->at_once->per == AtOnce::Per::rack);
  CHECK(profile.step("power.flash")->at_once->max.of(8) == 4);
  CHECK_FALSE(profile.step("pod.healthy")->role.has_value());
}

TEST_CASE("a step's times have defaults") {
  const Profile profile = parse_good(good_profile);
  CHECK(profile.step("compute.health")->takes == std::vector<Duration>{0s});
  CHECK(profile.step("compute.health")->deadline == 5min);
  CHECK(profile.step("compute.install")->deadline == 12min);
  CHECK(profile.step("power.flash")->deadline == 30min);
  CHECK(profile.step("compute.boot")->deadline == 20min);
  CHECK(profile.step("pod.healthy")->patience == 90s);
}

TEST_CASE("extending merges maps, replaces lists and gives a source that stands alone") {
  const Profiles known{{"toy", std::make_shared<Profile>(parse_good(good_profile))}};
  const Profile child = parse_good(R"(format: 1
name: child
extends: toy
roles: {compute: {gpus: {watts: 1400}}}
steps: {compute: {boot: {when: [install]}}})",
                                   known);
  for (const Profile& profile : {child, parse_good(child.source)}) {
    CHECK(profile.name == "child");
    CHECK(profile.description == "A \"toy\": é\\");
    CHECK(profile.role(Role::compute)->gpus.watts == 1400);
    CHECK(profile.role(Role::compute)->gpus.count == 4);
    CHECK(profile.step("compute.boot")->when == Names{"compute.install"});
    CHECK(profile.step("compute.boot")->deadline == 20min);
    CHECK(profile.source == child.source);
  }
}

TEST_CASE("a profile drops what it does not want of its base, and what was there only for that") {
  const Profiles known{{"toy", std::make_shared<const Profile>(parse_good(good_profile))}};
  const std::string head = "format: 1\nname: child\nextends: toy\n";

  const Profile no_bmc = parse_good(head + "roles: {compute: {components: {bmc: none}}}", known);
  CHECK(no_bmc.component("compute.bmc") == nullptr);
  CHECK(no_bmc.step("compute.stage") == nullptr);
  CHECK(no_bmc.step("compute.install")->each == Names{"compute.driver"});
  CHECK(no_bmc.step("compute.install")->takes == std::vector<Duration>{4min});

  // The boot was only for the shelves' flash, and hands its place in the order on.
  for (const char* line : {"roles: {power: none}", "steps: {power: none}", "steps: {compute: {boot: none}}"}) {
    const Profile child = parse_good(parse_good(head + line, known).source);
    CHECK(child.step("compute.boot") == nullptr);
    CHECK(child.step("compute.health")->after == Names{"compute.install"});
    CHECK((child.role(Role::power) == nullptr) == std::string_view{line}.starts_with("roles"));
  }

  Problems problems;
  parse(head + "steps: {compute: {bot: none}}", problems, known);
  CHECK_THAT(listed(problems), Catch::Contains("bot"));
}

TEST_CASE("each mistake in a profile is reported once, with its fix") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"name: toy", "name: toy\nextends: gone", {":3:10:", "unknown profile `gone`"}},
      {"53.125GB/s", "400Gbit/s", {"such as 50GB/s"}},
      {"after: [boot]", "after: [bot]", {":15:49:", "did you mean `compute.boot`?"}},
      {"[compute.health]", "[health]", {"no step `pod.health`; expected `compute.health`"}},
      {"after: [stage]", "after: [health]", {"compute.health -> compute.boot -> compute.install -> compute.health"}},
      {"when: [power.flash]", "when: [boot]", {"compute.boot -> compute.boot"}},
      {"after: [stage]", "after: [stage, stage]", {"listed twice"}},
      {"ahead_only: true", "after: [power.flash]", {"cannot follow `power.flash`"}},
      {"live: true, ", "", {"only with `live: true`"}},
      {"serial: true", "serial: yes", {"expected `true` or `false`"}},
      {"retry_from: install", "retry_from: health", {"comes after"}},
      {"[boot], retries: 1, retry_from: install", "[boot, power.flash], retry_from: power.flash", {"same group"}},
      {"after: [compute.health]", "after: [compute.health], retry_from: compute.boot", {"goes only with `op`"}},
      {"each: [psu]", "each: [compute.bmc]", {"the role power has no component"}},
      {"[bmc, driver]", "[bmc, drivr]", {"did you mean `driver`?"}},
      {"[1m, 4m]", "[1m, 4m, 2m]", {"one for each"}},
      {"deadline: 20m", "serial: true", {"only with `each`"}},
      {"deadline: 20m", "quorum: min_healthy_gpus", {"`pod` group"}},
      {"quorum: min_healthy_gpus", "patience: 1m", {"only with `quorum"}},
      {"quorum: min_healthy_gpus", "gate: links", {"`gate` goes only with `op`"}},
      {"quorum: min_healthy_gpus", "deadline: 1m", {"`deadline` goes only with `op`"}},
      {"quorum: min_healthy_gpus", "retries: 1", {"`retries` goes only with `op`"}},
      {"op: measure, gate: health", "op: load, gate: stress, takes: 7m", {"how long a stress test takes"}},
      {"healthy: {", "drain: {", {"podwave adds itself"}},
      {"healthy: {", "stepped: {", {"podwave adds itself"}},
      {"  power:\n    flash", "  power:\n    survey: {op: boot}\n    flash", {"podwave adds itself"}},
      {"  pod:", "  switch: {a: {op: boot}}\n  pod:", {"not among the `roles`"}},
      {"op: boot, ", "", {"`op` is missing"}},
      {"op: boot", "op: bot", {"unknown operation `bot`; did you mean `boot`?"}},
      {"op: boot", "op: flash", {"belongs in a step with `each`"}},
      {"[look]", "[boot]", {"not in a role's `probes`"}},
      {"gate: health", "gate: links", {"cannot judge", "expected `health`"}},
      {"mode: cold", "mod: cold", {"did you mean `mode`?"}},
      {"target: /a/b", "mode: cold", {"unknown setting `mode`; expected `target`"}},
  }));
  CAPTURE(mistake.to);
  Problems problems;
  parse(replaced(good_profile, mistake.from, mistake.to), problems);
  check_only_problem(problems, mistake.said);
}

TEST_CASE("the built-in profiles load, and load again from their source") {
  const ScratchFolder folder;
  Problems problems;
  const Profiles profiles = load_profiles(folder / "none", nullptr, problems);
  for (const auto& [name, profile] : profiles) {
    CHECK(order_of(parse_profile(profile->source, name, {}, nullptr, problems)) == order_of(*profile));
  }
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(profiles.at("gb200-nvl72")->role(Role::compute)->count == 18);
  CHECK(profiles.at("gb300-nvl72")->role(Role::compute)->gpus.watts == 1400);
}

TEST_CASE("a site's profiles replace and extend others, whatever their files are called") {
  const ScratchFolder folder;
  write_file(folder / "a.yaml", "format: 1\nname: mine\nextends: gb200-nvl72\n");
  write_file(folder / "z.yaml", "format: 1\nname: gb200-nvl72\nextends: gb200-nvl72\nroles: {power: {count: 6}}\n");
  Problems problems;
  const Profiles profiles = load_profiles(folder.path(), nullptr, problems);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(profiles.at("gb200-nvl72")->role(Role::power)->count == 6);
  CHECK(profiles.at("mine")->role(Role::power)->count == 6);
}

TEST_CASE("a site's profiles are checked against each other") {
  const auto [first, second, said] = GENERATE(table<std::string, std::string, std::string>({
      {"name: a\nroles: {power: {}}", "name: a\nroles: {power: {}}", "a.yaml already defines `a`"},
      {"name: a\nextends: b", "name: b\nextends: a", "a.yaml:3:10: error: `extends` leads round in a circle"},
      {"name: a\nextends: b", "name: b\nroles: {power: {count: x}}", "b.yaml:3:24: error: `count`"},
  }));
  const ScratchFolder folder;
  write_file(folder / "a.yaml", "format: 1\n" + first);
  write_file(folder / "b.yaml", "format: 1\n" + second);
  Problems problems;
  load_profiles(folder.path(), nullptr, problems);
  CHECK_THAT(listed(problems), Catch::Contains(said));
  CHECK_THAT(listed(problems), !Catch::Contains("a.yaml:3:10: error: `count`"));
}

}  // namespace
}  // namespace podwave::test
