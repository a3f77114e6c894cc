#pragma once

#include "cli/app/ban_guard.hpp"
#include "cli/app/image_guard.hpp"
#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/render/console.hpp"
#include "db/site_lock.hpp"
#include "orchestrator/controller.hpp"

namespace podwave::cli {

class Dispatcher;

/// Whether the host's clock has been set, by enough to matter, since this process took its time from it.
bool has_clock_jumped();

/// The controller of a real site, behind its guards.
class SiteController {
 public:
  /// `lock` is held. Under a lease it has a world of its own, which ends with it; `world` then only tells the time.
  SiteController(Site& site, World& world, const db::SiteLock& lock, const Console& console);
  ~SiteController();
  SiteController(const SiteController&) = delete;
  SiteController& operator=(const SiteController&) = delete;

  /// One round, short enough for requests and signals to be heard. False if nothing more will happen unasked.
  bool turn();
  [[nodiscard]] bool is_idle() const { return controller_.is_idle(); }
  /// The one that it acts in.
  World& world() { return world_; }

 private:
  db::WritingAsLeader leading_;
  /// Null for SQLite.
  std::unique_ptr<Dispatcher> dispatcher_;
  World& world_;
  const Console& console_;
  int clock_speed_;
  bool has_told_of_jump_ = false;
  BanGuard bans_;
  /// Under a lease, workers have their own.
  ImageGuard images_;
  Controller controller_;
};

}  // namespace podwave::cli
