#include "plans/loader/policy_gates.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

using namespace std::chrono_literals;

constexpr Share shallowest_pulse{3000};
constexpr Share deepest_pulse{4000};
constexpr Duration shortest_period = 2s;
constexpr int fewest_periods = 3;
constexpr Share half{5000};

void read_on_fail(const Fields& gate, OnFail& on_fail) {
  on_fail = gate["on_fail"].choice<OnFail>().value_or(on_fail);
}

std::optional<Share> read_share_up_to_half(const Value& value) {
  const auto share = value.share();
  if (!share || share->basis_points <= half.basis_points) return share;
  value.error(fmt::format("`{}` takes a share of at most 50%, not `{}`", value.key(), value.written()));
  return std::nullopt;
}

void read_pulses(const Fields& fields, StressRule& rule) {
  rule.pulse = fields["pulse"].duration().value_or(rule.pulse);
  if (rule.pulse == Duration{}) {
    for (const std::string_view key : words("depth", "period")) {
      fields[key].refuse(fmt::format("`pulse: 0s` means no pulses, so `{}` would do nothing; remove it", key));
    }
    return;
  }
  rule.depth = fields["depth"].share().value_or(rule.depth);
  if (rule.depth.basis_points < shallowest_pulse.basis_points || rule.depth.basis_points > deepest_pulse.basis_points) {
    fields["depth"].error(fmt::format("`depth` takes a share from 30% to 40%, not `{}`", fields["depth"].written()));
  }
  rule.period = fields["period"].duration().value_or(rule.period);
  if (rule.period < shortest_period) {
    fields["period"].error(fmt::format("`period` must be at least {}", format_duration(shortest_period)));
  } else if (rule.pulse < fewest_periods * rule.period) {
    (fields["pulse"] ? fields["pulse"] : fields["period"])
        .error(fmt::format("`pulse` ({}) must hold at least {} of `period` ({}); write `pulse: 0s` for no pulses",
                           format_duration(rule.pulse), fewest_periods, format_duration(rule.period)));
  }
}

/// For a gate that is written as `off`, or else as its settings.
bool is_off(const Value& gate) {
  if (!gate.is(Node::Kind::text)) return false;
  if (!equal_ignoring_case(gate.written(), "off"))
    gate.error(fmt::format("`{}` takes `off`, or `key: value` pairs", gate.key()));
  return true;
}

template <class Rule>
void read_clearance(const Fields& fields, const std::vector<WaveRule>& waves, Rule& rule) {
  rule.must_clear = fields["require"].one_of(words("clear")).has_value();
  if (rule.must_clear && rule.on_fail == OnFail::observe) {
    fields["require"].key_error("with `on_fail: observe` a gate holds nothing up, so it has no `require`; remove one");
  }
  if (!fields["require"])
    return fields["from"].refuse("`from` goes only with `require: clear`; add that, or remove it");
  rule.clear_from = fields["from"].name().value_or("");
  if (rule.clear_from.empty() || std::ranges::count(waves, rule.clear_from, &WaveRule::name) > 0) return;
  std::vector<std::string_view> names;
  names.reserve(waves.size());
  for (const WaveRule& wave : waves) names.emplace_back(wave.name);
  fields["from"].error(fmt::format("there is no wave `{}`; {}", rule.clear_from, suggest(rule.clear_from, names)));
}

PerformanceRule read_performance(const Value& value, const std::vector<WaveRule>& waves) {
  if (is_off(value)) return {.is_on = false};
  const Fields fields = value.fields(words("against", "tolerate", "on_fail", "require", "from"));
  PerformanceRule rule;
  rule.against = fields["against"].choice<PerformanceRule::Against>().value_or(rule.against);
  rule.tolerated = read_share_up_to_half(fields["tolerate"]).value_or(rule.tolerated);
  read_on_fail(fields, rule.on_fail);
  read_clearance(fields, waves, rule);
  return rule;
}

