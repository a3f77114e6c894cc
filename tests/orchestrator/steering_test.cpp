#include <catch2/catch.hpp>

#include "orchestrator/forecast.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/orchestrator/world.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Texts = std::vector<std::string>;
using Versions = std::set<std::string>;
using Verb = Steer::Verb;

constexpr std::string_view two_waves =
    "waves: [{name: canary, pods: 1}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 2, failed_pods: 5}\n";

std::shared_ptr<const Policy> policy_of(std::string_view text) {
  return std::make_shared<const Policy>(SampleSite{small_profile, 0, text}.policy);
}

struct Steered {
  explicit Steered(std::string_view policy = two_waves, std::string_view profile = small_profile, Manner manner = {})
      : site{profile, 5, policy}, plan{site.plan()}, id{world.submit(plan, manner)} {}

  [[nodiscard]] std::string name(std::size_t position) const { return plan.pods[position].name; }
  [[nodiscard]] PodId pod(std::size_t position) const { return site.pod(name(position)); }
  [[nodiscard]] Texts states() const { return states_of(world.rollout(id)); }
  void run_to(std::size_t position, std::string_view step) {
    world.run_until([&] { return !world.devices.begun(name(position) + "*", step).empty(); });
  }
  void finish_with(const Texts& expected) {
    world.finish();
    CHECK(states() == expected);
    CHECK(world.devices.drained.empty());
    CHECK(world.devices.jobs_hurt == 0);
  }

  SampleSite site;
  Plan plan;
  World world{site};
  RolloutId id;
};

TEST_CASE("a pause lets pods half-way finish, takes no other, and only resume ends it") {
  Steered steered;
  steered.run_to(1, "compute.driver");
  CHECK_FALSE(steered.world.ask(steered.id, Steer{Verb::pause}).is_refusal);
  steered.world.run_for(3h);
  steered.world.restart();
  CHECK_THAT(steered.world.ask(steered.id, ContinueRollout{}).text, Contains("stays paused"));
  steered.world.run_for(3h);
  CHECK(steered.states() == Texts{"updated", "updated", "updated", "pending", "pending"});
  CHECK(steered.world.holds(steered.id, steered.pod(3)).at(0).command == "podwave resume --rollout two");

  steered.world.ask(steered.id, Steer{Verb::resume});
  steered.finish_with(Texts(5, "updated"));
  const auto history = steered.world.open().journal().headlines(steered.id);
  const auto pause =
      std::ranges::find_if(history, [](const auto& entry) { return entry.text.starts_with("rollout two is paused"); });
  REQUIRE(pause != history.end());
  CHECK(Texts{pause->asker.person, pause->asker.reason, pause->asker.ticket} == Texts{"tester", "a reason", "T-1"});
}

TEST_CASE("a wave that needs a second person's approval gets nothing until then, however long it takes") {
  const std::string policy = "waves: [{name: canary, pods: 1}, {name: rest, up_to: 100%, approval: second-person}]\n";
  Steered steered{policy};
  steered.world.run_for(10h);
  CHECK(steered.world.devices.begun(steered.name(1) + "*", "*").empty());
  CHECK(steered.world.devices.notices.at(0).kind == Notice::Kind::approval);
  CHECK(steered.world.holds(steered.id, steered.pod(1)).at(0).command == "podwave approve rest --rollout two");

  CHECK(steered.world.ask(steered.id, Approve{"rest"}, "author").is_refusal);
  CHECK(steered.world.ask(steered.id, Amend{policy_of(two_waves)}, "author").is_refusal);
  CHECK_THAT(steered.world.ask(steered.id, Approve{"all"}).text, Contains("it has canary, rest"));
  CHECK_FALSE(steered.world.ask(steered.id, Approve{"rest"}, "colleague").is_refusal);
  steered.world.restart();
  steered.finish_with(Texts(5, "updated"));
  CHECK(steered.world.devices.notices.back().kind == Notice::Kind::end);
}

TEST_CASE("an abort finishes the pods that are half-way, and says what is left staged") {
  Steered steered;
  steered.run_to(1, "compute.boot");
  const std::string answer = steered.world.ask(steered.id, Steer{Verb::abort}).text;
  CHECK_THAT(answer, Contains("left staged on p"));
  steered.finish_with({"updated", "updated", "updated", "not-started", "not-started"});
  const RolloutSnapshot rollout = steered.world.rollout(steered.id);
  CHECK(rollout.record.state == RolloutState::aborted);
  CHECK(rollout.pods[4].staged);
  CHECK(steered.world.ask(steered.id, Steer{Verb::pause}).is_refusal);
}

