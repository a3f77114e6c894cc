#pragma once

#include "cli/app/ban_guard.hpp"
#include "cli/app/image_guard.hpp"
#include "cli/app/site.hpp"
#include "cli/app/world.hpp"
#include "cli/render/console.hpp"
#include "orchestrator/controller.hpp"

namespace podwave::cli {

/// Whether the host's clock has been set, by enough to matter, since this process took its time from it.
bool has_clock_jumped();

/// The controller of a real site, behind its guards. Whoever makes one holds the site's lock.
class SiteController {
 public:
  SiteController(Site& site, World& world, const Console& console);

  /// One round, short enough for requests and signals to be heard. False if nothing more will happen unasked.
  bool turn();
  [[nodiscard]] bool is_idle() const { return controller_.is_idle(); }

 private:
  World& world_;
  const Console& console_;
  int clock_speed_;
  bool has_told_of_jump_ = false;
  BanGuard bans_;
  ImageGuard images_;
  Controller controller_;
};

}  // namespace podwave::cli
