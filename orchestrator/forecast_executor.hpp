#pragma once

#include <queue>
#include <set>

#include "orchestrator/executor.hpp"
#include "plans/base/random.hpp"

namespace podwave {

/// How long steps have taken at a site, at their first attempt.
struct StepTimes {
  /// The usual duration tells a staged install from an unstaged one, and one policy's stress test from another's.
  struct Key {
    std::string platform;
    std::string step;
    std::string component;
    Duration usual{};

    auto operator<=>(const Key&) const = default;
  };

  /// None is empty.
  std::map<Key, std::vector<Duration>> samples;
  /// By platform, how many pods they are from.
  std::map<std::string, std::size_t> pods;
};

/// What a forecast supposes of a site, beyond its profiles' durations. None of it has been measured on real racks.
struct Assumptions {
  /// Every duration but the stress test's varies by up to so much either way.
  double spread = 0.1;
  /// Added to every action: the look before it, the commit of its intent, and the poll that sees its end.
  Duration overhead = std::chrono::milliseconds{1500};
  /// The share of installs that fail half-way, and of boots that hang until their deadline. A second try works.
  double failed_installs = 0.01;
  double hung_boots = 0.005;
  /// A step that has these takes one of them, in place of its usual duration with the spread and the overhead.
  StepTimes measured;
};

/// Only says when each action ends, on a clock that jumps to the next event.
class ForecastExecutor : public Executor, public Clock {
 public:
  ForecastExecutor(Assumptions assumed, std::uint64_t seed, Instant start)
      : assumed_(std::move(assumed)), random_(seed), now_(start) {}

  [[nodiscard]] Instant now() const override { return now_; }
  void start(Action action) override;
  /// It reports no intents.
  void proceed(ActionId /*action*/) override {}
  void cancel(ActionId action) override { cancelled_.insert(action); }
  /// It has no jobs, and nobody to tell.
  void read_workload() override { reports_.emplace_back(Workload{}); }
  /// It has power to spare, and nothing else to tell.
  void inquire(Inquiry inquiry) override;
  void notify(const Notice& /*notice*/) override {}
  std::vector<Report> wait(Instant until) override;

 private:
  struct Event {
    enum class Kind { upload_ends, succeeds, fails };

    Instant at;
    ActionId action;
    Kind kind{};

    auto operator<=>(const Event&) const = default;
  };

  [[nodiscard]] Event ending_of(const Action& action, Duration slowed_by);
  [[nodiscard]] std::optional<Duration> draw_measured(const Action& action);

  Assumptions assumed_;
  Random random_;
  Instant now_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::set<ActionId> cancelled_;
  std::vector<Report> reports_;
};

}  // namespace podwave
