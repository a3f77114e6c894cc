#include "tests/bench/trial.hpp"

#include <algorithm>

#include "orchestrator/controller.hpp"
#include "tests/bench/interrupted_fleet.hpp"

namespace podwave::bench {
namespace {

constexpr Instant start{std::chrono::sys_days{std::chrono::January / 1 / 2026}};

class MemoryStore : public Store {
 public:
  explicit MemoryStore(Plan plan) : pods(plan.pods.size()) {
    const StartRollout wish{"trial", std::make_shared<const Plan>(std::move(plan)), {.approvals_given = true}};
    requests_.push_back({.rollout = RolloutId{}, .wish = wish});
  }

  SiteState load() override { return {}; }
  std::vector<Request> open_requests() override { return std::exchange(requests_, {}); }
  void commit(const Decision& decision) override {
    for (const StateChange& change : decision.changes) {
      if (const auto* pod = std::get_if<PodRecord>(&change)) pods[pod->position] = *pod;
      if (const auto* changed = std::get_if<RolloutRecord>(&change)) record = *changed;
    }
  }

  RolloutRecord record;
  std::vector<PodRecord> pods;

 private:
  std::vector<Request> requests_;
};

/// A halted platform has come to its end, and the canaries of any other have given their answer.
bool is_decided(const MemoryStore& store) {
  const RolloutRecord& record = store.record;
  if (record.halts.empty() || (record.wave == 0 && !record.bake_ends)) return false;
  return std::ranges::all_of(store.pods, [&](const PodRecord& pod) {
    const std::string& halted = record.halts.front().platform;
    return is_final(pod.state) || (!halted.empty() && halted != record.plan->pods[pod.position].platform);
  });
}

Result roll_out(const Fleet& fleet, Plan plan, Executor& executor, const Clock& clock) {
  MemoryStore store{std::move(plan)};
  for (Controller controller{fleet, store, executor, clock}; controller.turn() && !is_decided(store);) {
  }
  const RolloutRecord& record = store.record;
  Result result{.stop = record.halts.empty() ? record.paused_by_gate : record.halts.front()};
  if (!result.stop) result.pause = record.pause_reason;
  std::set<std::string> stopped;
  for (const PodRecord& pod : store.pods) {
    const PlannedPod& planned = record.plan->pods[pod.position];
    if (pod.state == PodState::not_started) stopped.insert(planned.platform);
    if (pod.state == PodState::quarantined) ++result.pods_quarantined;
    const bool counts = !result.stop || result.stop->platform.empty() || result.stop->platform == planned.platform;
    if (pod.touched && counts) result.share_reached += static_cast<double>(planned.gpus);
  }
  result.platforms_stopped = stopped.size();
  result.share_reached /= static_cast<double>(record.plan->gpus());
  return result;
}

}  // namespace

Trials::Trials(Policy policy)
    : release_(site_.release("releases/new.yaml", NamedFiles::must_exist)), policy_(std::move(policy)) {
  const auto twin = cli::make_twin(request(site_.fleet(), 1), {}, {}, start);
  twin_fleet_ = twin->fleet();
  observations_ = cli::scan(*twin, site_.profiles(), devices_to_read(request(twin_fleet_, 1)));
}

PlanRequest Trials::request(const Fleet& fleet, std::uint64_t seed) const {
  return {fleet, site_.profiles(), release_, policy_, select_pods(fleet, {}), {}, seed};
}

Result Trials::on_emulator(std::optional<emulator::BadRelease> kind, std::uint64_t seed) {
  const auto twin = cli::make_twin(request(site_.fleet(), seed), {}, {emulator::Faults::standard, kind, seed}, start);
  Result result =
      roll_out(twin->fleet(), make_plan(request(twin->fleet(), seed), observations_), twin->adapters(), *twin);
  result.violations = twin->racks().violations().size();
  return result;
}

Result Trials::on_model(double interruption_ratio, emulator::Faults faults, std::uint64_t seed) {
  InterruptedFleet racks{twin_fleet_, observations_, interruption_ratio, faults, seed, start};
  Result result = roll_out(twin_fleet_, make_plan(request(twin_fleet_, seed), observations_), racks, racks);
  result.violations = policy_.ramp && racks.steepest_minute() > policy_.ramp->watts ? 1 : 0;
  return result;
}

}  // namespace podwave::bench
