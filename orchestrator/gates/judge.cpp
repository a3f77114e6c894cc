#include "orchestrator/gates/judge.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/gates/judges.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

void check_entries(const Target& target, const Observation& seen, const Marks& earlier, Findings& findings) {
  for (const Expectation& expected : target.expect) {
    const auto before = earlier.find(entries_mark(expected.pattern));
    const std::size_t now = entries_matching(expected.pattern, seen.inventory).size();
    if (before == earlier.end() || static_cast<double>(now) >= before->second) continue;
    findings.fail("missing parts of " + target.component,
                  fmt::format("{} lists {} of its {} parts", expected.pattern, now, before->second));
  }
}

Verdict judge_versions(const Observation& seen, const Standard& standard) {
  Findings findings;
  if (seen.state != Observation::State::read) findings.doubt(seen.error);
  std::vector<std::string> confirmed;
  for (const Target* target : standard.targets) {
    const auto is_right_variant = [&](const Target* other) {
      return other->component == target->component && other->applies_to(seen);
    };
    if (standard.has_every_variant && !target->applies_to(seen) &&
        (lacks_cards(target->expect.front().pattern, target->component, seen) ||
         std::ranges::any_of(standard.targets, is_right_variant)))
      continue;
    if (target->is_met_by(seen.inventory)) {
      if (seen.state == Observation::State::read) check_entries(*target, seen, standard.earlier, findings);
      confirmed.push_back(fmt::format("{} runs {}", target->component, join(target->running_versions(seen.inventory))));
    } else if (seen.state == Observation::State::read || target->can_judge(seen.inventory)) {
      findings.fail("wrong version of " + target->component, join(target->misses(seen.inventory)));
    }
  }
  findings.show({"components_confirmed", static_cast<double>(confirmed.size()), standard.targets.size()});
  return std::move(findings).verdict(confirmed.empty() ? "nothing was changed" : join(confirmed, "; "));
}

Verdict judge_checks(const CheckMeasurement& checks) {
  Findings findings;
  findings.check_tests(checks.tests);
  if (checks.tests.empty()) findings.doubt("nothing was checked");
  return std::move(findings).verdict(count_of(checks.tests.size(), "check") + " passed");
}

Verdict judge_configuration(const Traits& values, const Traits& noted) {
  Findings findings;
  std::vector<std::string> told;
  for (const auto& [name, value] : values) {
    const auto before = noted.find(name);
    told.push_back(fmt::format("{} is {}{}", name, value, before == noted.end() ? ", with no earlier reading" : ""));
    if (before != noted.end() && before->second != value)
      findings.fail("a change of " + name, fmt::format("{} is {}, and was {}", name, value, before->second));
  }
  return std::move(findings).verdict(told.empty() ? "there is nothing to compare" : join(told, "; "));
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
  if (gate == Gate::before || gate == Gate::health || gate == Gate::links) {
    if (const auto* checks = std::get_if<CheckMeasurement>(&measurement)) return judge_checks(*checks);
    if (const auto* configuration = std::get_if<ConfigurationMeasurement>(&measurement))
      return judge_configuration(configuration->values, standard.configuration);
  }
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
