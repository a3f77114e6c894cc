#pragma once

#include <tuple>

#include "db/audit/selection.hpp"
#include "db/installs.hpp"
#include "db/origin.hpp"
#include "db/version_changes.hpp"

namespace podwave::db {

using InventoryId = Id<struct InventoryTag>;

/// A time in which a device had one serial and one inventory.
struct Sighting {
  std::string device;
  std::string pod;
  std::string serial;
  InventoryId inventory;
  Instant first_seen;
  Instant last_seen;
  Cause cause;
  /// Lists of `Installs`: those that led to it, and those that no reading has followed.
  std::string installed;
  std::string installing;
  std::optional<Instant> installing_since;
  /// When the device was last read before it.
  std::optional<Instant> previously_seen;
};

/// Tells what the numbers in sightings stand for, and remembers it: a fleet has few distinct inventories.
class Catalogue {
 public:
  struct Entry {
    std::string id;
    /// Empty if no profile or plan has counted it to one.
    std::string component;
    std::string version;
  };
  struct Move {
    std::string component;
    VersionChange change;
  };

  /// It leaves out the entries that the filter's components and versions do not match.
  Catalogue(History& history, const Filter& filter);

  /// In order of id.
  const std::vector<Entry>& entries_of(const Sighting& sighting);
  const std::vector<Move>& moves_between(const Sighting& before, const Sighting& after);
  const Inventory& inventory(InventoryId id);
  const std::vector<Install>& installs(const std::string& list) { return installs_.in(list); }
  /// Whether one of those installs is of that component; with `only_rollbacks`, one that takes it back.
  bool is_among(const std::string& component, const std::string& list, bool only_rollbacks = false);
  /// Of one component's change with that sighting, which need not be the cause of the rest.
  Cause cause_of(const std::string& component, const Sighting& sighting);
  /// What those of the installs would have made entries run that the device is not seen to.
  std::vector<std::pair<const Install*, Entry>> unseen_of(const std::string& list, const Sighting& sighting);
  /// Who applied the rollout, or asked for the rollback. Empty if no person did.
  std::string_view person_behind(const Cause& cause, const Sighting& sighting);

 private:
  struct Pattern {
    std::string platform;
    std::string component;
    std::string entries;
  };
  struct Recall {
    RolloutId rollout;
    Instant at;
    std::string person;
    std::string named_pods;
  };

  std::string_view platform_of(const Sighting& sighting);
  std::string component_of(const Sighting& sighting, const std::string& entry);
  [[nodiscard]] bool wants(const std::string& component, const std::string& entry) const;
  [[nodiscard]] bool wants_version(const std::string& version) const;

  History& history_;
  const Filter& filter_;
  Installs installs_{history_.connection()};
  std::vector<Pattern> patterns_;
  std::optional<std::vector<Recall>> recalls_;
  std::map<InventoryId, Inventory> inventories_;
  std::map<std::pair<InventoryId, std::string_view>, std::vector<Entry>> entries_;
  std::map<std::tuple<InventoryId, InventoryId, std::string_view>, std::vector<Move>> moves_;
};

/// Those of all the platforms that the site has had, and the ids of every inventory entry that was read.
std::set<std::string> known_components(History& history);

}  // namespace podwave::db
