#include "adapters/shelves/turn.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/shelves/condition.hpp"

namespace podwave::adapters::shelves {
namespace {

using namespace std::chrono_literals;

/// Long enough for a controller that restarts unasked.
constexpr Duration time_to_recover = 5min;
constexpr Cadence cadence{10s, 1min};

struct Holder {
  std::weak_ptr<const void> flag;
};

Holder& holder_of(Errand& errand, const Device& shelf) {
  return errand.peers().web(bmc_of(shelf)).memory<Holder>();
}

/// Unlike for other limits, a share that comes to less than one allows none.
std::size_t most_down(const Limit& limit, std::size_t shelves) {
  return limit.share && limit.share->of_rounded_down(shelves) == 0 ? 0 : limit.of(shelves);
}

/// The other shelves of a rack that are down, each with why.
class Outage {
 public:
  explicit Outage(Attempt& attempt) : attempt_(attempt) { add_updates(); }

  io::Task<> add_troubles() {
    for (const DeviceId id : attempt_.action().members) {
      const Device& shelf = attempt_.peers().fleet()[id];
      if (shelf.state != HardwareState::active) causes_.try_emplace(shelf.name, "is in repair");
      if (causes_.contains(shelf.name)) continue;
      const std::vector<TestResult> tests = co_await examine(attempt_, id, Freshness::recent);
      for (const TestResult& test : tests) {
        if (test.status != TestResult::Status::passed) causes_.try_emplace(shelf.name, "is unfit: " + test.detail);
      }
      add_updates();
    }
  }

  [[nodiscard]] std::size_t size() const { return causes_.size(); }
  /// Some will come back by themselves.
  [[nodiscard]] bool has_updates() const { return has_updates_; }
  [[nodiscard]] std::string describe() const {
    std::string text;
    for (const auto& [name, cause] : causes_) text += fmt::format("; {} {}", name, cause);
    return text;
  }

 private:
  void add_updates() {
    for (const DeviceId id : attempt_.action().members) {
      const Device& shelf = attempt_.peers().fleet()[id];
      if (!shelf.bmc || holder_of(attempt_, shelf).flag.expired()) continue;
      causes_[shelf.name] = "is being updated";
      has_updates_ = true;
    }
  }

  Attempt& attempt_;
  std::map<std::string, std::string> causes_;
  bool has_updates_ = false;
};

}  // namespace

void Turn::take() {
  flag_ = std::make_shared<const bool>();
  holder_of(attempt_, attempt_.device()).flag = flag_;
}

io::Task<> Turn::await() {
  const Action& action = attempt_.action();
  if (!action.step->at_once) refuse("the profile's step needs `at_once`, to say how many shelves may be down");
  const std::size_t shelves = action.members.size() + 1;
  const std::size_t spare = most_down(action.step->at_once->max, shelves);
  const std::string rule = fmt::format("at most {} of the rack's {} shelves may be down", spare, shelves);
  if (spare == 0) refuse(rule);

  const Impatience impatience{attempt_};
  Instant last_hope = attempt_.now();
  std::string causes;
  Watch watch = Watch::for_state(attempt_, action.allowed, cadence);
  while (co_await watch.next()) {
    Outage outage{attempt_};
    if (outage.size() < spare) co_await outage.add_troubles();
    // Nothing is awaited from the last count of the turns to taking one.
    if (outage.size() < spare) {
      take();
      co_return;
    }
    causes = outage.describe();
    if (outage.has_updates()) last_hope = attempt_.now();
    if (attempt_.now() >= last_hope + time_to_recover) refuse(rule + causes);
  }
  fail(rule + causes);
}

}  // namespace podwave::adapters::shelves
