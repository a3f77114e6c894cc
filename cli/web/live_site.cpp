#include "cli/web/live_site.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/app/fleet_watch.hpp"
#include "cli/app/site_history.hpp"
#include "cli/render/explanation_view.hpp"
#include "cli/web/metrics.hpp"
#include "cli/web/pages.hpp"
#include "db/site_lock.hpp"

namespace podwave::cli::web {
namespace {

constexpr std::string_view html_type = "text/html; charset=utf-8";

/// Those that a person can do something about come first, and only so many of the rest.
Lines describe_waits(const Site& site, std::vector<Explanation> explanations) {
  constexpr std::size_t most = 6;

  std::erase_if(explanations, [](const Explanation& one) { return one.holds.empty(); });
  std::ranges::stable_partition(explanations, &Explanation::waits_for_person);
  Lines lines;
  for (const Explanation& one : std::span{explanations}.first(std::min(explanations.size(), most)))
    append(lines, describe_explanation(site.fleet(), one, site.now()));
  if (explanations.size() > most)
    lines.push_back({fmt::format("And {} more: choose a pod on the map.", explanations.size() - most)});
  return lines;
}

/// Unlike a site's own database, this one brings no roster up to date, and refuses to write.
struct LookedAtSite {
  const Site files{NamedFiles::unchecked};
  db::Database database{site_database(), files.fleet(), db::Rights::read_only};
};

class LiveSite {
 public:
  LiveSite(std::string database, ReportSettings settings)
      : database_(std::move(database)), settings_(std::move(settings)) {
    db::History history{file()};
    require_label(history, settings_);
  }

  Reply answer(std::string_view target) {
    const std::string_view path = target.substr(0, target.find('?'));
    const bool reloads = target.substr(path.size()) != "?still";
    const auto name_after = [&](std::string_view prefix) {
      return std::string{path.starts_with(prefix) ? path.substr(prefix.size()) : ""};
    };
    db::History history{file()};
    if (path == "/metrics")
      return {200, "text/plain; version=0.0.4; charset=utf-8",
              metrics_of(history, settings_, db::is_site_held(history.connection()))};
    if (path == "/") return {200, html_type, fleet_page(history, settings_, liveness(history, {}, reloads))};
    if (const std::string pod = name_after("/pods/"); history.pods().contains(pod))
      return {200, html_type, pod_page(history, pod, liveness(history, pod, reloads))};
    const auto rollout = std::ranges::find(history.rollouts(), name_after("/rollouts/"), &db::RolloutEntry::name);
    if (rollout != history.rollouts().end())
      return {200, html_type, report_page(history, analyse(history, rollout->id, settings_))};
    return {.status = 404, .body = "There is no such page. There are /, /pods/NAME, /rollouts/NAME and /metrics.\n"};
  }

 private:
  [[nodiscard]] db::Location file() const { return database_.empty() ? site_database() : db::Location{database_}; }

  Liveness liveness(db::History& history, const std::string& pod, bool reloads) {
    Liveness live{.has_controller = db::is_site_held(history.connection()), .reloads = reloads};
    if (!database_.empty() || std::ranges::all_of(history.rollouts(), &db::RolloutEntry::has_ended)) {
      site_.reset();
      return live;
    }
    // Only the engine knows why things wait, and it needs the fleet and the whole plans. Those are kept between visits.
    try {
      if (watch_.has_changed()) site_.reset();
      if (!site_) watch_.follow(site_.emplace().files);
      live.waits =
          describe_waits(site_->files, explain({site_->files.fleet(), site_->database, live.has_controller}, pod, {}));
    } catch (const InputError& mistake) {
      live.waits = {{fmt::format("This cannot be told: {}", mistake.what()), Tone::warning}};
    }
    return live;
  }

  std::string database_;
  ReportSettings settings_;
  std::optional<LookedAtSite> site_;
  FleetWatch watch_;
};

}  // namespace

Handler make_live_site(const std::string& database, const ReportSettings& settings) {
  return
      [site = std::make_shared<LiveSite>(database, settings)](std::string_view target) { return site->answer(target); };
}

}  // namespace podwave::cli::web
