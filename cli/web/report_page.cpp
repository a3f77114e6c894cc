#include <algorithm>

#include "cli/render/analysis_view.hpp"
#include "cli/render/plan_view.hpp"
#include "cli/web/charts.hpp"
#include "cli/web/fleet_map.hpp"
#include "cli/web/pages.hpp"
#include "cli/web/parts.hpp"
#include "cli/web/timeline.hpp"

namespace podwave::cli::web {
namespace {

Html slowest_timeline(db::History& history, const Analysis& analysis) {
  if (analysis.spent.slowest.empty()) return {};
  const std::string& name = analysis.spent.slowest.front().name;
  const auto& planned = analysis.rollout.record.plan->pods;
  const auto position = static_cast<std::size_t>(std::ranges::find(planned, name, &PlannedPod::name) - planned.begin());
  return section("The steps of the slowest pod, " + name,
                 pod_timeline(history, analysis.rollout, analysis.rollout.pods[position]));
}

Html report_body(db::History& history, const Analysis& analysis, MapOf map) {
  const RolloutSnapshot& rollout = analysis.rollout;
  const Duration target = analysis.settings.target_p90();
  Html body = rollout_overview(rollout, analysis.now, analysis.settings);
  Html charts = section("Progress", progress_chart(rollout, analysis.now));
  charts += section("Pod times", pod_time_chart(rollout, analysis.now, target));
  charts += section("Power during stress tests",
                    power_chart(rollout, db::loads_of(history, rollout.record.id), analysis.now));
  charts += section("P90 across rollouts", trend_chart(analysis.trend, target));
  if (!only_moves_hardware(*rollout.record.plan))
    charts += section("Percentiles", html_of(times_table(rollout, analysis.now, groups_worth_showing(analysis))));
  body += pair(charts);
  body +=
      section("Pods: choose one for its steps", fleet_map(history, {&rollout, 1}, analysis.settings.label_key(), map));
  for (const Section& part : sections_of(analysis))
    body += section(part.title, html_of(part.table) += html_of(part.remarks));
  return body += slowest_timeline(history, analysis);
}

Html pod_sheets(db::History& history, const RolloutSnapshot& rollout) {
  Html body;
  for (const PodRecord& pod : rollout.pods) {
    // No element has the id that "Back" leads to, so the page stays where it was.
    body.add(
        R"(<div class="sheet" id="pod-{0}"><header><h1>Pod {0}</h1><a href="#closed">Back to the report</a></header><section>{1}</section></div>)",
        rollout.record.plan->pods[pod.position].name, pod_timeline(history, rollout, pod));
  }
  return body;
}

std::string title_of(db::History& history, const Analysis& analysis) {
  return fmt::format("Rollout {} on site {}", analysis.rollout.record.name, history.site().name);
}

}  // namespace

std::string report_file(db::History& history, const Analysis& analysis) {
  const std::string title = title_of(history, analysis);
  Html body = page_header(history, Html{"{}", title}) += report_body(history, analysis, MapOf::rollout_in_file);
  return document(title, body += pod_sheets(history, analysis.rollout));
}

std::string report_page(db::History& history, const Analysis& analysis) {
  const std::string title = title_of(history, analysis);
  const Html way_back{R"( · <a href="/">the fleet</a>)"};
  return document(title,
                  page_header(history, Html{"{}", title}, way_back) += report_body(history, analysis, MapOf::rollout));
}

}  // namespace podwave::cli::web
