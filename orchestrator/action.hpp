#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "orchestrator/inquiry.hpp"
#include "orchestrator/measurements.hpp"
#include "plans/base/ids.hpp"
#include "plans/operations.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"
#include "plans/workload.hpp"

namespace podwave {

/// One attempt at one step of one visit.
struct ActionId {
  VisitId visit;
  StepId step;
  int attempt = 0;

  auto operator<=>(const ActionId&) const = default;
};

/// What an adapter saw just before an effect, such as boot ids and tasks. Only that adapter reads it.
using Reading = std::map<std::string, std::string, std::less<>>;

/// Fully specified, so that adapters choose nothing. The pointers are into a plan that outlives the action.
struct Action {
  ActionId id;
  /// Unique to this attempt, on any site; letters, digits and hyphens. Work left on a host is filed under it.
  std::string name;
  PodId pod;
  /// Empty for a step of the whole pod.
  std::optional<DeviceId> device;
  /// For a step of the whole pod, the devices that it concerns. For a stress gate, the other devices whose sensors it
  /// watches besides its own. For a step with `at_once`, the others that share that limit, be they in repair.
  std::vector<DeviceId> members;
  const Profile* profile = nullptr;
  const StepSpec* step = nullptr;
  /// Set for a step made by `each`.
  const Component* component = nullptr;
  const Target* target = nullptr;
  /// For a step that changes a device: all that this leg of the visit, and any before it, installs there.
  std::vector<const Target*> changes;
  /// The target may be older than what the device holds.
  bool downgrade = false;
  /// The visit takes the pod back.
  bool is_rollback = false;
  /// Set if an earlier attempt, or this one before a restart, may have had its effect: what was seen before that.
  std::optional<Reading> before;
  /// The step's usual duration; for a stress gate, how long the load must run, with its pulses.
  Duration takes{};
  /// When it should be done. Polling is slow until then.
  Instant due;
  /// By the usual durations, it may end so much later without holding up its pod.
  Duration slack{};
  /// How long a wait for the device may last.
  Duration allowed{};
  std::string rollout;
  /// Before each effect, the scheduler must confirm that these are still drained and empty.
  std::vector<DeviceId> must_be_drained;
  /// The visit drains nothing, so jobs may be running.
  bool is_under_jobs = false;
  /// Set under a bandwidth limit, in site time. The action reports `Uploaded` once its upload is over.
  std::optional<Bandwidth> upload_rate;
  /// While waiting for a pod to be empty: end its jobs, as far as the scheduler's own rules allow.
  bool evict = false;
  /// For a stress gate: start nothing, and end the load that `before` names if it still runs.
  bool end_load = false;
  /// For a stress gate. The first drop comes `pulse_delay` after the sustained load's time.
  StressRule load;
  Duration pulse_delay{};
};

struct Uploaded {
  ActionId action;
};

/// Something that people should hear of.
struct Notice {
  enum class Kind { halt, pause, approval, end };

  Kind kind{};
  std::string rollout;
  std::string text;
};
constexpr auto enum_names(Notice::Kind /*tag*/) {
  return words("halt", "pause", "approval", "end");
}

/// An adapter has looked and wants to act. It waits until this is committed.
struct Intent {
  ActionId action;
  /// "upload bmc-1.2.fwpkg".
  std::string effect;
  Reading before;
  /// It ends or restores something, and starts no load.
  bool only_undoes = false;
};

struct Success {
  /// Anything worth keeping, such as "already installed".
  std::string note;
  Measurement measurement;
  /// What the tools printed, kept with the verdict.
  std::string output;
};

struct Failure {
  enum class Kind {
    /// It did not work and is over. Trying again may help.
    passing,
    /// Trying again cannot help until a person mends something: a login, a file, a setting.
    refused,
    /// The device will not take the release's image or packages.
    rejected,
    /// An effect may have happened, or may still be under way.
    unknown,
    /// One of `must_be_drained` takes jobs or has one, so the effect was not sent.
    undrained,
  };

  Kind kind = Kind::passing;
  /// The cause. The engine adds the device's and the step's names.
  std::string message;
};

struct Outcome {
  ActionId action;
  std::variant<Success, Failure> result;
};

using Report = std::variant<Intent, Outcome, Uploaded, Workload, Finding>;

}  // namespace podwave
