#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "tests/simulation/simulation.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Verb = Steer::Verb;

Duration draw_time(Random& random, Duration most) {
  return scaled(most, random.between(0, 1));
}

std::vector<PodId> draw_pods(Random& random, const SmallSite& site) {
  std::vector<PodId> pods = site.all_pods();
  random.shuffle(pods);
  pods.resize(1 + draw(random, pods.size()));
  return pods;
}

/// Whatever an operator may type, whether or not it makes sense just then.
void meddle(Simulation& simulation, RolloutId rollout, Random& random) {
  const auto pods = draw_pods(random, simulation.site());
  const std::size_t choice = draw(random, 20);
  constexpr std::array on_pods{Verb::stop,   Verb::stop, Verb::resume, Verb::resume, Verb::hold,
                               Verb::unhold, Verb::skip, Verb::retry,  Verb::retry};
  if (choice < on_pods.size()) return simulation.ask(std::nullopt, Steer{on_pods.at(choice), pods});
  if (choice < 11) return simulation.ask(rollout, Steer{Verb::pause});
  if (choice < 14) return simulation.ask(rollout, Steer{Verb::resume});
  if (choice == 14) return simulation.ask(rollout, Approve{"rest"});
  if (choice == 15) return simulation.ask(rollout, Override{Gate::performance, 1h});
  if (choice == 16) return simulation.ask(rollout, Recall{pods});
  if (choice == 17) return simulation.ask(rollout, random.chance(0.5) ? Wish{Recall{}} : Wish{Steer{Verb::abort}});
  if (choice == 18) return simulation.ask(rollout, ContinueRollout{});
  simulation.validate(pods);
}

void storm(Simulation& simulation, RolloutId rollout, Random& random) {
  // Each kind of trouble is missing from some runs, so that it cannot mask the others.
  const double kill_chance = draw_from(random, std::array{0.0, 0.0003, 0.001, 0.003});
  const Duration between_commands = draw_from(random, std::array<Duration, 3>{30min, 2h, 100h});
  simulation.fate.kills = [luck = Random{random.next()}, kill_chance](Boundary) mutable {
    return luck.chance(kill_chance);
  };
  simulation.downtime = [luck = Random{random.next()}]() mutable {
    return luck.chance(0.02) ? Duration{24h}
                             : draw_time(luck, draw_from(luck, std::array<Duration, 4>{0s, 10s, 3min, 40min}));
  };
  const Instant end = simulation.now() + 1h + draw_time(random, 4h);
  for (;;) {
    simulation.run_until(std::min(end, simulation.now() + 1s + draw_time(random, between_commands)));
    if (simulation.now() >= end) return;
    meddle(simulation, rollout, random);
  }
}

/// No more faults or kills, and an operator who lets everything go on. What then still waits for a person is aborted
/// or skipped.
void calm(Simulation& simulation) {
  simulation.racks().end_faults();
  simulation.fate.kills = [](Boundary) { return false; };
  const auto pods = simulation.site().all_pods();
  simulation.ask(std::nullopt, Steer{Verb::unhold, pods});
  simulation.ask(std::nullopt, Steer{Verb::resume, pods});
  for (const Verb verb : {Verb::resume, Verb::resume, Verb::abort, Verb::skip, Verb::skip, Verb::skip, Verb::skip}) {
    for (const db::RolloutListing& rollout : simulation.database().rollouts()) {
      if (rollout.has_ended() && !rollout.is_asked_for) continue;
      simulation.ask(rollout.id, Approve{"rest"});
      simulation.ask(rollout.id, Steer{verb, verb == Verb::skip ? pods : std::vector<PodId>{}});
      if (verb == Verb::skip) simulation.ask(rollout.id, Steer{Verb::resume});
    }
    if (!simulation.run_to_rest(simulation.now() + 72h)) return;
  }
}

struct Run {
  std::vector<std::string> breaches;
  /// Such as "completed" and "rolled-back pod", for a tally of what the seeds reach.
  std::set<std::string> reached;
  std::string story;
};

Run run_seed(std::uint64_t seed, bool wants_story) {
  Random random{seed, "simulation"};
  for (;;) {
    const Setting setting = draw_setting(random);
    Simulation simulation{setting};
    RolloutId id;
    try {
      id = simulation.apply();
    } catch (const InputError&) {
      // Such as a release that changes nothing on these pods, or breaks a rule of theirs.
      continue;
    }
    storm(simulation, id, random);
    calm(simulation);
    Run run{simulation.conclude()};
    const RolloutSnapshot rollout = simulation.database().rollout(id).value();
    run.reached.emplace(fmt::format("{} rollout", name_of(rollout.record.state)));
    for (const PodRecord& pod : rollout.pods) run.reached.emplace(fmt::format("{} pod", name_of(pod.state)));
    if (!simulation.deaths.empty()) run.reached.emplace("killed controller");
    if (wants_story) run.story = setting.describe() + simulation.story();
    return run;
  }
}

/// $PODWAVE_SEEDS may name others, as "FIRST-LAST", or one alone, whose whole story is then printed.
TEST_CASE("no seed breaks a promise, and each rollout ends once all is calm", "[seeds][long]") {
  const char* chosen = std::getenv("PODWAVE_SEEDS");
  const auto ends = split(chosen != nullptr ? chosen : "1-120", '-');
  const std::uint64_t last = std::stoull(std::string{ends.back()});
  std::map<std::string, std::size_t> tally;
  for (std::uint64_t seed = std::stoull(std::string{ends.front()}); seed <= last; ++seed) {
    CAPTURE(seed);
    const Run run = run_seed(seed, ends.size() == 1);
    std::fputs(run.story.c_str(), stdout);
    for (const std::string& breach : run.breaches) fmt::print("seed {}: {}\n", seed, breach);
    std::fflush(stdout);
    CHECK(run.breaches.empty());
    for (const std::string& what : run.reached) ++tally[what];
  }
  for (const auto& [what, count] : tally) fmt::print("reached: {} {}\n", count, what);
  if (chosen != nullptr) return;
  for (const char* what : {"completed rollout", "halted rollout", "aborted rollout", "updated pod", "rolled-back pod",
                           "quarantined pod", "skipped pod", "killed controller"}) {
    CHECK(tally[what] > 0);
  }
}

TEST_CASE("a retry that waits for bandwidth, or for steps that are redone, is not shown as overdue") {
  CHECK(run_seed(GENERATE(43U, 9409U), false).breaches == no_breach);
}

TEST_CASE("a drain that a crash cut short is not sent after a halt") {
  CHECK(run_seed(5476, false).breaches == no_breach);
}

TEST_CASE("a step's deadline moves on with each effect, as with a second AUX cycle") {
  CHECK(run_seed(GENERATE(7194U, 8938U), false).breaches == no_breach);
}

TEST_CASE("a seed gives the same course each time") {
  CHECK(run_seed(7, true).story == run_seed(7, true).story);
}

}  // namespace
}  // namespace podwave::test