InterruptionRule read_interruptions(const Value& value, const std::vector<WaveRule>& waves) {
  if (is_off(value)) return {.is_on = false};
  const Fields fields =
      value.fields(words("on_fail", "holdback", "watch", "require", "from", "rule_out", "usual_gpu_hours"));
  InterruptionRule rule;
  read_on_fail(fields, rule.on_fail);
  rule.holdback = read_share_up_to_half(fields["holdback"]).value_or(rule.holdback);
  rule.watch = fields["watch"].duration().value_or(rule.watch);
  rule.rule_out = fields["rule_out"].factor().value_or(rule.rule_out);
  rule.usual_gpu_hours = fields["usual_gpu_hours"].positive_number().value_or(rule.usual_gpu_hours);
  read_clearance(fields, waves, rule);
  return rule;
}

void read_query(const Fields& fields, SiteGate& gate) {
  fields["timeout"].refuse("`timeout` goes only with `command`; remove it");
  gate.query = fields["query"].prose().value_or("");
  gate.per = fields["per"].choice<SiteGate::Per>().value_or(gate.per);
  gate.least = fields["min"].number();
  gate.most = fields["max"].number();
  if (!fields["min"] && !fields["max"]) fields.lacks("a query needs `min` or `max`, or no answer could fail; add one");
  if (gate.least && gate.most && *gate.least > *gate.most) {
    fields["min"].error("`min` is above `max`, so no answer could pass");
  }
}

void read_command(const Fields& fields, SiteGate& gate) {
  for (const std::string_view key : words("per", "min", "max")) {
    fields[key].refuse(fmt::format("`{}` goes only with `query`, as a command is judged by its exit status", key));
  }
  // A plan holds the policy's text and not its folder, so the program's path stays as it was written.
  gate.command = fields["command"].command(NamedFiles::unchecked);
  if (!gate.command.empty()) gate.command.front() = fields["command"].list().front().written();
  gate.timeout = std::chrono::ceil<std::chrono::seconds>(fields["timeout"].positive_duration().value_or(gate.timeout));
  if (!gate.command.empty() && gate.command.front().starts_with('~')) {
    fields["command"].error("`~` is not expanded here; write the whole path, or one relative to the site's folder");
  }
}

std::vector<SiteGate> read_site_gates(const Value& list) {
  std::vector<SiteGate> gates;
  std::set<std::string> names;
  for (const Value& item : list.list()) {
    const Fields fields =
        item.fields(words("name", "query", "per", "min", "max", "command", "timeout", "every", "on_fail"));
    SiteGate& gate = gates.emplace_back(SiteGate{.name = fields.required("name").name().value_or("")});
    if (parse_enum<Gate>(gate.name)) {
      fields["name"].error(fmt::format("`{}` is one of podwave's own gates; choose another name", gate.name));
    } else if (!gate.name.empty() && !names.insert(gate.name).second) {
      fields["name"].error(fmt::format("there is already a gate named `{}`; rename one of them", gate.name));
    }
    fields.require_either("query", "command");
    if (fields["query"]) {
      read_query(fields, gate);
    } else if (fields["command"]) {
      read_command(fields, gate);
    }
    gate.every = fields["every"].positive_duration().value_or(gate.every);
    read_on_fail(fields, gate.on_fail);
  }
  return gates;
}

}  // namespace

void read_gates(const Value& value, Policy& policy) {
  const Fields gates = value.fields(
      words("before", "health", "links", "stress", "performance", "interruptions", "site", "false_halts", "deadline"));
  read_on_fail(gates["before"].fields(words("on_fail")), policy.on_before_fail);
  read_on_fail(gates["health"].fields(words("on_fail")), policy.on_health_fail);
  read_on_fail(gates["links"].fields(words("on_fail")), policy.on_links_fail);

  const Fields stress = gates["stress"].fields(words("sustained", "pulse", "depth", "period", "on_fail"));
  read_on_fail(stress, policy.on_stress_fail);
  policy.stress.sustained = stress["sustained"].positive_duration().value_or(policy.stress.sustained);
  read_pulses(stress, policy.stress);

  policy.performance = read_performance(gates["performance"], policy.waves);
  policy.interruptions = read_interruptions(gates["interruptions"], policy.waves);
  policy.site_gates = read_site_gates(gates["site"]);
  policy.false_halts = read_share_up_to_half(gates["false_halts"]).value_or(policy.false_halts);
  policy.evidence_deadline = gates["deadline"].positive_duration().value_or(policy.evidence_deadline);
}

}  // namespace podwave::loader
