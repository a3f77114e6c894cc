#include "cli/app/site.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/adapters.hpp"
#include "adapters/images/signatures.hpp"
#include "cli/app/slips.hpp"
#include "cli/commands/commands.hpp"
#include "db/history.hpp"
#include "db/site_lock.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/coordination.hpp"
#include "plans/loader/load.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {
namespace {

template <class Load>
auto load_or_throw(Load load) {
  Problems problems;
  auto loaded = load(problems);
  throw_if_errors(problems);
  return loaded;
}

Fleet load_site_fleet(const Profiles& profiles, NamedFiles secrets, std::vector<std::filesystem::path>& files) {
  require_site_folder();
  return load_or_throw([&](Problems& problems) { return load_fleet(fleet_file, profiles, secrets, problems, files); });
}

void require_own_history(db::Connection& connection) {
  const db::SiteFacts facts = db::read_site_facts(connection).value_or(db::SiteFacts{});
  const std::string& name = connection.location().text();
  if (facts.is_rehearsal)
    throw InputError{
        fmt::format("{} holds a rehearsal, and not this site's history; move it away, and read it with --db", name)};
  if (!facts.moved_to.empty())
    throw InputError{
        fmt::format("the history has moved from {0} to {1}; add `database: {1}` to fleet.yaml", name, facts.moved_to)};
}

}  // namespace

void require_site_folder() {
  if (std::filesystem::exists(fleet_file)) return;
  throw InputError{fmt::format("there is no {} in {}; name the site's folder with -C, or start one with `podwave init`",
                               fleet_file, std::filesystem::current_path().string())};
}

std::vector<std::filesystem::path> site_release_files() {
  std::vector<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator{release_folder, no_folder}) {
    const std::filesystem::path extension = entry.path().extension();
    if (extension == ".yaml" || extension == ".yml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Profiles load_site_profiles() {
  return load_or_throw([](Problems& problems) { return load_profiles(profile_folder, &known_operations(), problems); });
}

const Profile& profile_named(const Profiles& profiles, const std::string& name) {
  if (const Profile* profile = find_profile(profiles, name)) return *profile;
  std::vector<std::string_view> known;
  known.reserve(profiles.size());
  for (const auto& entry : profiles) known.emplace_back(entry.first);
  throw InputError{fmt::format("there is no platform {}; {}", name, suggest(name, known))};
}

Policy load_site_policy(const std::string& file) {
  const auto load = [](const std::filesystem::path& path) {
    return load_or_throw([&](Problems& problems) { return load_policy(path, problems); });
  };
  Policy own = std::filesystem::exists(std::filesystem::symlink_status(policy_file)) ? load(policy_file) : Policy{};
  if (std::error_code absent; file.empty() || std::filesystem::equivalent(file, policy_file, absent)) return own;
  Policy other = load(file);
  other.banned.insert(other.banned.end(), own.banned.begin(), own.banned.end());
  return other;
}

Site::Site(NamedFiles secrets)
    : profiles_(load_site_profiles()),
      fleet_(load_site_fleet(profiles_, secrets, fleet_files_)),
      workers_by_(read_coordination(fleet_file).workers_by) {
  if (!workers_by_.empty() && !site_database().is_server())
    throw InputError{"fleet.yaml has `workers_by`, which needs PostgreSQL; add `database: postgresql://HOST/podwave`"};
}

Release Site::release(const std::string& file, NamedFiles images) const {
  Release loaded = draft_release(file, images);
  Problems problems;
  ReleaseKeys{fleet_.trust.release_keys, problems}.check(loaded, problems);
  throw_if_errors(problems);
  return loaded;
}

Release Site::draft_release(const std::string& file, NamedFiles images) const {
  if (std::error_code other_cause; !std::filesystem::exists(file, other_cause) && !other_cause)
    throw InputError{fmt::format("there is no release file {}{}", file, hint_at_release(file))};
  return load_or_throw([&](Problems& problems) { return load_release(file, profiles_, images, problems); });
}

db::Database& Site::database() {
  if (database_) return *database_;
  db::Connection& connection = database_.emplace(site_database(), fleet_).connection();
  try {
    require_own_history(connection);
    if (db::may_keep_roster(connection)) db::keep_roster(connection, fleet_, profiles_, fleet_files_, now());
  } catch (...) {
    database_.reset();
    throw;
  }
  return *database_;
}

bool Site::has_history() const {
  return has_site_database();
}

Quarantined Site::quarantined() {
  Quarantined quarantined;
  if (!has_history()) return quarantined;
  for (const Quarantine& entry : database().quarantines()) {
    if (entry.device) {
      quarantined.devices.insert(*entry.device);
    } else {
      quarantined.pods.insert(entry.pod);
    }
  }
  return quarantined;
}

Observations Site::last_seen(std::span<const DeviceId> devices) {
  Observations observations;
  if (!has_history()) return observations;
  const auto reading = database().transaction(db::Transaction::Mode::read);
  for (const DeviceId device : devices) {
    if (auto seen = database().sightings().latest(fleet_[device].name)) observations.emplace(device, std::move(*seen));
  }
  return observations;
}

std::vector<RolloutSnapshot> Site::rollouts(const std::string& name) {
  const auto entries =
      has_history() ? db::read_rollout_entries(database().connection()) : std::vector<db::RolloutEntry>{};
  std::vector<RolloutSnapshot> found;
  std::ranges::transform(db::choose_rollouts(entries, name), std::back_inserter(found),
                         [&](RolloutId id) { return database().rollout(id).value(); });
  return found;
}

bool Site::has_controller() {
  return database_ ? db::is_site_held(database_->connection()) : db::is_site_held(site_database());
}

Asker asker_for(const Justification& why) {
  return {person(), printable(why.reason), printable(why.ticket)};
}

}  // namespace podwave::cli
