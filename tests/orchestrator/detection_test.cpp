#include "orchestrator/gates/detection.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

/// 1,400 pods of 72 GPUs in waves that are out for 2 hours, with 5% held back and watched for a day.
Plan tabled_rollout(Duration bake) {
  Plan plan;
  plan.policy.performance.is_on = false;
  plan.profiles["rack"] = std::make_shared<const Profile>(Profile{.name = "rack", .roles = {{.gpus = {.count = 4}}}});
  plan.forecast.pod_time_p50 = 2h;
  for (const std::size_t size : {2U, 12U, 56U, 210U, 350U, 350U, 350U, 70U}) {
    const std::size_t wave = plan.waves.size();
    plan.pods.insert(plan.pods.end(), size, {.platform = "rack", .wave = wave, .gpus = 72});
    plan.waves.push_back(wave == 7 ? Wave{std::string{holdback_wave}} : Wave{fmt::format("w{}", wave), bake});
    if (wave == 6) plan.waves.back().bake += 24h;
    plan.forecast.wave_starts.push_back(plan.forecast.duration);
    plan.forecast.duration += 2h + plan.waves.back().bake;
  }
  return plan;
}

std::optional<std::size_t> wave_for(const std::vector<Discovery>& catches, double size) {
  for (const Discovery& caught : catches) {
    if (caught.size == Approx(size)) return caught.wave;
  }
  throw std::logic_error{"that size is not forecast"};
}

TEST_CASE("the forecast of detection names the waves in which simulated rollouts are caught, or the next") {
  // Waves end at 0.1, 1, 5, 20, 45, 70 and 95% of the fleet.
  const auto [bake_hours, ratio, simulated] = GENERATE(table<int, double, std::size_t>(
      {{0, 5, 5}, {0, 10, 4}, {4, 5, 3}, {4, 10, 2}, {24, 2, 3}, {24, 5, 2}, {24, 10, 1}}));
  CAPTURE(bake_hours, ratio);
  const Detection detection = forecast_detection(tabled_rollout(1h * bake_hours), {}).at(0);
  CHECK(wave_for(detection.interruptions, ratio) >= simulated);
  CHECK(wave_for(detection.interruptions, ratio) <= simulated + 1);
}

TEST_CASE("a rollout done in hours is forecast to miss twice the interruptions, and to catch failing trays early") {
  const Detection detection = forecast_detection(tabled_rollout(0h), {}).at(0);
  CHECK_FALSE(wave_for(detection.interruptions, 2));
  CHECK(detection.ruled_out > 1.5);
  CHECK(wave_for(detection.tray_failures, 0.2) == 0U);
  CHECK(wave_for(detection.tray_failures, 0.05) == 1U);
}

TEST_CASE("require: clear is forecast to be unmet where the evidence cannot come in time") {
  const auto unmet = [](std::string_view gates) {
    SampleSite site{small_profile, 40,
                    fmt::format("waves: [{{name: canary, pods: 1}}, {{name: half, up_to: 50%}}, {{name: rest, up_to: "
                                "100%}}]\nlimits: {{out_of_service: 100%}}\ngates: {{{}}}\n",
                                gates)};
    site.fleet.prometheus = Prometheus{.interruptions = "faults", .performance = "work"};
    return forecast_detection(site.plan(), site.fleet).at(0).unmet.size();
  };
  CHECK(unmet("performance: {against: not-updated, require: clear}") == 1);
  CHECK(unmet("performance: {against: not-updated, require: clear, from: half}") == 0);
  CHECK(unmet("performance: {require: clear, from: half}") == 1);
  CHECK(unmet("interruptions: {require: clear, from: half}") == 1);
  CHECK(unmet("interruptions: {require: clear, from: half}, deadline: 60d") == 0);
}

}  // namespace
}  // namespace podwave::test
