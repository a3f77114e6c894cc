#include <algorithm>

#include "cli/render/history_view.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/web/charts.hpp"
#include "cli/web/fleet_map.hpp"
#include "cli/web/pages.hpp"
#include "cli/web/parts.hpp"
#include "cli/web/timeline.hpp"
#include "db/audit/events.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

bool reloads(db::History& history, const Liveness& live) {
  return live.reloads && !history.site().as_of;
}

std::string live_document(db::History& history, const std::string& name, const Html& title, const Html& body,
                          const Liveness& live) {
  constexpr std::chrono::seconds interval{10};
  Html more;
  if (!history.site().as_of) {
    more.add(" · {} · ", live.has_controller ? "a controller is running" : "no controller is running");
    live.reloads ? more.add(R"(<a href="?still">stop reloading</a>)")
                 : more.add(R"(<a href="?">reload every 10 s</a>)");
  }
  return document(name, page_header(history, title, more) += body,
                  reloads(history, live) ? std::optional{interval} : std::nullopt);
}

Html link_to(const std::string& rollout, std::string_view words) {
  return Html{R"(<a href="/rollouts/{}">{}</a>)", rollout, words};
}

/// Of one pod, or with no name, of all.
Html kept_out(db::History& history, std::string_view pod) {
  NamesByText names;
  for (const db::KeptOut& entry : history.restraints()) {
    const bool is_stopped = entry.restraint == Restraint::Kind::stop;
    if (pod.empty() || entry.pod == pod)
      names.add(fmt::format("{} by {}", is_stopped ? "stopped" : "held", entry.reason), entry.pod);
  }
  for (const db::KeptOut& entry : history.quarantines()) {
    if (pod.empty() || entry.pod == pod) names.add("in quarantine: " + entry.reason, entry.name());
  }
  return section("Held, stopped or in quarantine", html_of(names.lines(Tone::warning)));
}

Html latest_events(db::History& history, const Selector& selector, std::size_t count) {
  std::vector<Table::Row> rows;
  db::for_each_event(history, {{history, selector, {}}}, {.limit = count}, [&](const db::JournalEntry& event) {
    rows.push_back({{format_instant(event.at), event.device.empty() ? event.pod : event.device, story_of(event)},
                    tone_of(event.kind)});
  });
  Table table;
  std::for_each(rows.rbegin(), rows.rend(), [&](const Table::Row& row) { table.add(row.first, row.second); });
  return section("Latest events", html_of(table, Heading::none));
}

Html earlier_rollouts(db::History& history) {
  constexpr std::size_t most = 20;
  const std::span all{history.rollouts()};
  const auto latest = all.last(std::min(all.size(), most));
  Html list;
  std::for_each(latest.rbegin(), latest.rend(), [&](const db::RolloutEntry& rollout) {
    list.add(R"(<p class="line">{}: {}, {}, applied by {}</p>)", link_to(rollout.name, rollout.name),
             name_of(rollout.purpose), words_for(rollout.state), rollout.applied_by);
  });
  return section("Reports", list);
}

Html rollouts_of_pod(db::History& history, const std::string& pod) {
  auto rows = history.connection().query(
      "SELECT rollout, position FROM planned_pods JOIN rollouts ON id = rollout WHERE pod = ? ORDER BY rollout DESC "
      "LIMIT 3",
      pod);
  Html sections;
  std::size_t position = 0;
  for (RolloutId id; rows.next(id, position);) {
    const RolloutSnapshot rollout = history.snapshot(id);
    sections += section(title_of(rollout.record), pod_timeline(history, rollout, rollout.pods.at(position)) +=
                                                  link_to(rollout.record.name, "The rollout's report"));
  }
  return sections;
}

}  // namespace

std::string fleet_page(db::History& history, const ReportSettings& settings, const Liveness& live) {
  std::vector<RolloutSnapshot> rollouts;
  std::ranges::transform(history.in_sight(), std::back_inserter(rollouts),
                         [&](RolloutId id) { return history.snapshot(id); });
  const Instant now = history.now();
  Html body;
  for (const RolloutSnapshot& rollout : rollouts) body += rollout_overview(rollout, now, settings);
  body += section("Fleet", fleet_map(history, rollouts, settings.label_key(), MapOf::fleet));
  body += section("What is being waited for", html_of(live.waits));
  body += kept_out(history, {});
  if (!rollouts.empty()) {
    const RolloutSnapshot& latest = rollouts.back();
    body += pair(section("Progress of " + latest.record.name, progress_chart(latest, now)) +=
                 section("Pod times", pod_time_chart(latest, now, settings.target_p90())));
  }
  body += latest_events(history, {}, 15);
  body += earlier_rollouts(history);
  const std::string name = "Site " + history.site().name;
  return live_document(history, name, Html{"{}", name}, body, live);
}

std::string pod_page(db::History& history, const std::string& pod, const Liveness& live) {
  const db::RosterPod& listed = history.pods().at(pod);
  std::string facts = fmt::format("{}, with {}", listed.platform, count_of(listed.gpus, "GPU"));
  for (const Label& label : listed.labels) facts += fmt::format("; {} {}", label.key, label.value);
  if (listed.dropped) facts += "; no longer in the fleet";
  Html body = html_of(Lines{{facts}});
  body += section("What it is waiting for", html_of(live.waits));
  body += kept_out(history, pod);
  body += rollouts_of_pod(history, pod);
  body += latest_events(history, {.pods = {pod}}, 40);
  return live_document(history, "Pod " + pod, Html{R"(<a href="/">Site {}</a> / pod {})", history.site().name, pod},
                       body, live);
}

}  // namespace podwave::cli::web
