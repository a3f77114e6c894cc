#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck/catch.h>

#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {

using Texts = std::vector<std::string>;

namespace {

using namespace std::chrono_literals;
using Catch::Contains;

const std::string three_waves = "waves: [{name: canary, pods: 1}, {name: next, pods: 3}, {name: rest, up_to: 100%}]\n";

/// p1 has power=odd, p2 power=even, and so on. `pins` holds the first pods' pins.
SampleSite labelled_site(std::size_t pods, const std::string& policy, const Texts& pins = {}) {
  SampleSite site{small_profile, pods, policy};
  const Fleet plain = std::exchange(site.fleet, {});
  site.fleet.name = plain.name;
  for (std::size_t index = 0; index < pods; ++index) {
    Pod pod = plain.pods()[index];
    pod.devices.clear();
    pod.labels = {{"power", index % 2 == 0 ? "odd" : "even"}};
    if (index < pins.size()) pod.pin = pins[index];
    site.fleet.add(std::move(pod));
  }
  for (const Device& device : plain.devices()) site.fleet.add(device);
  return site;
}

/// By the numbers in their names.
std::vector<PodId> pods(const std::vector<std::size_t>& numbers) {
  std::vector<PodId> ids;
  ids.reserve(numbers.size());
  for (const std::size_t number : numbers) ids.emplace_back(number - 1);
  return ids;
}

Job job(std::string name, const std::vector<std::size_t>& numbers, std::optional<Duration> left) {
  return {std::move(name), pods(numbers), left ? std::optional{Instant{} + *left} : std::nullopt};
}

Plan plan_under(const SampleSite& site, std::vector<Job> jobs, std::uint64_t seed = 1) {
  PlanRequest request = site.request(seed);
  request.workload.jobs = std::move(jobs);
  return site.plan(request);
}

/// "idle|a a|b": each pod's last job among these, wave by wave.
std::string jobs_in_order(const SampleSite& site, const Plan& plan, const std::vector<Job>& jobs) {
  std::vector<Texts> names(plan.waves.size());
  for (const PlannedPod& pod : plan.pods) {
    std::string& name = names[pod.wave].emplace_back("idle");
    for (const Job& each : jobs) {
      if (std::ranges::count(each.pods, *site.fleet.find_pod(pod.name)) > 0) name = each.name;
    }
  }
  Texts waves;
  for (const Texts& wave : names) waves.push_back(join(wave, " "));
  return join(waves, "|");
}

Texts names_in(const Plan& plan, std::size_t wave) {
  Texts names;
  for (const PlannedPod& pod : plan.pods) {
    if (pod.wave == wave) names.push_back(pod.name + (pod.keeps_wave ? " kept" : ""));
  }
  std::ranges::sort(names);
  return names;
}

Texts reasons_of(const Plan& plan) {
  Texts reasons;
  for (const LeftOut& left : plan.left_out) reasons.push_back(left.pod + ": " + left.reason);
  return reasons;
}

Texts splits_of(const Plan& plan) {
  Texts splits;
  for (const SplitJob& split : plan.split_jobs) {
    splits.push_back(fmt::format("{}: {} in {}", split.name, split.pods, split.rounds));
  }
  return splits;
}

TEST_CASE("excluded pods and those pinned to another release are left out, and not read") {
  const SampleSite site = labelled_site(5, "exclude: {pod: p3}", {"one", "two"});
  PlanRequest request = site.request();
  request.excluded = pods({4});
  CHECK(reasons_of(site.plan(request)) ==
        Texts{"p1: it is pinned to release one", "p3: the policy excludes it", "p4: it was excluded"});
  CHECK(devices_to_read(request).size() == 8);
}

TEST_CASE("the policy says what becomes of a pod with a device that cannot be read") {
  SampleSite site{small_profile, 5, "pod: {min_healthy_gpus: 66%}\nunreachable: leave-behind"};
  site.observations[site.device("p1-c1")].state = Observation::State::unreachable;
  for (const auto* name : {"p2-c1", "p2-c2", "p3-s1", "p4-c1"}) site.observations.erase(site.device(name));
  for (const auto* name : {"p4-c2", "p4-c3", "p4-s1"}) {
    for (auto& entry : site.observations[site.device(name)].inventory) entry.second = "2";
  }
  SECTION("leave-behind") {
    const Plan plan = read_plan(write_plan(site.plan()), "plan");
    CHECK(reasons_of(plan) ==
          Texts{"p2: p2-c[1-2] could not be read, so 4 of its GPUs are in service and min_healthy_gpus asks for 8",
                "p3: p3-s1 could not be read, and only compute trays can be left behind",
                "p4: p4-c1 could not be read, and the rest is current"});
    PlannedPod pod = *std::ranges::find(plan.pods, "p1", &PlannedPod::name);
    CHECK(pod.left_behind == Texts{"p1-c1"});
    CHECK(pod.devices.size() == 3);
    const auto in_service = [](DeviceId /*device*/) { return true; };
    CHECK_FALSE(find_unplanned(site.fleet, plan, pod, in_service));
    pod.left_behind.clear();
    CHECK(find_unplanned(site.fleet, plan, pod, in_service));
  }
  SECTION("skip-pod") {
    site.policy.unreachable = Unreachable::skip_pod;
    const Plan plan = site.plan();
    CHECK(plan.pods.size() == 1);
    CHECK(reasons_of(plan).at(0) == "p1: p1-c1 could not be read");
  }
}

TEST_CASE("named canaries are the first wave, with any pod that it takes to try every change") {
  SampleSite site{small_profile, 6, "waves: [{name: canary, pods: 4}, {name: rest, up_to: 100%}]"};
  PlanRequest request = site.request(GENERATE(1U, 2U));
  request.canaries = pods({5, 2, 5});
  CHECK(names_in(read_plan(write_plan(site.plan(request)), "plan"), 0) == Texts{"p2 kept", "p5 kept"});

  for (const auto* name : {"p1-s1", "p2-s1", "p3-s1", "p4-s1", "p5-s1"}) {
    site.observations[site.device(name)].inventory["OS"] = "2";
  }
  CHECK(names_in(site.plan(request), 0) == Texts{"p2 kept", "p5 kept", "p6"});

  request.excluded = pods({2});
  CHECK_THROWS_WITH(site.plan(request), "p2 cannot be a canary, as it is not in the plan: it was excluded");
  request.pods = pods({1, 2});
  CHECK_THROWS_WITH(site.plan(request), Contains("p5 cannot be a canary") && Contains("not selected"));
}

TEST_CASE("a wave with select takes only such pods, and they keep it") {
  const SampleSite site = labelled_site(6, R"(waves:
  - {name: canary, pods: 1, select: {pod: p4}}
  - {name: even, select: {label: power=even}}
  - {name: rest, up_to: 100%})");
  const Plan plan = site.plan(site.request(GENERATE(1U, 2U)));
  CHECK(names_in(plan, 0) == Texts{"p4 kept"});
  CHECK(names_in(plan, 1) == Texts{"p2 kept", "p6 kept"});
  CHECK(names_in(plan, 2) == Texts{"p1", "p3", "p5"});
}

TEST_CASE("a policy that names what the fleet lacks is refused before anything is read") {
  const auto read_with = [](const std::string& policy) {
    const SampleSite site = labelled_site(2, policy);
    return devices_to_read(site.request());
  };
  CHECK_THROWS_WITH(read_with("limits: {per_label: {powr: 1}}"), Contains("no pod has; did you mean `power`?"));
  CHECK_THROWS_WITH(read_with("limits: {upload_per_label: {hall: 1Gbit/s}}"), Contains("limits.upload_per_label"));
  CHECK_THROWS_WITH(read_with("exclude: {pod: p9}"), Contains("`exclude`: no pod in the fleet matches `p9`"));
  CHECK_THROWS_WITH(read_with("waves: [{name: a, select: {label: power=none}}, {name: b, up_to: 100%}]"),
                    Contains("`select` of wave a: no label"));
}

TEST_CASE("idle pods go first, then those that free up soonest, and a wave takes other pods rather than split a job") {
  const SampleSite site{small_profile, 10, three_waves + "limits: {out_of_service: 100%}"};
  const std::vector jobs{job("brief", {1}, 1min), job("endless", {1, 6}, std::nullopt), job("soon", {2, 7, 9}, 1h),
                         job("late", {3}, 3h), job("mid", {4, 8}, 2h)};
  const Plan plan = plan_under(site, jobs, GENERATE(1U, 2U, 3U));
  CHECK(jobs_in_order(site, plan, jobs) == "idle|idle mid mid|soon soon soon late endless endless");
  CHECK(plan.split_jobs.empty());
}

TEST_CASE("a way back matters more in a canary than being idle") {
  SampleSite site{small_profile, 3, three_waves};
  site.observations[site.device("p1-c1")].inventory["BMC"] = "0";
  CHECK(names_in(plan_under(site, {job("a", {2}, 2h), job("b", {3}, 1h)}), 0) == Texts{"p3"});
}

TEST_CASE("inventory order follows the fleet file after a canary that is drawn whatever the jobs") {
  const SampleSite site{small_profile, 8, three_waves + "order: inventory"};
  std::set<std::string> canaries;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const Plan plan = plan_under(site, {job("a", {1, 2, 3, 4, 5, 6, 7}, 1h)}, seed);
    canaries.insert(plan.pods[0].name);
    CHECK(std::ranges::is_sorted(plan.pods.begin() + 1, plan.pods.end(), {}, &PlannedPod::name));
  }
  CHECK(canaries.size() > 2);
}

