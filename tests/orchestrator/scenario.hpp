#pragma once

#include <catch2/catch.hpp>

#include "plans/base/text.hpp"
#include "tests/orchestrator/world.hpp"

namespace podwave::test {

using Texts = std::vector<std::string>;
using Versions = std::set<std::string>;

constexpr std::string_view tolerant = R"(
waves: [{name: canary, pods: 1, per: platform, bake: 30m}, {name: rest, up_to: 100%}]
limits: {out_of_service: 3, failed_pods: 1}
pod: {min_healthy_gpus: 88%}
)";

inline const Failure hangs{Failure::Kind::passing, "it hangs"};
inline const Success one_gpu_short{.measurement =
                                       HealthMeasurement{std::vector(3, GpuState{0, 0, false, false, false, true})}};

/// A rollout of NVL72 racks, with faults on the devices and steps that match patterns.
struct Scenario {
  explicit Scenario(std::size_t pods, std::string_view more_policy = {})
      : site{"gb300-nvl72", pods, std::string{tolerant}.append(more_policy)}, plan{site.plan()} {
    world.devices.fault = [this](const Action& action) -> std::optional<Reply> {
      for (Rule& rule : rules) {
        if (!matches_pattern(rule.subject, world.devices.subject_of(action)) || action.step->name != rule.step)
          continue;
        const bool is_on_release =
            action.device && world.devices.versions(site.fleet[*action.device].name).contains("2");
        if ((!rule.only_on_release || is_on_release) && rule.times-- > 0) return rule.answer;
      }
      return std::nullopt;
    };
  }

  struct Rule {
    std::string subject;
    std::string step;
    Reply answer;
    int times = 1000;
    bool only_on_release = false;
  };

  [[nodiscard]] std::string pod(std::size_t position) const { return plan.pods[position].name; }
  [[nodiscard]] Texts drained() const {
    Texts names;
    for (const DeviceId device : world.devices.drained) names.push_back(site.fleet[device].name);
    return names;
  }
  RolloutSnapshot apply() {
    RolloutSnapshot rollout = world.apply(plan);
    CHECK(world.devices.jobs_hurt == 0);
    return rollout;
  }

  SampleSite site;
  Plan plan;
  World world{site};
  std::vector<Rule> rules;
};

}  // namespace podwave::test
