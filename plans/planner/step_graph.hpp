#pragma once

#include <optional>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave {

struct Step {
  const StepSpec* spec = nullptr;
  /// Empty for a step of the whole pod.
  std::optional<DeviceId> device;
  /// Set for a step made by `each`.
  std::optional<ChangeId> change;
  Duration takes{};
  /// Always earlier steps of the graph.
  std::vector<StepId> after;
};

using StepGraph = std::vector<Step>;

/// What one of a pod's devices has to go through.
struct DeviceWork {
  DeviceId device;
  std::vector<ChangeId> changes;
  /// Steps that an abandoned update began and that must be seen through, such as a shutdown.
  std::vector<const StepSpec*> unfinished;
  /// Its host may not answer until its firmware is restored.
  bool may_be_down = false;
};

struct PodWork {
  const Fleet& fleet;
  const Plan& plan;
  const Policy& policy;
  const PlannedPod& pod;
  const Profile& profile;
  std::vector<DeviceWork> devices;
  /// What is drained: nothing, only `devices`, or the pod. A test of the whole pod needs the last.
  Disruption reach = Disruption::pod;
  /// As opposed to being down already.
  bool is_serving = true;
  /// The changes are taken back, the last leg first.
  bool is_undoing = false;
};

/// The work cut into its legs, in the order in which they go. Never empty.
std::vector<PodWork> legs_of(const PodWork& work);

// Pure functions, each giving a whole visit from its drain to its return.

/// Adds the update to `graph`, whose steps are all done by then.
StepGraph compile_update(const PodWork& work, StepGraph graph = {});
/// Firmware goes back first, since a host may not boot; then what needs the host; then the gates.
StepGraph compile_rollback(const PodWork& work, StepGraph graph = {});
/// As a rollback, but it looks for hazards first, and restarts the hosts even if nothing is installed.
StepGraph compile_repair(PodWork work);
/// A drain alone, and a return alone.
StepGraph compile_quarantine();
StepGraph compile_reinstatement(const Fleet& fleet);

/// Adds the return of the pod, or of one late tray, with the site's hooks around it.
void add_giving_back(StepGraph& graph, const Fleet& fleet, std::optional<DeviceId> device, std::vector<StepId> after);

/// The longest way through the steps that follow `start`, by their usual durations.
Duration critical_path(const StepGraph& graph, StepId start);

}  // namespace podwave
