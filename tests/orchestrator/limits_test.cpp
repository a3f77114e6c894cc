#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck/catch.h>

#include "plans/base/random.hpp"
#include "tests/orchestrator/world.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Texts = std::vector<std::string>;

const std::string one_wave = "waves: [{name: all, up_to: 100%}]\n";

/// Counted from the fleet and the devices, without the engine's or the planner's help.
std::size_t count_with(const Fleet& fleet, const std::optional<Label>& label,
                       const std::function<bool(PodId)>& wanted) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < fleet.pods().size(); ++index) {
    const bool has_label = !label || std::ranges::count(fleet.pods()[index].labels, *label) > 0;
    if (has_label && wanted(PodId{index})) ++count;
  }
  return count;
}

TEST_CASE("a share of GPUs counts large pods for more than small ones") {
  SampleSite site{small_profile, 6, one_wave + "limits: {out_of_service: 50% of gpus}"};
  site.add_pods(helios_profile, 2);
  World world{site};
  std::size_t most_gpus = 0;
  world.devices.watch = [&] { most_gpus = std::max(most_gpus, world.devices.drained.size() * 4); };
  CHECK(states_of(world.apply(site.plan())) == Texts(8, "updated"));
  CHECK(most_gpus > 72);
  CHECK(most_gpus <= 108);
}

TEST_CASE("uploads keep to the site's bandwidth and to each building's") {
  SampleSite site{"gb300-nvl72", 0,
                  one_wave + "limits: {out_of_service: 4, upload: 160Mbit/s, upload_per_label: {building: 96Mbit/s}}"};
  site.keep_only({"compute.bmc"});
  site.add_pods("gb300-nvl72", 2, {{"building", "b1"}});
  site.add_pods("gb300-nvl72", 2, {{"building", "b2"}});
  World world{site};
  CHECK(states_of(world.apply(site.plan())) == Texts(4, "updated"));
  const auto most_at_once = [&](const Texts& pods) {
    std::vector<Instant> starts;
    for (const auto& entry : world.devices.log) {
      if (!entry.what.empty() && std::ranges::count(pods, entry.subject.substr(0, 2)) > 0) starts.push_back(entry.at);
    }
    std::ptrdiff_t most = 0;
    for (const Instant at : starts)
      most = std::max(most,
                      std::ranges::count_if(starts, [&](Instant start) { return start <= at && at < start + 1min; }));
    return most;
  };
  CHECK(most_at_once({"p1", "p2", "p3", "p4"}) == 10);
  CHECK(most_at_once({"p1", "p2"}) == 6);
  CHECK(most_at_once({"p3", "p4"}) == 6);
}

TEST_CASE("a pod starts only if its forecast fits the window, and plan refuses a window that none fits", "[long]") {
  const auto nightly = [](std::string_view to) {
    return fmt::format("{}windows: [{{days: [mon-sun], from: '22:00', to: '{}', zone: Asia/Tokyo}}]", one_wave, to);
  };
  const SampleSite site{small_profile, 5, nightly("22:50")};
  const RolloutSnapshot rollout = World{site}.apply(site.plan());
  std::set<Instant> nights;
  for (const PodRecord& pod : rollout.pods) {
    const auto day = std::chrono::floor<std::chrono::days>(*pod.drained);
    CHECK(*pod.drained - day >= 13h);
    CHECK(*pod.returned - day <= 13h + 50min);
    nights.insert(day);
  }
  CHECK(nights.size() == 3);
  CHECK_THROWS_WITH((SampleSite{small_profile, 5, nightly("22:15")}.plan()),
                    Contains("could never finish") && Contains("maintenance window"));
}

TEST_CASE("only an urgent rollout crosses a freeze, and that is on the record") {
  const bool is_urgent = GENERATE(false, true);
  const SampleSite site{small_profile, 1, "freezes: [{name: launch, from: 1970-01-01, to: 1970-01-02, zone: UTC}]"};
  World world{site};
  const RolloutId id = world.submit(site.plan(), {.urgent = is_urgent});
  world.finish();
  CHECK((world.devices.log.front().at >= Instant{48h}) != is_urgent);
  CHECK(world.rollout(id).pods[0].state == PodState::updated);
  const auto history = world.open().journal().headlines(id);
  CHECK(std::ranges::any_of(history, [](const auto& entry) {
          return entry.text.starts_with("is taken in spite of the freeze launch");
        }) == is_urgent);
}

/// A random fleet with overlapping labels, limits on them, broken pods, and jobs that come and go.
class RandomSite {
 public:
  explicit RandomSite(std::uint64_t seed) : random_(seed), site_{small_profile, 0, policy()} {
    const std::size_t pods = 2 + below(14);
    for (std::size_t index = 0; index < pods; ++index) {
      std::vector<Label> labels{{"power", std::to_string(below(3))}, {"cooling", std::to_string(below(4))}};
      if (random_.chance(0.3)) labels.push_back({"power", "spare"});
      site_.add_pods(small_profile, 1, labels);
    }
  }

