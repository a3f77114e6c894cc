#include "cli/render/gate_rules_view.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::string format_power(Power power) {
  return power.watts < 1e6 ? fmt::format("{:g} kW", power.watts / 1e3) : fmt::format("{:g} MW", power.watts / 1e6);
}

std::string_view consequence(OnFail on_fail) {
  constexpr auto consequences = words("is only noted", "pauses", "rolls back");
  return consequences.at(static_cast<std::size_t>(on_fail));
}

template <class Rule>
std::string clearance(const Rule& rule, const std::string& what) {
  if (!rule.must_clear) return "";
  return fmt::format(" No wave after {} opens until {} is ruled out.",
                     rule.clear_from.empty() ? "the first" : rule.clear_from, what);
}

std::string describe_performance(const PerformanceRule& rule) {
  if (!rule.is_on) return "The performance gate is off.";
  return fmt::format("A loss of over {:g}% in performance, against {}, {}.{}", percent(rule.tolerated),
                     rule.against == PerformanceRule::Against::itself ? "each pod's own before" : "untouched pods",
                     consequence(rule.on_fail), clearance(rule, "such a loss"));
}

std::string describe_interruptions(const InterruptionRule& rule) {
  if (!rule.is_on) return "The interruptions gate is off.";
  std::string text = fmt::format("A higher rate of interruptions than on untouched pods {}.{}",
                                 consequence(rule.on_fail), clearance(rule, fmt::format("{:g}x", rule.rule_out)));
  if (rule.holdback.basis_points > 0) text += fmt::format(" The holdback is {:g}%.", percent(rule.holdback));
  if (rule.watch > Duration{}) text += fmt::format(" The watch lasts {}.", format_duration(rule.watch));
  return text;
}

template <class Rule>
json::object statistical_json(const Rule& rule, json::object settings) {
  settings["on"] = rule.is_on;
  settings["on_fail"] = name_of(rule.on_fail);
  settings["require_clear"] = rule.must_clear;
  settings["from"] = or_null(rule.clear_from);
  return settings;
}

json::object site_gate_json(const SiteGate& gate) {
  json::object written{{"name", gate.name}, {"every_s", whole_seconds(gate.every)}, {"on_fail", name_of(gate.on_fail)}};
  if (!gate.command.empty()) {
    written["command"] = texts_json(gate.command);
    return written;
  }
  written["query"] = gate.query;
  written["per"] = name_of(gate.per);
  if (gate.least) written["min"] = *gate.least;
  if (gate.most) written["max"] = *gate.most;
  return written;
}

}  // namespace

std::vector<std::string> describe_stress(const Policy& policy) {
  const StressRule& stress = policy.stress;
  const std::string pulses =
      stress.pulse > Duration{}
          ? fmt::format(", then pulses by {:g}% for {}", percent(stress.depth), format_duration(stress.pulse))
          : "";
  std::vector<std::string> rules{
      fmt::format("The stress test holds the GPUs' rating for {}{}.", format_duration(stress.sustained), pulses)};
  if (policy.ramp) {
    rules.push_back(fmt::format("Stress tests raise or drop the site's load by at most {} in any 60 s.",
                                format_power(*policy.ramp)));
  }
  if (policy.stress_power)
    rules.push_back(fmt::format("Stress tests draw at most {} in all.", format_power(*policy.stress_power)));
  for (const auto& [key, power] : policy.stress_power_per_label)
    rules.push_back(fmt::format("Stress tests draw at most {} for each {}.", format_power(power), key));
  return rules;
}

std::vector<std::string> describe_gates(const Plan& plan) {
  const Policy& policy = plan.policy;
  std::vector<std::string> gates;
  for (const Gate gate : {Gate::health, Gate::links, Gate::stress})
    gates.push_back(fmt::format("{} {}", name_of(gate), consequence(policy.on_fail(gate))));
  std::vector<std::string> rules{
      fmt::format("On failure: {}.", join(gates)),
      fmt::format(
          "A leak, a failed supply or a write-protected part before the update {}.",
          policy.on_before_fail == OnFail::rollback ? "leaves the pod as it is" : consequence(policy.on_before_fail)),
      describe_performance(policy.performance), describe_interruptions(policy.interruptions)};
  if (policy.performance.is_on || policy.interruptions.is_on) {
    rules.push_back(fmt::format("The statistical gates stop a good release with a chance of at most {:g}%.",
                                percent(policy.false_halts)));
  }
  for (const SiteGate& gate : policy.site_gates) {
    rules.push_back(fmt::format("The site's gate {} is asked every {} and must pass after each wave; a failure {}.",
                                gate.name, format_duration(gate.every), consequence(gate.on_fail)));
  }
  rules.push_back(fmt::format("The rollout halts if the release is blamed, or if more than {} failed.",
                              count_of(policy.failed_pods.of(plan.pods.size()), "pod")));
  rules.push_back(fmt::format("Blame halts {}, and {}.", plan.all_or_nothing ? "every platform" : "its own platform",
                              policy.rollback == RollbackScope::platform ? "takes all updated pods there back"
                                                                         : "takes back the pods that are half-way"));
  return rules;
}

json::object gates_json(const Policy& policy) {
  json::object gates;
  for (const Gate gate : {Gate::before, Gate::health, Gate::links})
    gates[name_of(gate)] = json::object{{"on_fail", name_of(policy.on_fail(gate))}};
  gates["stress"] = json::object{{"on_fail", name_of(policy.on_stress_fail)},
                                 {"sustained_s", whole_seconds(policy.stress.sustained)},
                                 {"pulse_s", whole_seconds(policy.stress.pulse)},
                                 {"depth_percent", percent(policy.stress.depth)},
                                 {"period_s", whole_seconds(policy.stress.period)}};
  gates["performance"] = statistical_json(
      policy.performance,
      {{"against", name_of(policy.performance.against)}, {"tolerate_percent", percent(policy.performance.tolerated)}});
  gates["interruptions"] =
      statistical_json(policy.interruptions, {{"holdback_percent", percent(policy.interruptions.holdback)},
                                              {"watch_s", whole_seconds(policy.interruptions.watch)},
                                              {"rule_out", policy.interruptions.rule_out}});
  json::array site;
  for (const SiteGate& gate : policy.site_gates) site.push_back(site_gate_json(gate));
  gates["site"] = std::move(site);
  gates["false_halts_percent"] = percent(policy.false_halts);
  gates["deadline_s"] = whole_seconds(policy.evidence_deadline);
  return gates;
}

}  // namespace podwave::cli
