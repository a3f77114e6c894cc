#include <algorithm>

#include "cli/render/history_view.hpp"
#include "cli/render/history_words.hpp"

namespace podwave::cli {
namespace {

std::string describe_change(db::Catalogue& catalogue, const db::DeviceChange& change) {
  std::vector<db::VersionChange> moves;
  std::ranges::transform(catalogue.moves_between(change.before, change.after), std::back_inserter(moves),
                         &db::Catalogue::Move::change);
  if (change.after.cause.origin == db::Origin::swap)
    moves.push_back({"serial", change.before.serial, change.after.serial});
  return moves.empty() ? "runs again what it ran before" : describe(moves);
}

void print_change_groups(db::History& history, db::Catalogue& catalogue, std::span<const db::DeviceChange> changes,
                         Sheet& sheet) {
  struct Group {
    const db::DeviceChange* first = nullptr;
    std::vector<std::string> devices;
    Extent<Instant> time;
  };
  // An hour apart, like changes are two events.
  constexpr Duration longest_gap = std::chrono::hours{1};
  std::deque<Group> groups;
  std::map<std::tuple<std::string_view, db::InventoryId, db::InventoryId, db::Origin, std::optional<RolloutId>>, Group*>
      open;
  for (const db::DeviceChange& change : changes) {
    const auto& [before, after] = change;
    const std::string_view place = after.cause.origin == db::Origin::swap ? after.device : after.pod;
    Group*& group = open[{place, before.inventory, after.inventory, after.cause.origin, after.cause.rollout}];
    if (group == nullptr || after.first_seen - group->time.most > longest_gap) group = &groups.emplace_back(&change);
    group->devices.push_back(after.device);
    group->time.add(after.cause.after.value_or(before.last_seen));
    group->time.add(after.first_seen);
  }
  const std::size_t left_out = groups.size() - std::min(groups.size(), sheet.limit().value_or(groups.size()));
  groups.erase(groups.begin(), groups.begin() + static_cast<std::ptrdiff_t>(left_out));
  sheet.begin(words("After", "Seen", "Devices", "By", "Change"));
  for (const Group& group : groups) {
    sheet.add({group.time.least, group.time.most, brief_names(group.devices),
               describe_cause(history, catalogue, group.first->after), describe_change(catalogue, *group.first)},
              tone_of(group.first->after.cause.origin));
  }
  sheet.finish(left_out > 0);
}

}  // namespace

void list_changes(db::History& history, const db::Filter& filter, Sheet& sheet) {
  db::Catalogue catalogue{history, filter};
  const auto changes = db::find_changes(history, filter, catalogue);
  if (sheet.is_table()) return print_change_groups(history, catalogue, changes, sheet);
  sheet.begin(words("after", "seen_at", "device", "pod", "serial", "component", "entry", "from", "to", "origin",
                    "rollout", "person"));
  for (const db::DeviceChange& change : changes) {
    const db::Sighting& after = change.after;
    const auto add = [&](std::string_view component, const db::VersionChange& move) {
      sheet.add({or_null(after.cause.after), after.first_seen, after.device, after.pod, or_null(after.serial),
                 or_null(component), or_null(move.entry), or_null(move.from), or_null(move.to),
                 name_of(after.cause.origin), or_null(history.name_of(after.cause.rollout)),
                 or_null(catalogue.person_behind(after))});
    };
    const auto& moves = catalogue.moves_between(change.before, after);
    if (after.cause.origin == db::Origin::swap) add({}, {"serial", change.before.serial, after.serial});
    if (after.cause.origin != db::Origin::swap && moves.empty()) add({}, {});
    for (const auto& move : moves) add(move.component, move.change);
  }
  sheet.finish();
}

}  // namespace podwave::cli
