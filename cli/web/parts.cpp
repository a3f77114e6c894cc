#include "cli/web/parts.hpp"

#include "cli/render/plan_view.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "cli/render/standings_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

Html tiles(const RolloutSnapshot& rollout, Instant now, Duration target) {
  const Summary summary = summarise(rollout, now);
  const Forecast& forecast = rollout.record.plan->forecast;
  Html list{R"(<dl class="tiles">)"};
  const auto add = [&](std::string_view name, const std::string& value, const std::string& beside) {
    list.add("<div><dt>{}</dt><dd>{} <small>{}</small></dd></div>", name, value, beside);
  };
  add("Pods finished", with_commas(summary.finished()),
      fmt::format("of {}, with {}", with_commas(summary.pods), count_of(summary.gpus, "GPU")));
  if (!only_moves_hardware(*rollout.record.plan)) {
    const auto p90 = summary.pod_time.p90;
    add("P90 pod time", !p90 && summary.count(PodState::quarantined) > 0 ? "never returned" : format_or_dash(p90),
        fmt::format("{}target {}", p90 > target ? "over the " : "", format_duration(target)));
    add("P50 pod time", format_or_dash(summary.pod_time.p50), "forecast " + format_duration(forecast.pod_time_p50));
    add("GPU-hours out of service", format_hours(summary.gpu_time_out),
        "forecast " + format_hours(forecast.gpu_time_out));
  }
  if (summary.devices_quarantined > 0) add("Devices quarantined", with_commas(summary.devices_quarantined), "");
  return list.add("</dl>");
}

Html waves(const RolloutSnapshot& rollout, Instant now) {
  Html table{R"(<div class="scroll"><table>)"};
  for (std::size_t number = 0; const Wave& wave : rollout.record.plan->waves) {
    const Summary summary = summarise(rollout, now, number);
    table.add(
        R"(<tr><td>Wave {0}</td><td><progress value="{1}" max="{2}" aria-label="wave {0}"></progress></td><td>{3} of {4}</td><td class="long">{5}</td></tr>)",
        wave.name, summary.finished(), summary.pods, with_commas(summary.finished()), with_commas(summary.pods),
        describe_wave(rollout.record, number, summary, now));
    ++number;
  }
  return table.add("</table></div>");
}

}  // namespace

Html page_header(db::History& history, const Html& title, const Html& more) {
  const db::SiteFacts& site = history.site();
  std::string when = format_instant(history.now());
  if (site.is_rehearsal) {
    when = "a rehearsal: the times are those of podwave's model, not of real racks";
  } else if (site.as_of) {
    when = "a copy as of " + when;
  } else if (site.clock.speed > 1) {
    when += fmt::format(" (site time, {}x)", site.clock.speed);
  }
  return Html{R"(<header><h1>{}</h1><span class="faint">{}{}</span></header>)", title, when, more};
}

Html rollout_overview(const RolloutSnapshot& rollout, Instant now, const ReportSettings& settings) {
  Html body = tiles(rollout, now, settings.target_p90());
  body += waves(rollout, now);
  if (const Table gates = standings_table(rollout.record, now); !gates.rows().empty())
    body.add("<br><h3>Gates</h3>{}", html_of(gates, Heading::none));
  body += html_of(describe_trouble(rollout));
  return section(heading_of(rollout.record, now, 1), body);
}

Html pair(const Html& sections) {
  return Html{R"(<div class="pair">{}</div>)", sections};
}

}  // namespace podwave::cli::web
