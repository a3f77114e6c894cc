#include "orchestrator/gates/detection.hpp"

#include <algorithm>
#include <cmath>

#include "orchestrator/gates/failure_rate.hpp"
#include "orchestrator/gates/mean_loss.hpp"
#include "orchestrator/gates/statistical_rules.hpp"

namespace podwave {
namespace {

constexpr std::array tray_failure_rates{0.2, 0.05};
constexpr std::array losses_beyond_tolerance{0.03, 0.01};
constexpr std::array interruption_ratios{10.0, 5.0, 2.0};
constexpr int slices_of_a_wave = 20;

double hours_of(Duration time) {
  return to_seconds(time) / 3600;
}

/// A time in which the groups stay as they are.
struct Stretch {
  std::size_t wave = 0;
  double hours = 0;
  double updated_gpus = 0;
  double untouched_gpus = 0;
  std::size_t updated_pods = 0;
};

class Forecaster {
 public:
  Forecaster(const Plan& plan, const Fleet& fleet, const Profile& profile)
      : plan_(plan), policy_(plan.policy), fleet_(fleet), profile_(profile), chance_(false_halt_chance(plan, policy_)) {
    for (const PlannedPod& pod : plan.pods) {
      if (pod.platform == profile.name) pods_.push_back(&pod);
    }
  }

  [[nodiscard]] Detection run() const {
    Detection detection{.platform = profile_.name,
                        .has_holdback = plan_.waves[pods_.back()->wave].name == holdback_wave};
    for (const Gate gate : {Gate::before, Gate::versions, Gate::health, Gate::links, Gate::stress}) {
      if (std::ranges::count(profile_.steps, std::optional{gate}, &StepSpec::gate) > 0)
        detection.pod_gates.push_back(gate);
    }
    for (const double rate : tray_failure_rates) detection.tray_failures.push_back(catch_tray_failures(rate));
    if (policy_.performance.is_on) add_performance(detection);
    if (policy_.interruptions.is_on) add_interruptions(detection);
    return detection;
  }

 private:
  [[nodiscard]] Discovery after_pods(double size, std::optional<std::size_t> count) const {
    return count ? Discovery{size, pods_[*count - 1]->wave, *count} : Discovery{size, std::nullopt, pods_.size()};
  }

  [[nodiscard]] std::size_t pods_through(std::size_t wave) const {
    return static_cast<std::size_t>(std::ranges::count_if(pods_, [&](auto pod) { return pod->wave <= wave; }));
  }

  [[nodiscard]] bool has_to_clear(Gate gate, std::size_t wave) const {
    return must_clear_after(plan_, policy_, gate, wave) && pods_through(wave) > 0 && pods_through(wave) < pods_.size();
  }

  [[nodiscard]] Discovery catch_tray_failures(double rate) const {
    const int per_tray =
        std::ranges::max(profile_.roles, {}, [](const RoleSpec& role) { return role.gpus.count; }).gpus.count;
    std::size_t trays = 0;
    for (std::size_t count = 1; count <= pods_.size(); ++count) {
      trays += pods_[count - 1]->gpus / static_cast<std::size_t>(std::max(per_tray, 1));
      const auto failed = static_cast<std::size_t>(rate * static_cast<double>(trays));
      FailureRateTest test;
      test.add(trays - failed, failed);
      if (test.blames_release()) return after_pods(rate, count);
    }
    return after_pods(rate, std::nullopt);
  }

  void add_performance(Detection& detection) const {
    const bool is_paired = policy_.performance.against == PerformanceRule::Against::not_updated;
    const bool is_measured = is_paired ? has_query(fleet_, &Prometheus::performance) : measures_performance(profile_);
    const double tolerated = policy_.performance.tolerated.fraction();
    const auto pods_for = [&](double loss, std::size_t updated) -> std::optional<std::size_t> {
      if (!is_measured) return std::nullopt;
      const double margin = std::abs(log_loss_of(loss) - log_loss_of(tolerated));
      return pods_to_tell(margin, assumed_noise, chance_, is_paired ? std::min(updated, pods_.size() / 2) : updated);
    };
    for (const double excess : losses_beyond_tolerance) {
      if (is_measured)
        detection.losses.push_back(after_pods(tolerated + excess, pods_for(tolerated + excess, pods_.size())));
    }
    for (std::size_t wave = 0; wave < plan_.waves.size(); ++wave) {
      if (has_to_clear(Gate::performance, wave) && !pods_for(0, pods_through(wave)))
        return detection.unmet.push_back({Gate::performance, wave});
    }
  }

