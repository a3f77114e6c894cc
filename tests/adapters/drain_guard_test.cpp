#include <algorithm>

#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;

struct GuardedRig : DrainedRig {
  Action guarded_shutdown(const std::string& tray, const std::vector<std::string>& drained) {
    Action made = action("compute.shutdown", tray);
    for (const std::string& name : drained) made.must_be_drained.push_back(id(name));
    return made;
  }

  void answer_looks_until(Instant until, const io::CommandOutput& output) {
    shell.instead = [=, this](const std::string& command) -> std::optional<io::CommandResult> {
      if (is_look(command) && now() < until) return output;
      return std::nullopt;
    };
  }

  static bool is_look(const std::string& command) { return command.find("show node") != std::string::npos; }
};

const io::CommandOutput no_controller{1, "", "Unable to contact slurm controller"};

}  // namespace

TEST_CASE_METHOD(GuardedRig, "a node that was resumed in mid-update stops the steps that would disturb it") {
  succeed(action("scheduler.resume", "c2"));
  intents.clear();
  const Failure failure = fail(guarded_shutdown("c1", {"c1", "c2"}));
  CHECK(failure.kind == Failure::Kind::undrained);
  CHECK_THAT(failure.message, Contains("c2") && !Contains("c1"));
  CHECK(intents.empty());

  succeed(guarded_shutdown("c1", {"c1"}));
  CHECK(violations() == none);
}

TEST_CASE_METHOD(GuardedRig, "a drained node that has a job stops a disruptive step") {
  answer_looks_until(now() + 1h, {0, "NodeName=c1 State=MIXED+DRAIN\nNodeName=c2 State=IDLE+DRAIN\n"});
  CHECK(fail(guarded_shutdown("c1", {"c1"})).kind == Failure::Kind::undrained);
}

TEST_CASE_METHOD(GuardedRig, "devices that act together share one look at the scheduler") {
  shell.requests.clear();
  for (const Outcome& outcome : run_together({guarded_shutdown("c1", {"c1"}), guarded_shutdown("c2", {"c2"})})) {
    CHECK(std::holds_alternative<Success>(outcome.result));
  }
  CHECK(std::ranges::count_if(shell.requests, is_look) == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(GuardedRig, "a step waits out a scheduler's restart") {
  const Instant back = now() + 10min;
  answer_looks_until(back, no_controller);
  succeed(guarded_shutdown("c1", {"c1"}));
  CHECK(effects.back().when >= back);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(GuardedRig, "a step is refused when the scheduler stays out of reach for a quarter of an hour") {
  const Instant start = now();
  answer_looks_until(start + 24h, no_controller);
  intents.clear();
  const Failure failure = fail(guarded_shutdown("c1", {"c1"}));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("scheduler slurm") && Contains("Unable to contact"));
  CHECK(now() - start >= 15min);
  CHECK(now() - start < 16min);
  CHECK(intents.empty());
}

TEST_CASE_METHOD(GuardedRig, "a shared look goes on when the action that began it is cancelled") {
  answer_looks_until(now() + 1min, no_controller);
  const Action first = guarded_shutdown("c1", {"c1"});
  adapters->start(first);
  pass(7s);
  adapters->cancel(first.id);
  intents.clear();
  const Action second = guarded_shutdown("c2", {"c2"});
  succeed(second);
  REQUIRE(intents.size() == 1);
  CHECK(intents.front().action == second.id);
}

}  // namespace podwave::test
