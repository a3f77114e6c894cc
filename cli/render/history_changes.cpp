#include <algorithm>

#include "cli/render/history_view.hpp"
#include "cli/render/history_words.hpp"

namespace podwave::cli {
namespace {

std::string describe_moves(const db::DeviceChange& change) {
  std::vector<db::VersionChange> moves(change.moves.size());
  std::ranges::transform(change.moves, moves.begin(), &db::Catalogue::Move::change);
  return describe(moves);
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
  using Key = std::tuple<std::string_view, db::InventoryId, db::InventoryId, std::string_view, db::Origin,
                         std::optional<RolloutId>>;
  std::map<Key, Group*> open;
  for (const db::DeviceChange& change : changes) {
    const db::Sighting& latest = change.latest();
    const Instant began = change.cause.after.value_or(change.before.last_seen);
    const Instant seen = change.after ? latest.first_seen : began;
    Group*& group = open[{change.cause.origin == db::Origin::swap ? latest.device : latest.pod, change.before.inventory,
                          latest.inventory, change.after ? latest.installed : latest.installing, change.cause.origin,
                          change.cause.rollout}];
    if (group == nullptr || seen - group->time.most > longest_gap) group = &groups.emplace_back(&change);
    group->devices.push_back(latest.device);
    group->time.add(began);
    group->time.add(seen);
  }
  const std::size_t left_out = groups.size() - std::min(groups.size(), sheet.limit().value_or(groups.size()));
  groups.erase(groups.begin(), groups.begin() + static_cast<std::ptrdiff_t>(left_out));
  sheet.begin(words("After", "Seen", "Devices", "By", "Change"));
  for (const Group& group : groups) {
    const db::DeviceChange& change = *group.first;
    sheet.add({group.time.least, change.after ? db::Cell{group.time.most} : "not yet", brief_names(group.devices),
               describe_cause(history, catalogue, change.cause, change.latest()), describe_moves(change)},
              tone_of(change.cause.origin));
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
    const db::Sighting& latest = change.latest();
    for (const auto& [component, move] : change.moves) {
      sheet.add({or_blank(change.cause.after), change.after ? db::Cell{latest.first_seen} : db::Cell{}, latest.device,
                 latest.pod, or_blank(latest.serial), or_blank(component), move.entry, or_blank(move.from), move.to,
                 name_of(change.cause.origin), or_blank(history.name_of(change.cause.rollout)),
                 or_blank(catalogue.person_behind(change.cause, latest))});
    }
  }
  sheet.finish();
}

}  // namespace podwave::cli