  /// A wave drains its pods at an even pace, and each returns one pod time later.
  [[nodiscard]] std::vector<Stretch> timeline() const {
    const Forecast& forecast = plan_.forecast;
    std::vector<Stretch> stretches;
    Stretch done;
    for (const PlannedPod* pod : pods_) done.untouched_gpus += static_cast<double>(pod->gpus);
    for (std::size_t wave = 0; wave < forecast.wave_starts.size(); ++wave) {
      double gpus = 0;
      double site_gpus = 0;
      for (const PlannedPod& pod : plan_.pods) {
        if (pod.wave <= wave) site_gpus += static_cast<double>(pod.gpus);
        if (pod.wave == wave && pod.platform == profile_.name) gpus += static_cast<double>(pod.gpus);
      }
      const Duration end = wave + 1 < forecast.wave_starts.size() ? forecast.wave_starts[wave + 1] : forecast.duration;
      const double length = hours_of(end - forecast.wave_starts[wave]);
      const double busy_bake = busy_hours_after(plan_, policy_, wave) / std::max(site_gpus, 1.0);
      const double bake = std::min(std::max(hours_of(plan_.waves[wave].bake), busy_bake), length);
      const double work = length - bake;
      const double pod_time = std::min(hours_of(forecast.pod_time_p50), work);
      const auto share_by = [&](double hours) { return std::clamp(hours / std::max(work - pod_time, 1e-6), 0.0, 1.0); };
      const auto pods = static_cast<double>(pods_through(wave) - done.updated_pods);
      for (int slice = 0; slice < slices_of_a_wave; ++slice) {
        const double middle = work * (slice + 0.5) / slices_of_a_wave;
        const double returned = share_by(middle - pod_time);
        stretches.push_back({wave, work / slices_of_a_wave, done.updated_gpus + returned * gpus,
                             done.untouched_gpus - share_by(middle) * gpus,
                             done.updated_pods + static_cast<std::size_t>(returned * pods)});
      }
      done = {wave, bake, done.updated_gpus + gpus, done.untouched_gpus - gpus, pods_through(wave)};
      stretches.push_back(done);
    }
    return stretches;
  }

  void add(RateRatioTest& test, double ratio, const Stretch& stretch, double hours) const {
    const double mtbis = hours / policy_.interruptions.usual_gpu_hours;
    add_expected(test, ratio, stretch.updated_gpus * mtbis, stretch.untouched_gpus * mtbis);
  }

  void add_interruptions(Detection& detection) const {
    const std::vector<Stretch> stretches = timeline();
    for (const double ratio : interruption_ratios) {
      RateRatioTest test;
      Discovery& caught = detection.interruptions.emplace_back(after_pods(ratio, std::nullopt));
      for (const Stretch& stretch : stretches) {
        add(test, ratio, stretch, stretch.hours);
        if (!caught.wave && test.shows_harm(chance_)) caught = {ratio, stretch.wave, stretch.updated_pods};
      }
    }
    RateRatioTest good;
    bool is_met = true;
    for (std::size_t index = 0; index < stretches.size(); ++index) {
      const Stretch& stretch = stretches[index];
      add(good, 1, stretch, stretch.hours);
      const bool ends_wave = index + 1 == stretches.size() || stretches[index + 1].wave != stretch.wave;
      if (!is_met || !ends_wave || !has_to_clear(Gate::interruptions, stretch.wave)) continue;
      RateRatioTest patient = good;
      add(patient, 1, stretch, hours_of(policy_.evidence_deadline));
      is_met = patient.rules_out(policy_.interruptions.rule_out);
      if (!is_met) detection.unmet.push_back({Gate::interruptions, stretch.wave});
    }
    detection.ruled_out = good.ruled_out();
  }

  const Plan& plan_;
  const Policy& policy_;
  const Fleet& fleet_;
  const Profile& profile_;
  double chance_;
  std::vector<const PlannedPod*> pods_;
};

}  // namespace

std::optional<std::size_t> pods_to_tell(double margin, double deviation, double miss_chance, std::size_t most) {
  for (std::size_t count = 1; count <= most; ++count) {
    const double seen = deviation * std::sqrt(1 - 1 / static_cast<double>(count));
    const auto radius = MeanLossTest::radius(count, seen, miss_chance);
    if (radius && *radius < margin) return count;
  }
  return std::nullopt;
}

void add_expected(RateRatioTest& test, double ratio, double updated_mtbis, double untouched_mtbis) {
  if (updated_mtbis <= 0 || untouched_mtbis <= 0) return;
  test.add(ratio * updated_mtbis, untouched_mtbis, updated_mtbis / (updated_mtbis + untouched_mtbis));
}

std::vector<Detection> forecast_detection(const Plan& plan, const Fleet& fleet) {
  std::vector<Detection> detections;
  for (const auto& [platform, profile] : plan.profiles) {
    if (plan.is_update() && std::ranges::count(plan.pods, platform, &PlannedPod::platform) > 0)
      detections.push_back(Forecaster{plan, fleet, *profile}.run());
  }
  return detections;
}

}  // namespace podwave
