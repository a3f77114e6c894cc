#include "orchestrator/gates/judge.hpp"

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

Verdict judge_versions(const Observation& seen, const Standard& standard) {
  Findings findings;
  if (seen.state != Observation::State::read) findings.doubt(seen.error);
  std::vector<std::string> confirmed;
  for (const Target* target : standard.targets) {
    if (target->is_met_by(seen.inventory)) {
      confirmed.push_back(fmt::format("{} runs {}", target->component, join(target->running_versions(seen.inventory))));
    } else if (seen.state == Observation::State::read || target->can_judge(seen.inventory)) {
      findings.fail("wrong version of " + target->component, join(target->misses(seen.inventory)));
    }
  }
  findings.show({"components_confirmed", static_cast<double>(confirmed.size()), standard.targets.size()});
  return std::move(findings).verdict(confirmed.empty() ? "nothing was changed" : join(confirmed, "; "));
}

template <class Expected>
Verdict judge_as(const Measurement& measurement, const Standard& standard,
                 Verdict (*judge_it)(const Expected&, const Standard&)) {
  const auto* expected = std::get_if<Expected>(&measurement);
  if (expected == nullptr) return {Verdict::Kind::undecided, {}, "nothing was measured"};
  return judge_it(*expected, standard);
}

}  // namespace

Verdict judge(Gate gate, const Measurement& measurement, const Standard& standard) {
  switch (gate) {
    case Gate::before:
      if (const auto* hazards = std::get_if<HazardMeasurement>(&measurement)) return judge_hazards(*hazards, standard);
      [[fallthrough]];
    case Gate::health:
      return judge_as(measurement, standard, judge_health);
    case Gate::versions:
      return judge_as(measurement, standard, judge_versions);
    case Gate::links:
      if (const auto* test = std::get_if<BandwidthMeasurement>(&measurement)) return judge_bandwidth(*test, standard);
      return judge_as(measurement, standard, judge_links);
    case Gate::stress:
      return judge_as(measurement, standard, judge_stress);
    case Gate::performance:
      return judge_as(measurement, standard, judge_baseline);
    case Gate::interruptions:
    case Gate::site:
      break;
  }
  return {Verdict::Kind::undecided, {}, "this gate judges a rollout, not a visit"};
}

}  // namespace podwave
