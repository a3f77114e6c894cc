#pragma once

#include "db/history.hpp"
#include "db/sightings_by_scan.hpp"
#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {

/// A rollout of NVL72 racks whose history has a roster and a first scan, as a real site's has.
struct Recorded : Scenario {
  explicit Recorded(std::size_t pods, std::string_view more_policy = {}) : Scenario{pods, more_policy} {
    site.fleet.platform_aliases["gb300-nvl72"];
    db::Database database = world.open();
    db::keep_roster(database.connection(), site.fleet, site.profiles, {}, world.devices.now());
    auto writing = database.transaction(db::Transaction::Mode::write);
    for (const auto& [device, seen] : site.observations)
      db::record_scan(database, site.fleet[device].name, seen, world.devices.now());
    writing.commit();
  }

  [[nodiscard]] db::History history() const { return db::History{world.open().connection().location()}; }
};

}  // namespace podwave::test
