#include "orchestrator/forecast.hpp"

#include <algorithm>
#include <array>

#include "orchestrator/controller.hpp"
#include "orchestrator/summary.hpp"

namespace podwave {
namespace {

/// One hung boot weighs much in a small plan, so that is run several times.
constexpr std::size_t most_runs = 7;
constexpr std::size_t pods_in_all_runs = 1000;

/// Asks for one rollout, and keeps only what the forecast is made of.
class Tally : public Store {
 public:
  Tally(const Fleet& fleet, const Plan& plan, const Quarantined& quarantined) {
    for (const PodId pod : quarantined.pods) state_.quarantines.push_back({pod});
    for (const DeviceId device : quarantined.devices) state_.quarantines.push_back({fleet[device].pod, device});
    for (const PlannedPod& pod : plan.pods) {
      for (const RolloutId earlier : pod.baseline) state_.baselines.push_back({*fleet.find_pod(pod.name), {}, earlier});
    }
    const std::shared_ptr<const Plan> borrowed{std::shared_ptr<void>{}, &plan};
    requests_.push_back(
        {.rollout = RolloutId{},
         .wish = StartRollout{plan.release, borrowed, {.approvals_given = true, .evidence_given = true}}});
    rollout.pods.resize(plan.pods.size());
  }

  SiteState load() override { return std::move(state_); }
  std::vector<Request> open_requests() override { return std::exchange(requests_, {}); }

  void commit(const Decision& decision) override {
    for (const StateChange& change : decision.changes) {
      if (const auto* pod = std::get_if<PodRecord>(&change)) rollout.pods[pod->position] = *pod;
      if (const auto* record = std::get_if<RolloutRecord>(&change)) {
        rollout.record = *record;
        wave_starts.resize(record->wave + 1, record->wave_opened - record->started);
      }
    }
  }

  RolloutSnapshot rollout;
  std::vector<Duration> wave_starts;

 private:
  SiteState state_;
  std::vector<Request> requests_;
};

Forecast run_once(const Fleet& fleet, const Plan& plan, const Quarantined& quarantined, ForecastExecutor model) {
  Tally tally{fleet, plan, quarantined};
  for (Controller controller{fleet, tally, model, model}; controller.turn();) {
  }
  const RolloutRecord& record = tally.rollout.record;
  if (record.state != RolloutState::completed) {
    throw InputError{"this plan could never finish. In the forecast, " +
                     (record.halts.empty() ? record.pause_reason : record.halts.front().reason)};
  }
  const Summary summary = summarise(tally.rollout, model.now());
  return {*record.ended - record.started, summary.pod_time.p50.value_or(Duration{}),
          summary.pod_time.p90.value_or(Duration{}), summary.gpu_time_out, tally.wave_starts};
}

}  // namespace

Forecast forecast(const Fleet& fleet, const Plan& plan, const Quarantined& quarantined, const Assumptions& assumed) {
  if (plan.pods.empty()) return {};
  const auto runs = static_cast<int>(std::clamp<std::size_t>(pods_in_all_runs / plan.pods.size(), 1, most_runs));
  Random seeds{plan.seed, "forecast"};
  Forecast mean{.wave_starts = std::vector<Duration>(plan.waves.size())};
  constexpr std::array times{&Forecast::duration, &Forecast::pod_time_p50, &Forecast::pod_time_p90,
                             &Forecast::gpu_time_out};
  for (int run = 0; run < runs; ++run) {
    const Forecast one = run_once(fleet, plan, quarantined, {assumed, seeds.next(), plan.created});
    for (const auto time : times) mean.*time += one.*time;
    for (std::size_t wave = 0; wave < plan.waves.size(); ++wave) mean.wave_starts[wave] += one.wave_starts.at(wave);
  }
  for (const auto time : times) mean.*time /= runs;
  for (Duration& start : mean.wave_starts) start /= runs;
  return mean;
}

}  // namespace podwave
