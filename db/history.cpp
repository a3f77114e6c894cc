#include "db/history.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/rollout_reader.hpp"
#include "db/schema.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::db {
namespace {

Location existing(Location location) {
  if (!location.is_server() && !is_regular_file(location.file()))
    throw InputError{fmt::format("there is no database {}", location.text())};
  return location;
}

}  // namespace

std::string RosterPod::label(std::string_view key) const {
  std::vector<std::string> values;
  for (const Label& one : labels) {
    if (equal_ignoring_case(one.key, key)) values.push_back(one.value);
  }
  return join(values);
}

std::vector<RolloutEntry> read_rollout_entries(Connection& connection) {
  auto rows = connection.query(
      "SELECT id, name, release, purpose, state, applied_by FROM plans JOIN rollouts ON id = rollout ORDER BY id");
  std::vector<RolloutEntry> entries;
  for (RolloutEntry row; rows.next(row.id, row.name, row.release, row.purpose, row.state, row.applied_by);)
    entries.push_back(row);
  return entries;
}

std::vector<RolloutId> choose_rollouts(const std::vector<RolloutEntry>& rollouts, const std::string& name) {
  std::vector<std::string> names;
  std::vector<RolloutId> chosen;
  for (const RolloutEntry& rollout : rollouts) {
    names.push_back(rollout.name);
    if (name.empty() ? !rollout.has_ended() : rollout.name == name) chosen.push_back(rollout.id);
  }
  if (chosen.empty() && !name.empty()) {
    throw InputError{
        fmt::format("there is no rollout {}; this site has {}", name, names.empty() ? "had none" : join(names))};
  }
  if (!chosen.empty() || rollouts.empty()) return chosen;
  // A quarantine order is seldom what is meant.
  const auto latest = std::find_if(rollouts.rbegin(), rollouts.rend(), [](const RolloutEntry& rollout) {
    return Plan{.purpose = rollout.purpose}.takes_serving_pods();
  });
  return {(latest != rollouts.rend() ? *latest : rollouts.back()).id};
}

History::History(const Location& location) : connection_(existing(location), Rights::read_only) {
  if (!is_current(connection_))
    throw connection_.error(
        "it is empty, or was written by an earlier podwave; name a site's database, or a backup of this version");
  // Enough for the sightings of 100,000 GPUs, which are read in another order than they are stored in.
  if (!location.is_server()) connection_.run_script("PRAGMA cache_size = -65536");
  site_ = read_site_facts(connection_).value_or(SiteFacts{});
  now_ = site_.as_of.value_or(site_.clock.now());
  rollouts_ = read_rollout_entries(connection_);
}

const RolloutEntry* History::find(std::optional<RolloutId> id) const {
  const auto found = id ? std::ranges::lower_bound(rollouts_, *id, {}, &RolloutEntry::id) : rollouts_.end();
  return found != rollouts_.end() && found->id == id ? &*found : nullptr;
}

std::string_view History::name_of(std::optional<RolloutId> id) const {
  const RolloutEntry* rollout = find(id);
  return rollout != nullptr ? rollout->name : std::string_view{};
}

const RolloutEntry& History::named(const std::string& name) const {
  return *find(choose_rollouts(rollouts_, name).at(0));
}

RolloutSnapshot History::snapshot(RolloutId id) {
  const auto outline = [&] {
    std::string text;
    connection_.query("SELECT outline FROM plans WHERE rollout = ?", id).next(text);
    return std::make_shared<const Plan>(read_outline(text));
  };
  return read_rollout(connection_, id, outline).value();
}

std::vector<RolloutSnapshot> History::current(const std::string& name) {
  std::vector<RolloutSnapshot> found;
  std::ranges::transform(choose_rollouts(rollouts_, name), std::back_inserter(found),
                         [&](RolloutId id) { return snapshot(id); });
  return found;
}

std::vector<RolloutId> History::in_sight() const {
  auto ids = choose_rollouts(rollouts_, {});
  const auto update = std::find_if(rollouts_.rbegin(), rollouts_.rend(),
                                   [](const RolloutEntry& one) { return one.purpose == Purpose::update; });
  if (update != rollouts_.rend() && std::ranges::count(ids, update->id) == 0)
    ids.insert(std::ranges::lower_bound(ids, update->id), update->id);
  return ids;
}

const std::map<std::string, RosterPod, std::less<>>& History::pods() {
  if (!pods_.empty()) return pods_;
  std::string name;
  auto pods = connection_.query("SELECT * FROM pods");
  for (RosterPod pod; pods.next(name, pod.platform, pod.gpus, pod.state, pod.listed, pod.dropped);) pods_[name] = pod;
  auto labels = connection_.query("SELECT * FROM labels ORDER BY pod, key, value");
  for (Label label; labels.next(name, label.key, label.value);) pods_[name].labels.push_back(label);
  return pods_;
}

std::vector<KeptOut> History::quarantines() {
  // A device is found by its own name, as it may have moved to another pod.
  auto rows = connection_.query(
      "SELECT coalesce(devices.pod, pods.name), coalesce(device, ''), since, reason FROM quarantines "
      "LEFT JOIN devices ON devices.name = device AND is_listed = 1 "
      "LEFT JOIN pods ON device IS NULL AND pods.name = quarantines.pod AND dropped_at IS NULL "
      "WHERE lifted_at IS NULL AND coalesce(devices.pod, pods.name) IS NOT NULL ORDER BY quarantines.rowid");
  std::vector<KeptOut> found;
  for (KeptOut row; rows.next(row.pod, row.device, row.since, row.reason);) found.push_back(row);
  return found;
}

std::vector<KeptOut> History::restraints() {
  auto rows = connection_.query(
      "SELECT pod, since, origin, kind FROM restraints JOIN pods ON name = pod WHERE dropped_at IS NULL "
      "ORDER BY restraints.rowid");
  std::vector<KeptOut> found;
  for (KeptOut row; rows.next(row.pod, row.since, row.reason, row.restraint);) found.push_back(row);
  return found;
}

}  // namespace podwave::db
