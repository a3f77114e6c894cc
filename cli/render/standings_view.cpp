#include "cli/render/standings_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// An amendment may have turned it off since.
bool is_on(const Policy& policy, const Standing& standing) {
  if (standing.gate == Gate::site) return std::ranges::count(policy.site_gates, standing.name, &SiteGate::name) > 0;
  return standing.gate == Gate::performance ? policy.performance.is_on : policy.interruptions.is_on;
}

std::optional<Instant> overridden_until(const RolloutRecord& rollout, Gate gate, Instant now) {
  const auto found = rollout.overrides.find(gate);
  const bool holds = found != rollout.overrides.end() && found->second > rollout.ended.value_or(now);
  return holds ? std::optional{found->second} : std::nullopt;
}

}  // namespace

std::vector<Standing> standings_of(const RolloutRecord& rollout) {
  std::vector<Standing> standings = rollout.standings;
  std::erase_if(standings, [&](const Standing& standing) { return !is_on(*rollout.policy, standing); });
  std::ranges::sort(standings, {}, [](const Standing& each) { return std::tie(each.gate, each.name, each.platform); });
  return standings;
}

Table standings_table(const RolloutRecord& rollout, Instant now) {
  Table table;
  for (const Standing& standing : standings_of(rollout)) {
    const auto until = overridden_until(rollout, standing.gate, now);
    table.add({standing.gate == Gate::site ? standing.name
                                           : fmt::format("{} on {}", name_of(standing.gate), standing.platform),
               std::string{name_of(standing.verdict.kind)},
               standing.verdict.detail + (until ? fmt::format(" (overridden until {})", format_instant(*until)) : "")},
              standing.verdict.kind == Verdict::Kind::fail ? Tone::bad : Tone::plain);
  }
  return table;
}

Lines describe_standings(const RolloutRecord& rollout, Instant now) {
  Lines lines = standings_table(rollout, now).lines();
  if (!lines.empty()) lines.insert(lines.begin(), {Line{}, Line{"Gates:", Tone::strong}});
  return lines;
}

json::object figures_json(const Verdict& verdict) {
  json::object figures;
  for (const Figure& figure : verdict.figures) {
    figures[figure.name] =
        json::object{{"value", figure.value}, {"min", or_null(figure.least)}, {"max", or_null(figure.most)}};
  }
  return figures;
}

json::array standings_json(const RolloutRecord& rollout, Instant now) {
  json::array listed;
  for (const Standing& standing : standings_of(rollout)) {
    const auto until = overridden_until(rollout, standing.gate, now);
    listed.push_back(json::object{{"gate", name_of(standing.gate)},
                                  {"name", or_null(standing.name)},
                                  {"platform", or_null(standing.platform)},
                                  {"verdict", name_of(standing.verdict.kind)},
                                  {"detail", standing.verdict.detail},
                                  {"figures", figures_json(standing.verdict)},
                                  {"overridden_until", until ? json::value(format_instant(*until)) : json::value()}});
  }
  return listed;
}

}  // namespace podwave::cli
