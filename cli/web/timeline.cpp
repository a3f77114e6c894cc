#include "cli/web/timeline.hpp"

#include <algorithm>

#include "cli/render/progress_view.hpp"
#include "db/reports/critical_path.hpp"
#include "db/reports/timeline.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

using Spans = std::span<const db::StepSpan>;

bool is_on(const std::vector<db::Stretch>& path, const db::StepSpan& span) {
  return std::ranges::any_of(path, [&](const db::Stretch& stretch) {
    return stretch.kind == db::Stretch::Kind::running &&
           std::string_view{stretch.step}.substr(0, stretch.step.find(' ')) == span.step && stretch.from >= span.from &&
           stretch.until <= span.until.value_or(Instant::max());
  });
}

/// Rows have no end tags and classes one letter, as a report has tens of thousands.
Html bars(std::string_view title, Spans spans, const std::vector<db::Stretch>& path, Instant now) {
  if (spans.empty()) return {};
  const Instant start = spans.front().from;
  const auto end_of = [&](const db::StepSpan& span) { return span.until.value_or(now); };
  const Duration length = std::max(end_of(std::ranges::max(spans, {}, end_of)) - start, Duration{1});
  const auto percent = [&](Duration part) { return 100 * to_seconds(part) / to_seconds(length); };
  Html table{R"(<div class="scroll"><table class="steps"><tr><th>{}<th>Took<th>On<th>{}<span>+{}</span>)", title,
             format_instant(start), format_duration(length)};
  for (const db::StepSpan& span : spans) {
    const bool had_trouble = span.retried + span.failed > 0;
    Html times = span.device.empty() ? Html{"{}", span.count} : Html{"{}", span.device};
    if (span.retried > 0 && span.count > 1) times.add(", {} again", span.retried);
    if (span.failed > 0 && span.count > 1) times.add(", {} failed", span.failed);
    table.add(R"(<tr><td>{}<td>{}{}<td>{}<td><i{} style="margin-left:{:.1f}%;width:{:.1f}%"></i>)", span.step,
              format_duration(end_of(span) - span.from), span.until ? "" : " so far", times,
              had_trouble         ? Html{" class=r"}
              : is_on(path, span) ? Html{" class=c"}
                                  : Html{},
              std::min(percent(span.from - start), 99.6), percent(end_of(span) - span.from));
  }
  return table.add("</table></div><br>");
}

}  // namespace

Html pod_timeline(db::History& history, const RolloutSnapshot& rollout, const PodRecord& pod) {
  std::string outcome = fmt::format("Wave {}: {}", rollout.record.plan->waves[pod.wave].name, words_for(pod.state));
  if (pod.emptied && pod.returned) outcome += "; pod time " + format_duration(*pod.returned - *pod.emptied);
  Html html = html_of(Lines{{outcome, Tone::strong}, {pod.note, Tone::warning}});
  auto all = db::timeline_of(history, pod);
  if (all.empty()) return html;
  html.add(
      R"(<ul class="key"><li><i class=c></i>held up the pod<li><i></i>did not<li><i class=r></i>failed, or was tried again</ul>)");

  const auto path = db::critical_path(history, pod);
  // A step's own times are of its last attempt.
  for (const db::Stretch& stretch : path) {
    if (stretch.kind != db::Stretch::Kind::retries) continue;
    all.push_back({stretch.step + ", earlier tries", stretch.device,
                   stretch.is_rollback ? VisitKind::rollback : VisitKind::update, stretch.from, stretch.until, 1, 0,
                   1});
  }
  std::ranges::stable_sort(all, {}, &db::StepSpan::from);

  // Each part has its own scale, as a pod may wait days for its jobs.
  const auto title_of = [&](const db::StepSpan& span) -> std::string_view {
    if (span.visit != VisitKind::update) return "Rollback";
    return pod.emptied && span.from >= *pod.emptied ? "Pod time" : "Staging and drain";
  };
  for (auto first = all.begin(); first != all.end();) {
    const auto end =
        std::find_if(first, all.end(), [&](const db::StepSpan& span) { return title_of(span) != title_of(*first); });
    html += bars(title_of(*first), {first, end}, path, rollout.record.ended.value_or(history.now()));
    first = end;
  }
  return html;
}

}  // namespace podwave::cli::web