TEST_CASE("a job that spans waves or exceeds a limit is named with its rounds") {
  const auto splits = [](const std::string& limits, const Job& running) {
    const SampleSite site = labelled_site(8, "waves: [{name: a, pods: 1}, {name: b, up_to: 100%}]\nlimits: " + limits);
    return splits_of(read_plan(write_plan(plan_under(site, {running})), "plan"));
  };
  const Job odd = job("odd", {1, 3, 5, 7}, 1h);
  CHECK(splits("{out_of_service: 4}", odd).empty());
  CHECK(splits("{out_of_service: 3}", odd) == Texts{"odd: 4 in 2"});
  CHECK(splits("{out_of_service: 25% of gpus}", odd) == Texts{"odd: 4 in 2"});
  CHECK(splits("{out_of_service: 4, per_label: {power: 1}}", odd) == Texts{"odd: 4 in 4"});
  CHECK(splits("{out_of_service: 8}", job("all", {1, 2, 3, 4, 5, 6, 7, 8}, 1h)) == Texts{"all: 8 in 2"});
}

TEST_CASE("a validation takes every usable pod in one wave and changes nothing") {
  SampleSite site = labelled_site(4, "exclude: {pod: p2}", {"one"});
  site.release = {};
  PlanRequest request = site.request();
  request.quarantined.pods = {PodId{3}};
  CHECK(devices_to_validate(request).size() == 12);
  Plan made = make_validation(request, site.observations);
  made.forecast.wave_starts = {0s};
  made.id = digest_of(made);
  const Plan plan = read_plan(write_plan(made), "plan");
  CHECK(plan.only_validates());
  CHECK(plan.release == "validation");
  CHECK(plan.waves.at(0).name == "validation");
  CHECK(names_in(plan, 0) == Texts{"p1", "p2", "p3"});
  CHECK(plan.changes.empty());
  CHECK(plan.pods[0].devices.at(0).serial == "serial of p1-c1");
}

