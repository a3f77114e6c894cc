#include <algorithm>

#include <fmt/core.h>

#include "cli/render/history_view.hpp"
#include "cli/render/history_words.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Until it was found gone, or its pod left the fleet, or until now.
Duration length_of(db::History& history, const db::Run& run) {
  const auto pod = history.pods().find(run.last.pod);
  const auto left = pod == history.pods().end() ? std::nullopt : pod->second.dropped;
  return (run.next != nullptr ? run.next->first_seen : left.value_or(history.now())) - run.first.first_seen;
}

class RunGroups {
 public:
  RunGroups(db::History& history, db::Catalogue& catalogue) : history_(history), catalogue_(catalogue) {}

  void add(const db::Run& run) {
    const db::Catalogue::Entry& entry = run.entry;
    const auto& cause = run.cause;
    const auto end = run.next != nullptr ? std::optional{run.next->cause.origin} : std::nullopt;
    Group& group = groups_[{run.first.pod, entry.component, entry.version, cause.origin, cause.rollout, end}];
    if (group.devices.empty()) group.cause = describe_cause(history_, catalogue_, cause, run.first);
    group.devices.insert(run.first.device);
    group.entries.insert(entry.id);
    group.first_seen.add(run.was_read() ? run.first.first_seen : *cause.after);
    group.last_seen.add(run.last.last_seen);
    group.length.add(length_of(history_, run));
    if (run.was_read()) devices_[run.first.device] |= run.next == nullptr;
    if (!run.was_read()) unread_.insert(run.first.device);
  }

  void print(Sheet& sheet, bool is_of_one_version) const {
    std::vector<const decltype(groups_)::value_type*> ordered;
    std::ranges::transform(groups_, std::back_inserter(ordered), [](const auto& group) { return &group; });
    std::ranges::stable_sort(ordered, {}, [](const auto* group) { return group->second.first_seen.least; });
    sheet.begin(words("Devices", "Component", "Entries", "Version", "First seen", "Last seen", "Ran for", "Came with"));
    for (const auto* each : ordered) {
      const auto& [pod, component, version, origin, rollout, end] = each->first;
      const Group& group = each->second;
      const std::string entries = db::brief_entries({group.entries.begin(), group.entries.end()});
      const std::string length =
          describe_extent(format_duration(group.length.least), format_duration(group.length.most));
      const bool was_read = origin != db::Origin::unread;
      sheet.add(
          {brief_names({group.devices.begin(), group.devices.end()}), component, entries, version,
           was_read ? db::Cell{group.first_seen.least} : "never", was_read ? db::Cell{group.last_seen.most} : "never",
           !was_read ? "unknown"
           : end     ? length
                     : length + ", so far",
           group.cause},
          tone_of(origin));
    }
    sheet.finish();
    if (!is_of_one_version || groups_.empty()) return;
    const auto still = std::ranges::count(devices_, true, &decltype(devices_)::value_type::second);
    const auto unread =
        std::ranges::count_if(unread_, [&](const std::string& device) { return !devices_.contains(device); });
    sheet.conclude(
        fmt::format("{} ran it; {} did when last read.{}", count_of(devices_.size(), "device"),
                    with_commas(static_cast<std::size_t>(still)),
                    unread == 0 ? "" : fmt::format(" On {} more it was installed, and never read back.", unread)));
  }

 private:
  struct Group {
    std::set<std::string> devices;
    std::set<std::string> entries;
    Extent<Instant> first_seen;
    Extent<Instant> last_seen;
    Extent<Duration> length;
    std::string cause;
  };
  /// The pod, the component, the version, and how it came and went.
  using Key = std::tuple<std::string, std::string, std::string, db::Origin, std::optional<RolloutId>,
                         std::optional<db::Origin>>;

  db::History& history_;
  db::Catalogue& catalogue_;
  std::map<Key, Group> groups_;
  /// With whether it still runs one of them.
  std::map<std::string, bool> devices_;
  std::set<std::string> unread_;
};

}  // namespace

void list_versions(db::History& history, const db::Filter& filter, Sheet& sheet) {
  db::Catalogue catalogue{history, filter};
  if (sheet.is_table()) {
    RunGroups groups{history, catalogue};
    db::for_each_run(history, filter, catalogue, [&](const db::Run& run) { groups.add(run); });
    return groups.print(sheet, !filter.versions.empty());
  }
  sheet.begin(words("device", "pod", "serial", "component", "entry", "version", "first_seen_at", "last_seen_at",
                    "gone_at", "ran_s", "origin", "rollout", "person"));
  db::for_each_run(history, filter, catalogue, [&](const db::Run& run) {
    const db::Sighting& first = run.first;
    sheet.add({first.device, run.last.pod, or_blank(first.serial), or_blank(run.entry.component), run.entry.id,
               run.entry.version, if_read(run, first.first_seen), if_read(run, run.last.last_seen),
               run.next != nullptr ? db::Cell{run.next->first_seen} : db::Cell{}, if_read(run, length_of(history, run)),
               name_of(run.cause.origin), or_blank(history.name_of(run.cause.rollout)),
               or_blank(catalogue.person_behind(run.cause, first))});
  });
  sheet.finish();
}

}  // namespace podwave::cli
