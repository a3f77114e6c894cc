#include "adapters/readiness.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/operations.hpp"
#include "adapters/survey.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/way.hpp"

namespace podwave::adapters {
namespace {

using Problems = std::vector<std::string>;

/// Our own figures: a job's output, and a driver's archives, files and module build.
constexpr std::uint64_t room_for_jobs = 50'000'000;
constexpr std::uint64_t room_for_packages = 2'000'000'000;

/// What a plan's steps will ask of one device.
struct Needs {
  Needs(const Plan& plan, const Profile& profile, const Device& device, std::span<const ChangeId> changes)
      : may_restart_host(device.os && device.role == Role::compute && !plan.changes.empty()) {
    const auto leg_of = [&](ChangeId change) { return plan.changes[change.index()].leg; };
    targets_by_leg.try_emplace(0);
    for (const ChangeId change : changes) targets_by_leg.try_emplace(leg_of(change));
    for (auto& [leg, targets] : targets_by_leg) {
      for (const ChangeId change : changes) {
        if (leg_of(change) <= leg) note_latest(targets, plan.target_of(change));
      }
    }
    for (const StepSpec& step : profile.steps) {
      // Any compute tray may come to lead a step of the pod.
      if (step.role.value_or(Role::compute) != device.role) continue;
      if (step.each.empty()) add({.profile = &profile, .step = &step, .changes = targets_by_leg.rbegin()->second});
      for (const ChangeId change : changes) {
        const Target& target = plan.target_of(change);
        if (std::ranges::count(step.each, target.component) == 0) continue;
        add({&profile, &step, profile.component(target.component), &target, plan.way_back_of(change),
             targets_by_leg.at(leg_of(change))});
        installs_packages |= !target.packages.empty();
      }
    }
    if (!device.os) tools.clear();
  }

  void add(const Prospect& prospect) {
    const Operation* operation = find_operation(prospect.step->op);
    if (operation == nullptr) return;
    for (const std::string_view tool : words_of(operation->tools)) tools.emplace(tool);
    if (operation->more_tools != nullptr) {
      for (std::string& tool : operation->more_tools(prospect)) tools.insert(std::move(tool));
    }
    if (operation->check != nullptr) to_check[prospect.step->op].push_back(prospect);
  }

  /// What it has been given by the end of each leg. The prospects point into it, which a move leaves in place.
  std::map<std::size_t, std::vector<const Target*>> targets_by_leg;
  std::set<std::string> tools;
  bool installs_packages = false;
  /// Even one with no change of its own may be cycled with its pod.
  bool may_restart_host;
  /// By operation.
  std::map<std::string_view, std::vector<Prospect>> to_check;
};

io::Task<> check_host(Errand& errand, const Device& device, const Needs& needs, Problems& problems) {
  host::Shell shell{errand, os_of(device)};
  std::vector<std::string> folders{"/var/lib"};
  if (needs.installs_packages) folders.insert(folders.end(), {"/var/cache", "/usr"});
  const io::CommandOutput output = co_await shell.run(shell.as_root(host::equipment_command(needs.tools, folders)));
  const host::Equipment found = host::parse_equipment(output, folders.size());

  if (!found.missing_tools.empty()) problems.push_back("its host lacks " + join(found.missing_tools));
  const auto fullest = std::ranges::min_element(found.free_bytes);
  const std::uint64_t needed = needs.installs_packages ? room_for_packages : room_for_jobs;
  if (*fullest < needed) {
    const std::string& folder = folders[static_cast<std::size_t>(fullest - found.free_bytes.begin())];
    const char* purpose = needs.installs_packages ? "the package install needs" : "the gates need";
    problems.push_back(host::describe_shortage(folder, *fullest, purpose, needed));
  }
}

/// By it the controller's host is known under any address, and from within a container.
const std::string& own_boot_id() {
  static const std::string id = [] {
    std::string text;
    std::ifstream{"/proc/sys/kernel/random/boot_id"} >> text;
    return text;
  }();
  return id;
}

io::Task<> check_not_own_host(Errand& errand, const Device& device, Problems& problems) {
  host::Shell shell{errand, os_of(device)};
  const io::CommandOutput output = co_await shell.run(host::boot_id_command);
  if (trim(output.out) != own_boot_id()) co_return;
  problems.emplace_back(
      "podwave itself runs on this host, and would end with its restart; run it on another, or leave this pod out");
}

io::Task<> check_device(Errand& errand, const Device& device, Needs needs, Problems& problems) {
  std::vector<io::Task<>> checks;
  if (needs.may_restart_host && !own_boot_id().empty()) checks.push_back(check_not_own_host(errand, device, problems));
  if (!needs.tools.empty()) checks.push_back(check_host(errand, device, needs, problems));
  for (const auto& [name, prospects] : needs.to_check)
    checks.push_back(find_operation(name)->check(errand, device, prospects, problems));
  for (io::Task<>& check : checks) {
    try {
      co_await std::move(check);
    } catch (const Failed& failed) {
      add_problem(problems, failed.what());
    }
  }
}

}  // namespace

std::vector<std::string> find_readiness_problems(Peers& peers, const Plan& plan, std::span<const DeviceId> devices) {
  struct Subject {
    const Device& device;
    const Profile& profile;
    std::span<const ChangeId> changes;
    Problems problems;
  };
  const Fleet& fleet = peers.fleet();
  const std::set<DeviceId> asked{devices.begin(), devices.end()};
  std::vector<Subject> subjects;
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& planned : pod.devices) {
      const auto id = fleet.find_device(planned.name);
      if (id && asked.contains(*id)) subjects.push_back({fleet[*id], plan.profile_of(pod), planned.changes});
    }
  }
  run_batch(peers, subjects.size(), devices_at_once, [&](Errand& errand, std::size_t number) {
    Subject& one = subjects[number];
    return check_device(errand, one.device, Needs{plan, one.profile, one.device, one.changes}, one.problems);
  });

  std::vector<std::string> lines;
  for (const Subject& one : subjects) {
    for (const std::string& problem : one.problems) {
      lines.push_back(printable(fmt::format("{}: {}", one.device.name, problem)));
    }
  }
  return lines;
}

}  // namespace podwave::adapters
