#include <catch2/catch.hpp>

#include "tests/adapters/helios_network.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;
using enum Rig::Generation;

/// Preflight of a way on which each component goes first to its stone, if it has one, and then to its target.
std::vector<std::string> preflight(Rig& rig, std::vector<Target> stones, std::vector<Target> targets) {
  Plan plan;
  plan.profiles = rig.profiles;
  plan.targets = std::move(targets);
  plan.previous = std::move(stones);
  PlannedDevice device{.name = "c1"};
  for (std::size_t index = 0; index < plan.targets.size(); ++index) {
    if (index < plan.previous.size()) plan.changes.push_back({.target = index, .stone = index});
    plan.changes.push_back({.target = index, .leg = 1});
  }
  while (device.changes.size() < plan.changes.size()) device.changes.emplace_back(device.changes.size());
  plan.pods = {{.name = "pod", .platform = rig.platform, .devices = {device}}};
  const std::vector devices{rig.id("c1")};
  return rig.adapters->check_readiness(plan, devices);
}

TEST_CASE("preflight holds each leg's NIC firmware against the tools of that leg") {
  DrainedRig rig{helios_network()};
  const auto of = [&](Rig::Generation generation) {
    return std::vector{rig.target(generation, "compute.nic_tools"), rig.target(generation, "compute.nic")};
  };
  CHECK(preflight(rig, of(old_release), of(new_release)).empty());
  const auto problems = preflight(rig, {of(old_release)[0], of(new_release)[1]}, of(new_release));
  CHECK_THAT(problems.at(0), Contains("not nicctl"));
}

TEST_CASE("preflight tries a stepping stone's packages, and not those that can follow only on it") {
  DrainedRig rig{RigSpec{}};
  const Target sound = rig.target(new_release, "compute.driver");
  Target unresolvable = sound;
  unresolvable.packages = {"nvidia-open=1-1"};
  rig.shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (command.find("nvidia-open=1-1") == std::string::npos) return std::nullopt;
    return io::CommandOutput{.out =
                                 "@podwave:kernel\n6.8\n@podwave:apt\n@podwave:apt-status\n0\n@podwave:trial\n"
                                 "E: Unmet dependencies\n@podwave:trial-status\n100\n@podwave:end\n"};
  };
  CHECK(preflight(rig, {sound}, {unresolvable}).empty());
  CHECK_THAT(preflight(rig, {unresolvable}, {sound}).at(0), Contains("apt cannot install"));
}

}  // namespace
}  // namespace podwave::test