TEST_CASE("an amended policy changes limits and bakes at once and for good, but not a wave's pods", "[long]") {
  Steered steered{
      "waves: [{name: canary, pods: 1, bake: 20d}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 1}"};
  steered.world.run_for(2h);
  CHECK_THAT(steered.world.ask(steered.id, Amend{policy_of("")}).text, Contains("frozen in the plan"));
  steered.world.ask(
      steered.id,
      Amend{policy_of(
          "waves: [{name: canary, pods: 1, bake: 3h}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 4}")});
  steered.world.restart();
  steered.finish_with(Texts(5, "updated"));
  const RolloutSnapshot rollout = steered.world.rollout(steered.id);
  CHECK(rollout.pods[1].drained == *rollout.pods[0].returned + 3h);
  CHECK(steered.world.devices.most_pods_down == 4);
}

TEST_CASE("an overridden gate only observes until its time is up") {
  Steered steered{
      "waves: [{name: canary, pods: 1, bake: 2h}, {name: rest, up_to: 100%}]\ngates: {health: {on_fail: pause}}"};
  steered.world.devices.fault = [](const Action& action) {
    return action.step->gate == Gate::health ? std::optional<Reply>{Success{.measurement = HealthMeasurement{}}}
                                             : std::nullopt;
  };
  steered.world.finish();
  CHECK(steered.world.ask(steered.id, Override{Gate::versions, 1h}).is_refusal);
  steered.world.ask(steered.id, Override{Gate::health, 1h});
  steered.world.ask(steered.id, Steer{Verb::resume});
  steered.world.restart();
  steered.world.finish();
  CHECK(steered.states() == Texts{"updated", "updating", "pending", "pending", "pending"});
  CHECK(steered.world.rollout(steered.id).record.state == RolloutState::paused);
}

TEST_CASE("a stop sends nothing more, even after a restart, and resume repeats no flash") {
  Steered steered;
  steered.run_to(0, "compute.driver");
  steered.world.ask(std::nullopt, Steer{Verb::stop, {steered.pod(0)}});
  const std::size_t effects = steered.world.devices.log.size();
  steered.world.run_for(2h);
  steered.world.restart();
  steered.world.run_for(2h);
  CHECK(steered.world.devices.log.size() == effects);
  CHECK_THAT(steered.world.holds(steered.id, steered.pod(0)).at(0).reason, Contains("a stop by tester"));

  steered.world.ask(std::nullopt, Steer{Verb::resume, {steered.pod(0)}});
  steered.finish_with(Texts(5, "updated"));
  CHECK(steered.world.devices.begun(steered.name(0) + "*", "compute.driver").size() == 3);
}

TEST_CASE("a stopped pod that holds the only slot does not pause the rollout") {
  Steered steered{"waves: [{name: canary, pods: 1}, {name: rest, up_to: 100%}]\nlimits: {out_of_service: 1}"};
  steered.run_to(1, "compute.driver");
  steered.world.ask(std::nullopt, Steer{Verb::stop, {steered.pod(1)}});
  steered.world.run_for(5h);
  steered.world.ask(std::nullopt, Steer{Verb::resume, {steered.pod(1)}});
  steered.finish_with(Texts(5, "updated"));
}

TEST_CASE("a stop ends a stress load, and the test is run again in full afterwards") {
  Steered steered{two_waves, "gb300-nvl72"};
  std::size_t loads_ended = 0;
  steered.world.devices.delay = [&](const Action& action) {
    loads_ended += action.end_load ? 1 : 0;
    return Duration{};
  };
  steered.run_to(0, "compute.stress");
  steered.world.ask(std::nullopt, Steer{Verb::stop, {steered.pod(0)}});
  steered.world.run_for(1h);
  CHECK(loads_ended == 18);
  const Instant resumed = steered.world.devices.now();
  steered.world.ask(std::nullopt, Steer{Verb::resume, {steered.pod(0)}});
  steered.finish_with(Texts(5, "updated"));
  CHECK(steered.world.rollout(steered.id).pods[0].returned == resumed + 7min);
}