TEST_CASE("the checker finds contradictions in trays left behind, split jobs and validations") {
  const SampleSite site{small_profile, 2, ""};
  Plan plan = site.plan();
  plan.pods[0].left_behind = {"elsewhere", plan.pods[0].devices[0].name};
  CHECK_THAT(find_flaws(plan).at(0), Contains("both takes part and is left behind"));
  CHECK_THAT(find_misfits(plan, site.fleet).at(0), Contains("elsewhere is not in pod"));
  plan.split_jobs = {{"a", 2, 3}};
  CHECK_THAT(find_flaws(plan).at(0), Contains("rounds of job a"));
  plan.purpose = Purpose::validation;
  CHECK_THAT(find_flaws(plan).at(0), Contains("only validates"));
}

TEST_CASE("jobs change who is in a wave, and never its size", "[long]") {
  rc::prop("for any jobs, even those that share pods", [] {
    const auto count = *rc::gen::inRange<std::size_t>(2, 20);
    const SampleSite site{small_profile, count, three_waves};
    PlanRequest request = site.request(*rc::gen::arbitrary<std::uint64_t>());
    const Plan idle = make_plan(request, site.observations);
    for (int left = *rc::gen::inRange(1, 8); left > 0; --left) {
      std::set<std::size_t> numbers;
      for (int more = *rc::gen::inRange(1, 6); more > 0; --more)
        numbers.insert(*rc::gen::inRange<std::size_t>(1, count + 1));
      request.workload.jobs.push_back(job("a", {numbers.begin(), numbers.end()}, 1h * *rc::gen::inRange(0, 3)));
    }
    Plan busy = make_plan(request, site.observations);
    busy.forecast.wave_starts.resize(busy.waves.size());
    RC_ASSERT(find_flaws(busy).empty());
    RC_ASSERT(std::ranges::equal(busy.pods, idle.pods, {}, &PlannedPod::wave, &PlannedPod::wave));
  });
}

}  // namespace
}  // namespace podwave::test
