#include "db/audit/versions.hpp"

#include <algorithm>

namespace podwave::db {
namespace {

/// Oldest first.
using DeviceSightings = std::span<const Sighting>;

void for_each_device(History& history, const Selection& hardware, const std::function<void(DeviceSightings)>& take) {
  std::vector<Sighting> own;
  const auto hand_over = [&] {
    if (!own.empty()) take(own);
    own.clear();
  };
  const auto read = [&](Rows rows) {
    for (Sighting row;
         rows.next(row.device, row.pod, row.serial, row.inventory, row.first_seen, row.last_seen, row.cause.origin,
                   row.cause.rollout, row.cause.after, row.installed, row.installing, row.installing_since);) {
      if (!own.empty() && own.back().device != row.device) hand_over();
      row.previously_seen = own.empty() ? std::nullopt : std::optional{own.back().last_seen};
      own.push_back(row);
    }
    hand_over();
  };
  Connection& connection = history.connection();
  if (hardware.is_everything()) {
    return read(connection.query(
        "SELECT device, pod, serial, inventory, first_seen_at, last_seen_at, origin, rollout, changed_after, "
        "installed, installing, installing_since "
        "FROM sightings ORDER BY device, id"));
  }
  for (const std::string& device : hardware.devices(history)) {
    read(connection.query(
        "SELECT device, pod, serial, inventory, first_seen_at, last_seen_at, origin, rollout, changed_after, "
        "installed, installing, installing_since "
        "FROM sightings WHERE device = ? ORDER BY id",
        device));
  }
}

bool is_selected(const Filter& filter, const Sighting& sighting) {
  return filter.hardware.covers_unit(sighting.pod, sighting.device, sighting.serial);
}

bool has_left_before(History& history, const Sighting& sighting, Instant at) {
  const auto pod = history.pods().find(sighting.pod);
  return pod != history.pods().end() && pod->second.dropped && *pod->second.dropped < at;
}

bool is_wanted(const Filter& filter, Catalogue& catalogue, const Cause& cause, const Sighting& sighting) {
  return (!filter.rollout || filter.rollout == cause.rollout) && matches_any(filter.outcomes, name_of(cause.origin)) &&
         (filter.people.empty() || matches_any(filter.people, catalogue.person_behind(cause, sighting)));
}

bool runs_on(Catalogue& catalogue, const Catalogue::Entry& entry, const Sighting& before, const Sighting& after) {
  if (after.cause.origin == Origin::unchanged) return true;
  // A rollback may end where the last reading was, and what ran in between was never read.
  if (after.cause.origin == Origin::swap || catalogue.is_among(entry.component, after.installed, true)) return false;
  const Inventory& earlier = catalogue.inventory(before.inventory);
  const Inventory& later = catalogue.inventory(after.inventory);
  const auto was = earlier.find(entry.id);
  const auto is = later.find(entry.id);
  return was != earlier.end() && is != later.end() && was->second == is->second;
}

/// Installs after one reading, of which neither it nor the next shows anything.
struct Unread {
  Cause cause;
  Catalogue::Entry entry;
};

std::vector<Unread> unread_after(Catalogue& catalogue, const Sighting& before, const Sighting* next) {
  std::vector<Unread> found;
  const auto since = next != nullptr ? next->cause.after : before.installing_since;
  for (auto& [install, entry] :
       catalogue.unseen_of(next != nullptr ? next->installed : before.installing, next != nullptr ? *next : before)) {
    // One that is still to show after the next reading is told there.
    if (next != nullptr && catalogue.is_among(entry.component, next->installing)) continue;
    found.push_back(
        {{Origin::unread, install->rollout, std::max(since, std::optional{before.last_seen})}, std::move(entry)});
  }
  return found;
}

Certainty certainty_of(const Sighting& last, std::optional<Instant> in_doubt_after, Instant at) {
  if (at <= last.last_seen) return Certainty::confirmed;
  return in_doubt_after && at > *in_doubt_after ? Certainty::changing : Certainty::last_seen;
}

class RunFinder {
 public:
  RunFinder(const Filter& filter, Catalogue& catalogue, const std::function<void(const Run&)>& take)
      : filter_(filter), catalogue_(catalogue), take_(take) {}

  void find_in(DeviceSightings own) {
    for (auto first = own.begin(); first != own.end() && first->first_seen <= filter_.period.until; ++first) {
      for (const Catalogue::Entry& entry : catalogue_.entries_of(*first)) {
        if (first == own.begin() || !runs_on(catalogue_, entry, *(first - 1), *first))
          follow(entry, {first, own.end()});
      }
      add_unread(*first, first + 1 == own.end() ? nullptr : &*(first + 1));
    }
  }

 private:
  void follow(const Catalogue::Entry& entry, DeviceSightings from) {
    Run run{entry, catalogue_.cause_of(entry.component, from.front()), from.front(), from.front()};
    auto next = from.begin() + 1;
    while (next != from.end() && runs_on(catalogue_, entry, *(next - 1), *next)) ++next;
    if (next != from.end() && next->first_seen <= filter_.period.since) return;
    if (!is_wanted(filter_, catalogue_, run.cause, run.first)) return;
    if (std::none_of(from.begin(), next, [&](const Sighting& one) { return is_selected(filter_, one); })) return;
    const Sighting& last = *(next - 1);
    if (next != from.end())
      return take_({entry, run.cause, run.first, last, &*next, catalogue_.cause_of(entry.component, *next).after});
    take_({entry, run.cause, run.first, last, nullptr,
           catalogue_.is_among(entry.component, last.installing) ? last.installing_since : std::nullopt});
  }

