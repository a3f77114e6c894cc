#pragma once

#include "cli/app/site_database.hpp"
#include "db/database.hpp"
#include "plans/loader/load.hpp"
#include "plans/planner/planner.hpp"

namespace podwave::cli {

// What a site's folder holds.
constexpr std::string_view fleet_file = "fleet.yaml";
constexpr std::string_view policy_file = "policy.yaml";
constexpr std::string_view profile_folder = "profiles";
constexpr std::string_view release_folder = "releases";
constexpr std::string_view default_image_cache = "image-cache";
constexpr std::string_view database_file = "podwave.db";

/// Throws InputError unless the current folder has a fleet file.
void require_site_folder();
/// Sorted.
std::vector<std::filesystem::path> site_release_files();
/// Throws InputError with all of their mistakes.
Profiles load_site_profiles();
/// By its name or an alias. Throws InputError if there is none.
const Profile& profile_named(const Profiles& profiles, const std::string& name);
/// `file`, or if that is empty the site's, or the defaults if it has none. The site's bans hold in any case.
Policy load_site_policy(const std::string& file);

/// The site in the current folder.
class Site {
 public:
  /// Throws InputError with all of the fleet's mistakes.
  explicit Site(NamedFiles secrets);

  [[nodiscard]] const Profiles& profiles() const { return profiles_; }
  [[nodiscard]] const Fleet& fleet() const { return fleet_; }
  /// fleet.yaml, and the tables that it names.
  [[nodiscard]] const std::vector<std::filesystem::path>& fleet_files() const { return fleet_files_; }
  /// The key of the label that has workers, or empty.
  [[nodiscard]] const std::string& workers_by() const { return workers_by_; }
  [[nodiscard]] Instant now() const { return fleet_.clock.now(); }
  /// To install or adopt: its files must be signed if the site has `trust.release_keys`.
  [[nodiscard]] Release release(const std::string& file, NamedFiles images) const;
  /// Only to look at, so it needs no signature.
  [[nodiscard]] Release draft_release(const std::string& file, NamedFiles images) const;

  /// Creates the database, so a command that only reads asks `has_history` first. Brings its roster up to date.
  db::Database& database();
  [[nodiscard]] bool has_history() const;
  Quarantined quarantined();
  /// What these devices ran when they were last read whole, for those that ever were.
  Observations last_seen(std::span<const DeviceId> devices);
  /// The one named; else those that are unfinished; else the latest; else none.
  std::vector<RolloutSnapshot> rollouts(const std::string& name);
  /// Whether another process is the site's controller.
  [[nodiscard]] bool has_controller();

 private:
  Profiles profiles_;
  std::vector<std::filesystem::path> fleet_files_;
  Fleet fleet_;
  std::string workers_by_;
  std::optional<db::Database> database_;
};

struct Justification;
Asker asker_for(const Justification& why);

}  // namespace podwave::cli
