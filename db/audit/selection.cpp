#include "db/audit/selection.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::db {
namespace {

/// A fleet with the roster's pods and only the devices that are asked for, so that a selector means here what it means
/// to every other command without the cost of the whole fleet.
class Sketch {
 public:
  explicit Sketch(History& history) : connection_(history.connection()) {
    for (const auto& [name, pod] : history.pods()) fleet.add(Pod{name, pod.platform, {}, pod.labels});
    auto aliases = connection_.query("SELECT * FROM platform_aliases");
    for (std::string platform, alias; aliases.next(platform, alias);) fleet.platform_aliases[platform].push_back(alias);
  }

  void add_stand_ins() {
    for (std::size_t index = 0; index < fleet.pods().size(); ++index) fleet.add(Device{.pod = PodId{index}});
  }

  void add_named(const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      for (const std::string_view item : split_range_list(value)) {
        if (add_known(expand_ranges(item))) continue;
        // The selector will be refused, with the nearest name.
        auto rows = connection_.query("SELECT name, pod FROM devices");
        add_all(rows);
        return;
      }
    }
  }

  Fleet fleet;

 private:
  bool add_known(const std::vector<std::string>& names) {
    const std::size_t before = fleet.devices().size();
    for (const std::string& name : names) {
      auto rows = connection_.query("SELECT name, pod FROM devices WHERE name = ?", name);
      add_all(rows);
    }
    return fleet.devices().size() > before;
  }

  void add_all(Rows& rows) {
    for (std::string name, pod; rows.next(name, pod);)
      fleet.add(Device{.name = name, .pod = fleet.find_pod(pod).value()});
  }

  Connection& connection_;
};

struct Place {
  std::int64_t first_row = 0;
  std::string device;
  std::string pod;
  Instant from;
  bool was_there_first = false;
};

/// Oldest first: where it turned up, each time that it did.
std::vector<Place> places_of(Connection& connection, const std::string& serial) {
  auto rows = connection.query(
      "SELECT id, device, pod, first_seen_at, origin FROM sightings WHERE serial = ? AND serial != '' ORDER BY id",
      serial);
  std::vector<Place> places;
  std::string origin;
  for (Place place; rows.next(place.first_row, place.device, place.pod, place.from, origin);) {
    place.was_there_first = origin == "found" && places.empty();
    if (places.empty() || origin == "swap" || places.back().device != place.device || places.back().pod != place.pod)
      places.push_back(place);
  }
  if (places.empty()) throw InputError{fmt::format("no device has been seen with the serial `{}`", printable(serial))};
  return places;
}

Instant replaced_at(Connection& connection, const Place& place) {
  Instant at = Instant::max();
  connection
      .query("SELECT first_seen_at FROM sightings WHERE device = ? AND id > ? AND origin = 'swap' ORDER BY id LIMIT 1",
             place.device, place.first_row)
      .next(at);
  return at;
}

}  // namespace

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(pattern, text); });
}

Selection::Selection(History& history, const Selector& selector, const std::vector<std::string>& serials)
    : serials_(serials.begin(), serials.end()) {
  if (!selector.empty()) select(history, selector);
  if (!serials.empty()) narrow_to_serials(history);
  for (const std::string& pod : pods_) {
    auto rows = history.connection().query(
        "SELECT rollout, only_devices FROM planned_pods WHERE pod = ? ORDER BY rollout", pod);
    const auto is_selected = [&](std::string_view device) {
      return device.empty() || !is_of_devices() || tenures_.contains(device);
    };
    RolloutId rollout;
    for (std::string only; rows.next(rollout, only);) {
      if (std::ranges::any_of(split(only, ','), is_selected)) {
        rollouts_.emplace(rollout, pod);
      } else {
        rollouts_for_others_.emplace(rollout, pod);
      }
    }
  }
}

void Selection::select(History& history, const Selector& selector) {
  Sketch sketch{history};
  selector.devices.empty() ? sketch.add_stand_ins() : sketch.add_named(selector.devices);
  for (const DeviceId id : select_devices(sketch.fleet, selector)) {
    const Device& device = sketch.fleet[id];
    const std::string& pod = sketch.fleet[device.pod].name;
    pods_.insert(pod);
    if (!selector.devices.empty()) tenures_.emplace(device.name, Tenure{pod});
  }
}

void Selection::narrow_to_serials(History& history) {
  decltype(tenures_) tenures;
  for (const std::string& serial : serials_) {
    const auto places = places_of(history.connection(), serial);
    for (auto place = places.begin(); place != places.end(); ++place) {
      if (!covers_unit(place->pod, place->device, serial)) continue;
      const Instant moved = place + 1 == places.end() ? Instant::max() : (place + 1)->from;
      tenures.emplace(place->device, Tenure{place->pod, place->was_there_first ? Instant::min() : place->from,
                                            std::min(moved, replaced_at(history.connection(), *place))});
    }
  }
  if (tenures.empty()) throw InputError{"no device matches all parts of the selection at once"};
  tenures_ = std::move(tenures);
  pods_.clear();
  for (const auto& [device, tenure] : tenures_) pods_.insert(tenure.pod);
}

bool Selection::is_small() const {
  constexpr std::size_t most_pods = 100;
  return !is_everything() && pods_.size() <= most_pods;
}

std::set<std::string> Selection::devices(History& history) const {
  std::set<std::string> names;
  for (const auto& [device, tenure] : tenures_) names.insert(device);
  if (is_of_devices()) return names;
  for (const std::string& pod : pods_) {
    auto rows = history.connection().query("SELECT name FROM devices WHERE pod = ?", pod);
    for (std::string name; rows.next(name);) names.insert(name);
  }
  return names;
}

bool Selection::covers(std::string_view pod, std::string_view device, Instant at,
                       std::optional<RolloutId> rollout) const {
  if (is_everything()) return true;
  if (!pods_.contains(pod) ||
      (device.empty() && rollout && rollouts_for_others_.contains({*rollout, std::string{pod}})))
    return false;
  if (!is_of_devices() || (device.empty() && serials_.empty())) return true;
  const auto [first, end] = device.empty() ? std::pair{tenures_.begin(), tenures_.end()} : tenures_.equal_range(device);
  return std::any_of(first, end, [&](const auto& entry) {
    const Tenure& tenure = entry.second;
    return tenure.pod == pod && tenure.from <= at && at <= tenure.until;
  });
}

bool Selection::covers_unit(std::string_view pod, std::string_view device, std::string_view serial) const {
  if (is_everything()) return true;
  return pods_.contains(pod) && (!is_of_devices() || tenures_.contains(device)) &&
         (serials_.empty() || serials_.contains(serial));
}

bool Selection::is_part_of(std::optional<RolloutId> rollout, Instant at) const {
  if (is_everything()) return true;
  if (!rollout) return false;
  const auto [first, end] = rollouts_.equal_range(*rollout);
  return std::any_of(first, end, [&](const auto& entry) { return covers(entry.second, {}, at); });
}

}  // namespace podwave::db
