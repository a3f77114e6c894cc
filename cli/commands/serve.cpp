#include "cli/commands/serve.hpp"

#include <thread>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/conductor.hpp"
#include "cli/app/fleet_watch.hpp"
#include "cli/app/follower.hpp"
#include "cli/app/interrupt.hpp"
#include "cli/app/scan_schedule.hpp"
#include "cli/app/site_controller.hpp"
#include "cli/app/site_history.hpp"
#include "cli/app/write_outage.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/web/live_site.hpp"
#include "db/campus/membership.hpp"
#include "db/site_lock.hpp"
#include "plans/base/host_clock.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// A steering command holds the lock for a moment when it finds no controller.
bool take_soon(db::SiteLock& lock) {
  for (int tries = 0; tries < 10 && !lock.try_take(); ++tries) std::this_thread::sleep_for(Follower::interval);
  return lock.try_take();
}

class Server {
 public:
  Server(FleetWatch watch, std::unique_ptr<Site> site, db::SiteLock& lock, std::optional<Duration> scan_interval,
         const Console& console)
      : watch_(std::move(watch)),
        site_(std::move(site)),
        lock_(lock),
        console_(console),
        last_seen_(site_->database().journal().last_id()) {
    if (scan_interval) scans_.emplace(*scan_interval, console);
  }

  void run() {
    for (WriteOutage outage{interrupt_, console_}; !interrupt_.was_asked();) {
      try {
        auto changed = lock_.try_take() ? control() : stand_by();
        // Each controller has a lease of its own, whose end settles the jobs that it had.
        lock_.give_up();
        if (changed) site_ = std::move(changed);
      } catch (const db::Unwritable& failure) {
        lock_.give_up();
        outage.wait_after(failure);
      }
    }
  }

 private:
  /// For a moment. Returns the site if that has changed.
  std::unique_ptr<Site> stand_by() {
    if (!std::exchange(is_standing_by_, true)) console_.say("Another controller leads. Standing by.");
    std::this_thread::sleep_for(Follower::interval);
    last_seen_ = site_->database().journal().last_id();
    follow_host_clock();
    return load_changed_fleet();
  }

  /// Until it is interrupted, or must begin anew with another time or with the site that it returns.
  std::unique_ptr<Site> control() {
    const auto world = make_real_world(*site_);
    SiteController controller{*site_, *world, lock_, console_};
    is_standing_by_ = false;
    if (lock_.lease() != nullptr) console_.say(fmt::format("Leading as controller {}.", lock_.lease()->id().index()));
    while (!interrupt_.was_asked()) {
      const bool is_busy = controller.turn();
      if (scans_) scans_->attend(*site_);
      print_news();
      warn_of_lost_notices(controller.world(), !is_busy, console_);
      if (!is_busy) std::this_thread::sleep_for(Follower::interval);
      if (auto changed = load_changed_fleet()) return changed;
      if (!is_busy && has_clock_jumped()) {
        console_.say("Nothing is under way, so podwave goes by this host's clock again.");
        follow_host_clock();
        break;
      }
    }
    return nullptr;
  }

  std::unique_ptr<Site> load_changed_fleet() {
    const auto load = [] {
      auto changed = std::make_unique<Site>(NamedFiles::must_exist);
      // Not with the site's own database, whose roster would take the fleet in before it has passed.
      db::Database stored{site_database(), changed->fleet()};
      const Engine trial{changed->fleet(), stored.load()};
      return changed;
    };
    return watch_.reload(load, console_);
  }

  void print_news() {
    for (const db::JournalEntry& entry : site_->database().journal().headlines(std::nullopt, last_seen_)) {
      last_seen_ = entry.id;
      if (!console_.wants_json()) {
        console_.result(Lines{describe_entry(entry, std::nullopt)});
        continue;
      }
      console_.result(boost::json::object{{"at", format_instant(entry.at)},
                                          {"kind", name_of(entry.kind)},
                                          {"pod", entry.pod},
                                          {"device", entry.device},
                                          {"text", entry.text},
                                          {"person", entry.asker.person}});
    }
  }

  FleetWatch watch_;
  std::unique_ptr<Site> site_;
  db::SiteLock& lock_;
  bool is_standing_by_ = false;
  const Console& console_;
  std::int64_t last_seen_;
  std::optional<ScanSchedule> scans_;
  GentleInterrupt interrupt_;
};

std::unique_ptr<web::Server> start_page(const ServeOptions& options, web::Door door, const Console& console) {
  if (options.no_page) return nullptr;
  auto page = web::start_server(std::move(door), web::make_live_site(options.database, options.view));
  console.say(fmt::format("The page is at {0}/ and the metrics at {0}/metrics", page->url()));
  return page;
}

ExitCode show_page_only(const ServeOptions& options, web::Door door, const Console& console) {
  if (!open_history(options.database, console)) Site{NamedFiles::unchecked}.database();
  const GentleInterrupt interrupt;
  const auto page = start_page(options, std::move(door), console);
  while (!interrupt.was_asked()) {
    std::this_thread::sleep_for(Follower::interval);
    follow_host_clock();
  }
  return ExitCode::done;
}

}  // namespace

ExitCode run_serve(const ServeOptions& options, const Console& console) {
  web::Door door = web::open_door(options.listen, options.certificate, options.key, options.token_file);
  if (options.page_only) return show_page_only(options, std::move(door), console);
  if (!options.database.empty()) choose_database(options.database);
  FleetWatch watch;
  auto site = std::make_unique<Site>(NamedFiles::must_exist);
  watch.follow(*site);
  db::SiteLock lock{site_database()};
  if (!lock.may_be_taken())
    throw InputError{fmt::format("the database login {} lacks the controller's role", person())};
  if (lock.lease() == nullptr && !take_soon(lock)) {
    console.error("another podwave is this site's controller");
    return ExitCode::site_held;
  }
  const std::string greeting =
      fmt::format("Controlling site {}, of {}. `podwave apply` hands its plans over; Ctrl-C stops.", site->fleet().name,
                  count_of(site->fleet().present_pods(), "pod"));
  Server server{std::move(watch), std::move(site), lock, options.scan_interval, console};
  const auto page = start_page(options, std::move(door), console);
  console.say(greeting);
  server.run();
  return ExitCode::done;
}

}  // namespace podwave::cli