TEST_CASE("a held pod is not taken until it is unheld, and a skipped one only if it is retried") {
  Steered steered;
  steered.run_to(0, "compute.driver");
  steered.world.ask(std::nullopt, Steer{Verb::hold, {steered.pod(1)}});
  steered.world.ask(std::nullopt, Steer{Verb::skip, {steered.pod(2), steered.pod(3)}});
  CHECK(steered.world.ask(std::nullopt, Steer{Verb::skip, {steered.pod(0)}}).is_refusal);
  steered.world.run_for(5h);
  CHECK(steered.states() == Texts{"updated", "pending", "skipped", "skipped", "updated"});
  CHECK(steered.world.holds(steered.id, steered.pod(1)).at(0).command == "podwave unhold --pod " + steered.name(1));

  CHECK(steered.world.ask(std::nullopt, Steer{Verb::retry, {steered.pod(0)}}).is_refusal);
  steered.world.ask(std::nullopt, Steer{Verb::retry, {steered.pod(2)}});
  steered.world.ask(std::nullopt, Steer{Verb::unhold, {steered.pod(1)}});
  steered.finish_with({"updated", "updated", "updated", "skipped", "updated"});
}

TEST_CASE("a stepwise rollout begins no disruptive step without a person's yes") {
  Steered steered{two_waves, small_profile, {.stepwise = true}};
  Texts asked;
  while (steered.world.run_for(30min), steered.states()[0] != "updated") {
    const db::Question question = steered.world.open().questions(steered.id).at(0);
    CHECK(steered.world.devices.begun("*", question.permit.step).empty());
    asked.push_back(question.permit.step);
    steered.world.ask(steered.id, question.permit);
  }
  std::ranges::sort(asked);
  CHECK(asked == Texts{"compute.boot", "compute.driver", "compute.health", "compute.install", "compute.shutdown",
                       "pod.drain", "switch.install"});
  steered.world.ask(steered.id, ContinueRollout{});
  steered.finish_with(Texts(5, "updated"));
}

TEST_CASE("a validation runs the gates alone, and returns even a pod that fails them") {
  const SampleSite site{"gb300-nvl72", 2, two_waves};
  Plan plan = make_validation(site.request(), site.observations);
  plan.forecast = forecast(site.fleet, plan, {});
  plan.id = digest_of(plan);
  World world{site};
  world.devices.fault = [&](const Action& action) {
    const bool is_bad = action.step->gate == Gate::links && world.devices.subject_of(action) == "p2-c3";
    return is_bad ? std::optional<Reply>{Success{.measurement = LinkMeasurement{}}} : std::nullopt;
  };
  world.devices.delay = [&](const Action& action) {
    return world.devices.subject_of(action) == "p2-c3" ? Duration{1h} : Duration{};
  };
  const RolloutSnapshot rollout = world.apply(plan);
  CHECK(record_of(rollout, "p1").state == PodState::validated);
  CHECK(record_of(rollout, "p2").state == PodState::unhealthy);
  CHECK_THAT(record_of(rollout, "p2").note, Contains("compute.link_state failed on p2-c3"));
  CHECK(world.devices.begun("*", "compute.stress").size() == 36);
  CHECK(world.devices.begun("*", "compute.shutdown").empty());
  CHECK(world.devices.versions("*") == Versions{"1"});
  CHECK(world.devices.drained.empty());
}

TEST_CASE("an urgent rollout goes ahead of a slow one under their shared limit, and the older never undoes it") {
  SampleSite site{small_profile, 8, two_waves};
  const Plan slow = site.plan();
  site.keep_only({"compute.driver"});
  site.release.name = "hotfix";
  site.release.targets[0].expect[0].versions = {"3"};
  site.release.previous.insert(site.release.previous.begin(),
                               *std::ranges::find(slow.targets, "compute.driver", &Target::component));
  World world{site};
  const RolloutId slow_id = world.submit(slow);
  world.run_for(45min);
  // Planned while the slow one is half-way through some pods.
  const RolloutId urgent_id = world.submit(site.plan(site.request(2)), {.urgent = true});
  world.finish();

  CHECK(states_of(world.rollout(urgent_id)) == Texts(8, "updated"));
  CHECK(states_of(world.rollout(slow_id)) == Texts(8, "updated"));
  CHECK(world.rollout(urgent_id).record.ended < world.rollout(slow_id).record.ended);
  CHECK(world.devices.most_pods_down == 2);
  for (const auto& [device, seen] : world.devices.devices()) {
    for (const auto& [entry, version] : seen.inventory) CHECK(version == (entry == "driver" ? "3" : "2"));
  }
}

}  // namespace
}  // namespace podwave::test
