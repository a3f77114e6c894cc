#pragma once

#include <variant>

#include "orchestrator/request.hpp"

namespace podwave {

using Input = std::variant<Intent, Outcome, Uploaded, Workload, Finding, Request>;

struct StepsAdded {
  VisitId visit;
  StepId first;
  StepGraph steps;
};

struct StepUpdate {
  VisitId visit;
  StepId step;
  StepProgress progress;
};

struct DeviceSeen {
  DeviceId device;
  Observation observation;
};

struct RequestDone {
  RequestId id;
  Answer answer;
};

struct RestraintLifted {
  Restraint::Kind kind{};
  PodId pod;
};

struct QuarantineTold {
  PodId pod;
  std::optional<DeviceId> device;
};

struct QuarantineLifted {
  PodId pod;
  std::optional<DeviceId> device;
  /// It passed the gates, as opposed to a person's having vouched for it.
  bool was_validated = false;
};

/// The pod has been taken back from that rollout.
struct BaselinesDropped {
  PodId pod;
  RolloutId rollout;
};

/// A verdict as it is kept for good.
struct VerdictGiven {
  RolloutId rollout;
  Gate gate{};
  /// The profile's step, or the name of one of the site's gates; or else empty.
  std::string step;
  std::string platform;
  std::optional<PodId> pod;
  std::optional<DeviceId> device;
  Verdict verdict;
  /// What the tools printed.
  std::string output;
};

/// A row to add or replace.
using StateChange = std::variant<RolloutRecord, PodRecord, VisitRecord, StepsAdded, StepUpdate, Quarantine, DeviceSeen,
                                 RequestDone, Restraint, RestraintLifted, Baseline, BaselinesDropped, Workload,
                                 QuarantineTold, QuarantineLifted, VerdictGiven, WeighedInterruption>;

/// A line of the site's history.
struct Event {
  enum class Kind {
    // What an operator follows.
    rollout,
    wave,
    halt,
    pause,
    pod,
    quarantine,
    trouble,
    request,
    /// A device was found changed or replaced, and podwave had not done it.
    outside,
    // The detail behind it.
    intent,
    step,
    verdict,
    /// A device was read for the first time, or found to run what podwave had installed.
    seen,
  };

  Kind kind = Kind::rollout;
  std::optional<RolloutId> rollout;
  std::optional<PodId> pod;
  std::optional<DeviceId> device;
  /// These two point into a plan, or are empty. A request's `step` is its verb.
  std::string_view step;
  std::string_view component;
  std::string text;
  std::optional<Asker> asker;
  /// A word that lives as long as the program, such as "updated", "fail" or "refused". May be empty.
  std::string_view outcome;
  /// The pods that a request names.
  std::vector<PodId> named_pods;
};
constexpr auto enum_names(Event::Kind /*tag*/) {
  return words("rollout", "wave", "halt", "pause", "pod", "quarantine", "trouble", "request", "outside", "intent",
               "step", "verdict", "seen");
}

/// The changes and events are committed together, and only then are the actions touched.
struct Decision {
  Instant at;
  std::vector<StateChange> changes;
  std::vector<Event> events;
  /// In this order.
  std::vector<ActionId> cancel;
  std::vector<Action> start;
  std::vector<ActionId> proceed;
  std::vector<Notice> notices;
  std::vector<Inquiry> inquiries;
  bool read_workload = false;
  /// When the engine must be stepped again even if nothing is reported.
  std::optional<Instant> wake;
};

}  // namespace podwave
