#pragma once

#include <variant>

#include "orchestrator/records.hpp"

namespace podwave {

/// Who asked for something, and why.
struct Asker {
  std::string person;
  std::string reason;
  std::string ticket;
};

struct StartRollout {
  std::string name;
  std::shared_ptr<const Plan> plan;
};
struct ResumeRollout {};

using RequestId = Id<struct RequestTag>;

struct Request {
  RequestId id;
  RolloutId rollout;
  Asker asker;
  std::variant<StartRollout, ResumeRollout> wish;
};

using Input = std::variant<Intent, Outcome, Request>;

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
};

/// A row to add or replace.
using StateChange =
    std::variant<RolloutRecord, PodRecord, VisitRecord, StepsAdded, StepUpdate, Quarantine, DeviceSeen, RequestDone>;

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
    // The detail behind it.
    intent,
    step,
    verdict,
  };

  Kind kind = Kind::rollout;
  std::optional<RolloutId> rollout;
  std::optional<PodId> pod;
  std::optional<DeviceId> device;
  /// These two point into a plan, or are empty.
  std::string_view step;
  std::string_view component;
  std::string text;
  std::optional<Asker> asker;
};
constexpr auto enum_names(Event::Kind /*tag*/) {
  return words("rollout", "wave", "halt", "pause", "pod", "quarantine", "trouble", "intent", "step", "verdict");
}

/// The changes and events are committed together, and only then are the actions touched.
struct Decision {
  Instant at;
  std::vector<StateChange> changes;
  std::vector<Event> events;
  std::vector<Action> start;
  std::vector<ActionId> proceed;
  std::vector<ActionId> cancel;
  /// When the engine must be stepped again even if nothing is reported.
  std::optional<Instant> wake;
};

}  // namespace podwave