  void add_unread(const Sighting& before, const Sighting* next) {
    if (!is_selected(filter_, before)) return;
    for (const auto& [cause, entry] : unread_after(catalogue_, before, next)) {
      const bool is_in_period = filter_.period.overlaps(
          *cause.after + Duration{1}, next != nullptr ? next->first_seen - Duration{1} : Instant::max());
      if (is_in_period && is_wanted(filter_, catalogue_, cause, before))
        take_({entry, cause, before, before, next, cause.after});
    }
  }

  const Filter& filter_;
  Catalogue& catalogue_;
  const std::function<void(const Run&)>& take_;
};

/// From the earliest time at which any of the device's versions may have changed.
std::optional<Instant> doubt_about(Catalogue& catalogue, const Sighting& last, const Sighting* next) {
  if (next == nullptr) return last.installing_since;
  const auto is_alongside = [&](const Catalogue::Move& move) {
    return catalogue.cause_of(move.component, *next).origin == Origin::alongside;
  };
  return std::ranges::any_of(catalogue.moves_between(last, *next), is_alongside) ? next->previously_seen
                                                                                 : next->cause.after;
}

/// By their causes.
std::vector<DeviceChange> changes_after(Catalogue& catalogue, const Filter& filter, const Sighting& before,
                                        const Sighting* next) {
  std::vector<DeviceChange> changes;
  const auto add = [&](const Cause& cause, Catalogue::Move move) {
    const auto is_alike = [&](const DeviceChange& one) {
      return one.cause.origin == cause.origin && one.cause.rollout == cause.rollout;
    };
    auto change = std::ranges::find_if(changes, is_alike);
    if (change == changes.end())
      change = changes.insert(change, {cause, before, next != nullptr ? std::optional{*next} : std::nullopt});
    change->moves.push_back(std::move(move));
  };
  for (const auto& [cause, entry] : unread_after(catalogue, before, next))
    add(cause, {entry.component, {entry.id, {}, entry.version}});
  if (next == nullptr || next->cause.origin == Origin::unchanged) return changes;
  const auto& moves = catalogue.moves_between(before, *next);
  const bool asks_for_entries = !filter.components.empty() || !filter.versions.empty();
  if (next->cause.origin == Origin::swap && !asks_for_entries)
    add(next->cause, {{}, {"serial", before.serial, next->serial}});
  for (const Catalogue::Move& move : moves) add(catalogue.cause_of(move.component, *next), move);
  for (const auto& [id, component, version] : catalogue.entries_of(*next)) {
    const bool has_moved =
        std::ranges::count(moves, id, [](const Catalogue::Move& move) { return move.change.entry; }) > 0;
    if (!has_moved && catalogue.is_among(component, next->installed, true))
      add(next->cause, {component, {id, "unknown", version}});
  }
  return changes;
}

}  // namespace

Certainty Run::certainty_at(Instant at) const {
  return certainty_of(last, in_doubt_after, at);
}

std::size_t for_each_run(History& history, const Filter& filter, Catalogue& catalogue,
                         const std::function<void(const Run&)>& take) {
  RunFinder finder{filter, catalogue, take};
  std::size_t unread = 0;
  for_each_device(history, filter.hardware, [&](DeviceSightings own) {
    if (own.front().first_seen > filter.period.until && is_selected(filter, own.front())) ++unread;
    if (!has_left_before(history, own.back(), filter.period.since)) finder.find_in(own);
  });
  return unread;
}

std::size_t for_each_stand(History& history, const Filter& filter, Catalogue& catalogue,
                           const std::function<void(const Stand&)>& take) {
  const Instant at = filter.period.until;
  const auto is_unchanged = [](const Sighting& one) { return one.cause.origin == Origin::unchanged; };
  std::size_t unread = 0;
  for_each_device(history, filter.hardware, [&](DeviceSightings own) {
    const auto later = std::ranges::find_if(own, [&](const Sighting& one) { return one.first_seen > at; });
    if (later == own.begin()) {
      unread += is_selected(filter, own.front()) ? 1 : 0;
      return;
    }
    auto first = later - 1;
    if (!is_selected(filter, *first) || catalogue.entries_of(*first).empty() ||
        has_left_before(history, own.back(), at))
      return;
    while (first != own.begin() && is_unchanged(*first)) --first;
    const auto end = std::find_if_not(later, own.end(), is_unchanged);
    const Sighting& last = *(end - 1);
    const Sighting* next = end == own.end() ? nullptr : &*end;
    take({*first, last, certainty_of(last, at > last.last_seen ? doubt_about(catalogue, last, next) : std::nullopt, at),
          next});
  });
  return unread;
}

std::vector<DeviceChange> find_changes(History& history, const Filter& filter, Catalogue& catalogue) {
  std::vector<DeviceChange> found;
  for_each_device(history, filter.hardware, [&](DeviceSightings own) {
    for (auto before = own.begin(); before != own.end(); ++before) {
      const Sighting* next = before + 1 == own.end() ? nullptr : &*(before + 1);
      const Instant seen = next != nullptr ? next->first_seen : Instant::max();
      const bool is_of_selected = is_selected(filter, *before) || (next != nullptr && is_selected(filter, *next));
      if (!is_of_selected || !filter.period.overlaps(before->last_seen, seen)) continue;
      for (DeviceChange& change : changes_after(catalogue, filter, *before, next)) {
        if (filter.period.overlaps(change.cause.after.value_or(before->last_seen), seen) &&
            is_wanted(filter, catalogue, change.cause, change.latest()))
          found.push_back(std::move(change));
      }
    }
  });
  std::ranges::stable_sort(found, {}, [](const DeviceChange& change) {
    return change.after ? change.after->first_seen : *change.cause.after;
  });
  return found;
}

}  // namespace podwave::db
