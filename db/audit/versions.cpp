#include "db/audit/versions.hpp"

#include <algorithm>

namespace podwave::db {
namespace {

/// One device's, oldest first.
using Sightings = std::span<const Sighting>;

void for_each_device(History& history, const Selection& hardware, const std::function<void(Sightings)>& take) {
  std::vector<Sighting> own;
  const auto hand_over = [&] {
    if (!own.empty()) take(own);
    own.clear();
  };
  const auto read = [&](Rows rows) {
    for (Sighting row; rows.next(row.device, row.pod, row.serial, row.inventory, row.first_seen, row.last_seen,
                                 row.cause.origin, row.cause.rollout, row.cause.after);) {
      if (!own.empty() && own.back().device != row.device) hand_over();
      own.push_back(row);
    }
    hand_over();
  };
  Connection& connection = history.connection();
  if (hardware.is_everything()) {
    return read(connection.query(
        "SELECT device, pod, serial, inventory, first_seen_at, last_seen_at, origin, rollout, changed_after "
        "FROM sightings ORDER BY device, id"));
  }
  for (const std::string& device : hardware.devices(history)) {
    read(connection.query(
        "SELECT device, pod, serial, inventory, first_seen_at, last_seen_at, origin, rollout, changed_after "
        "FROM sightings WHERE device = ? ORDER BY id",
        device));
  }
}

bool is_selected(const Filter& filter, const Sighting& sighting) {
  return filter.hardware.covers_unit(sighting.pod, sighting.device, sighting.serial);
}

bool has_wanted_cause(const Filter& filter, Catalogue& catalogue, const Sighting& sighting) {
  return (!filter.rollout || filter.rollout == sighting.cause.rollout) &&
         matches_any(filter.outcomes, name_of(sighting.cause.origin)) &&
         (filter.people.empty() || matches_any(filter.people, catalogue.person_behind(sighting)));
}

/// A rollback that ends where the last reading was: what ran in between was never read.
bool is_round_trip(Catalogue& catalogue, const Sighting& before, const Sighting& after) {
  return after.cause.origin == Origin::rollback &&
         catalogue.inventory(before.inventory) == catalogue.inventory(after.inventory);
}

bool runs_on(Catalogue& catalogue, const std::string& entry, const Sighting& before, const Sighting& after) {
  if (after.cause.origin == Origin::unchanged) return true;
  if (after.cause.origin == Origin::swap || is_round_trip(catalogue, before, after)) return false;
  const Inventory& earlier = catalogue.inventory(before.inventory);
  const Inventory& later = catalogue.inventory(after.inventory);
  const auto was = earlier.find(entry);
  const auto is = later.find(entry);
  return was != earlier.end() && is != later.end() && was->second == is->second;
}

Certainty certainty_of(const Sighting& last, const Sighting* next, Instant at) {
  if (at <= last.last_seen) return Certainty::confirmed;
  return next != nullptr && at > next->cause.after ? Certainty::changing : Certainty::last_seen;
}

}  // namespace

Certainty Run::certainty_at(Instant at) const {
  return certainty_of(last, next, at);
}

void for_each_run(History& history, const Filter& filter, Catalogue& catalogue,
                  const std::function<void(const Run&)>& take) {
  for_each_device(history, filter.hardware, [&](Sightings own) {
    for (auto first = own.begin(); first != own.end() && first->first_seen <= filter.period.until; ++first) {
      if (!has_wanted_cause(filter, catalogue, *first)) continue;
      for (const Catalogue::Entry& entry : catalogue.entries_of(*first)) {
        if (first != own.begin() && runs_on(catalogue, entry.id, *(first - 1), *first)) continue;
        auto next = first + 1;
        while (next != own.end() && runs_on(catalogue, entry.id, *(next - 1), *next)) ++next;
        if (next != own.end() && next->first_seen <= filter.period.since) continue;
        if (std::any_of(first, next, [&](const Sighting& one) { return is_selected(filter, one); }))
          take({entry, *first, *(next - 1), next == own.end() ? nullptr : &*next});
      }
    }
  });
}

std::size_t for_each_stand(History& history, const Filter& filter, Catalogue& catalogue,
                           const std::function<void(const Stand&)>& take) {
  const Instant at = filter.period.until;
  const auto is_unchanged = [](const Sighting& one) { return one.cause.origin == Origin::unchanged; };
  std::size_t unread = 0;
  for_each_device(history, filter.hardware, [&](Sightings own) {
    const auto later = std::ranges::find_if(own, [&](const Sighting& one) { return one.first_seen > at; });
    if (later == own.begin()) {
      unread += is_selected(filter, own.front()) ? 1 : 0;
      return;
    }
    auto first = later - 1;
    if (!is_selected(filter, *first) || catalogue.entries_of(*first).empty()) return;
    while (first != own.begin() && is_unchanged(*first)) --first;
    const auto end = std::find_if_not(later, own.end(), is_unchanged);
    const Sighting* next = end == own.end() ? nullptr : &*end;
    take({*first, *(end - 1), certainty_of(*(end - 1), next, at), next});
  });
  return unread;
}

std::vector<DeviceChange> find_changes(History& history, const Filter& filter, Catalogue& catalogue) {
  const bool asks_for_entries = !filter.components.empty() || !filter.versions.empty();
  std::vector<DeviceChange> changes;
  for_each_device(history, filter.hardware, [&](Sightings own) {
    for (auto after = own.begin() + 1; after != own.end(); ++after) {
      const Sighting& before = *(after - 1);
      const bool is_wanted = after->cause.origin != Origin::unchanged &&
                             filter.period.overlaps(after->cause.after.value_or(before.last_seen), after->first_seen) &&
                             (is_selected(filter, before) || is_selected(filter, *after)) &&
                             has_wanted_cause(filter, catalogue, *after) &&
                             (!asks_for_entries || !catalogue.moves_between(before, *after).empty());
      if (is_wanted) changes.push_back({before, *after});
    }
  });
  std::ranges::stable_sort(changes, {}, [](const DeviceChange& change) { return change.after.first_seen; });
  return changes;
}

}  // namespace podwave::db
