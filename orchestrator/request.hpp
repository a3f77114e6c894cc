#pragma once

#include <variant>

#include "orchestrator/records.hpp"

// What operators can ask of the engine.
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
  Manner manner;
};

/// Applying a plan again. It ends a pause, unless a person asked for that.
struct ContinueRollout {
  bool stepwise = false;
};

struct Steer {
  enum class Verb { pause, resume, abort, stop, retry, skip, hold, unhold };

  Verb verb{};
  std::vector<PodId> pods;
};
constexpr auto enum_names(Steer::Verb /*tag*/) {
  return words("pause", "resume", "abort", "stop", "retry", "skip", "hold", "unhold");
}

struct Approve {
  std::string wave;
};

struct Amend {
  std::shared_ptr<const Policy> policy;
};

struct Override {
  Gate gate{};
  Duration length{};
};

/// A person's yes to a step of a stepwise rollout.
struct Permit {
  VisitId visit;
  std::string step;
};

/// Takes a rollout's updated pods back to what they were found with.
struct Recall {
  /// Empty for all, which also halts the rollout.
  std::vector<PodId> pods;
  /// The store adds this if the rollout has ended.
  std::shared_ptr<const RolloutSnapshot> ended;
};

/// Interruptions from a site's own records.
struct ReportInterruptions {
  std::vector<Interruption> events;
};

using Wish =
    std::variant<StartRollout, ContinueRollout, Steer, Approve, Amend, Override, Permit, Recall, ReportInterruptions>;
using RequestId = Id<struct RequestTag>;

struct Request {
  RequestId id;
  /// Empty for what concerns the site, or pods in any rollout.
  std::optional<RolloutId> rollout;
  Asker asker;
  Wish wish;
};

struct Answer {
  /// What was done, or why nothing was.
  std::string text;
  bool is_refusal = false;
};

inline Answer refusal(std::string why) {
  return {std::move(why), true};
}

}  // namespace podwave