  void check() {
    World world{site_, 0.1};
    WatchedFleet& devices = world.devices;
    std::vector<RolloutId> ids{submit(world, {"compute.bmc", "switch.os"})};
    if (random_.chance(0.5)) ids.push_back(submit(world, {"compute.driver"}));
    // Behind the planner's back, so that a limit may be spent for good.
    std::set<PodId> broken;
    if (random_.chance(0.4)) broken.insert(PodId{below(site_.fleet.pods().size())});
    for (const PodId pod : broken) devices.workload.held_by_others.push_back(site_.fleet[pod].devices.front());
    const bool has_jobs = random_.chance(0.6);
    devices.watch = [&] {
      check_limits([&](PodId pod) { return devices.down.contains(pod) || broken.contains(pod); }, broken);
      if (has_jobs) start_job(devices);
    };

    world.run_for(1min);
    for (int round = 0;
         round < 200 &&
         !std::ranges::all_of(ids, [&](RolloutId id) { return world.rollout(id).record.ended.has_value(); });
         ++round) {
      world.run_for(std::chrono::minutes{20 + below(100)});
      if (random_.chance(0.2)) world.restart();
      for (const RolloutId id : ids) check_reasons(world, id);
    }
    for (const RolloutId id : ids) {
      const RolloutSnapshot rollout = world.rollout(id);
      RC_ASSERT(rollout.record.ended.has_value());
      const bool is_blocked =
          !broken.empty() && !rollout.record.halts.empty() && rollout.record.halts.front().gate == "limits";
      RC_ASSERT(is_blocked || states_of(rollout) == Texts(rollout.pods.size(), "updated"));
    }
    RC_ASSERT(devices.jobs_hurt == 0U);
    RC_ASSERT(devices.drained.empty());
  }

 private:
  std::size_t below(std::size_t bound) { return random_.next() % bound; }

  std::string policy() {
    slots_ = 1 + below(5);
    percent_ = {{"power", 10 + below(80)}, {"cooling", 10 + below(80)}};
    const std::string_view order = random_.chance(0.8) ? "jobs" : "inventory";
    return fmt::format(
        "waves: [{{name: a, pods: 1, bake: 10m}}, {{name: b, up_to: 40%, bake: 20m}}, {{name: c, up_to: 100%}}]\n"
        "limits: {{out_of_service: {}, per_label: {{power: {}%, cooling: {}%}}}}\norder: {}",
        slots_, percent_["power"], percent_["cooling"], order);
  }

  RolloutId submit(World& world, const Texts& components) {
    const Release whole = site_.release;
    site_.keep_only(components);
    const Plan plan = site_.plan(site_.request(random_.next()));
    site_.release = whole;
    return world.submit(plan, {.urgent = random_.chance(0.3)});
  }

  void start_job(WatchedFleet& devices) {
    if (!random_.chance(0.05)) return;
    Job job{std::to_string(++jobs_), {}, devices.now() + std::chrono::minutes{10 + below(240)}};
    for (std::size_t index = 0; index < site_.fleet.pods().size(); ++index) {
      const PodId pod{index};
      const auto has_it = [&](const Job& other) { return std::ranges::count(other.pods, pod) > 0; };
      const bool is_free = !devices.down.contains(pod) && std::ranges::none_of(devices.workload.jobs, has_it);
      if (is_free && random_.chance(0.4)) job.pods.push_back(pod);
    }
    if (!job.pods.empty()) devices.workload.jobs.push_back(job);
  }

  void check_limits(const std::function<bool(PodId)>& is_down, const std::set<PodId>& broken) const {
    RC_ASSERT(count_with(site_.fleet, std::nullopt, is_down) <= std::max(slots_, broken.size()));
    for (const Pod& pod : site_.fleet.pods()) {
      for (const Label& label : pod.labels) {
        const std::size_t all = count_with(site_.fleet, label, [](PodId) { return true; });
        RC_ASSERT(count_with(site_.fleet, label, is_down) <=
                  std::max<std::size_t>(all * percent_.at(label.key) / 100, 1));
      }
    }
  }

  void check_reasons(const World& world, RolloutId id) const {
    db::Database database = world.open();
    const Engine engine{site_.fleet, database.load()};
    const RolloutSnapshot rollout = database.rollout(id).value();
    for (const PodRecord& pod : rollout.pods) {
      const PodId pod_id = site_.pod(rollout.record.plan->pods[pod.position].name);
      RC_ASSERT(is_final(pod.state) || !engine.holds(id, pod_id, world.devices.now()).empty());
    }
  }

  Random random_;
  std::size_t slots_ = 0;
  std::map<std::string, std::size_t> percent_;
  std::size_t jobs_ = 0;
  SampleSite site_;
};

TEST_CASE("on random fleets, labels, limits and jobs, no limit is broken and no rollout stalls without a reason",
          "[long]") {
  rc::prop("every rollout ends, updated or halted by a limit that others have spent",
           [] { RandomSite{*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()))}.check(); });
}

}  // namespace
}  // namespace podwave::test
