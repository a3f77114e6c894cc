#include <algorithm>

#include <fmt/core.h>

#include "cli/render/history_view.hpp"
#include "cli/render/history_words.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Devices that ran the same, for the same reason.
struct StandGroup {
  db::Sighting first;
  db::Certainty certainty{};
  /// Set only while it is changing.
  std::optional<db::Sighting> next;
  /// What podwave had begun to install, likewise.
  std::string installs;
  std::vector<std::string> devices;
  Extent<Instant> first_seen;
  Extent<Instant> last_seen;
};

std::string describe_certainty(db::History& history, db::Catalogue& catalogue, const StandGroup& group,
                               const Times& times) {
  const std::string last =
      describe_extent(times.to_the_second(group.last_seen.least), times.to_the_second(group.last_seen.most));
  if (group.certainty == db::Certainty::confirmed)
    return fmt::format("Confirmed: it was still so when read at {}.", last);
  if (group.certainty == db::Certainty::last_seen)
    return fmt::format("Last seen so at {}; no later reading confirms it.", last);
  const std::string cause =
      group.next ? "changed around that moment by " + describe_cause(history, catalogue, group.next->cause, *group.next)
                 : "not read since podwave began to install on it";
  return fmt::format("Uncertain: last seen at {}, and {}.", last, cause);
}

/// What else the entry may have run by then.
std::string alternatives_to(const db::Catalogue::Entry& entry, db::Catalogue& catalogue, const StandGroup& group) {
  std::set<std::string> versions;
  for (const auto& move :
       group.next ? catalogue.moves_between(group.first, *group.next) : std::vector<db::Catalogue::Move>{}) {
    if (move.change.entry == entry.id) versions.insert(move.change.to);
  }
  for (const db::Install& install : catalogue.installs(group.installs)) {
    for (const Expectation& expected : install.target.expect) {
      if (matches_pattern(expected.pattern, entry.id)) versions.insert(expected.versions.front());
    }
  }
  std::erase_if(versions, [&](const std::string& version) { return same_version(version, entry.version); });
  return versions.empty() ? "" : ", or by then " + join(std::vector(versions.begin(), versions.end()), " or ");
}

Lines describe_group(db::History& history, db::Catalogue& catalogue, const StandGroup& group, const Times& times) {
  const bool is_one = group.devices.size() == 1;
  const std::string serial = group.first.serial.empty() ? "no serial" : "serial " + group.first.serial;
  const bool is_changing = group.certainty == db::Certainty::changing;
  Lines lines{
      {},
      {fmt::format("{} ({})", brief_names(group.devices), is_one ? serial : count_of(group.devices.size(), "device")),
       Tone::strong},
      {fmt::format(
          "  First seen so at {}, with {}.",
          describe_extent(times.to_the_second(group.first_seen.least), times.to_the_second(group.first_seen.most)),
          describe_cause(history, catalogue, group.first.cause, group.first))},
      {"  " + describe_certainty(history, catalogue, group, times), is_changing ? Tone::warning : Tone::plain}};
  // Those of no component come last.
  std::map<std::tuple<bool, std::string_view, std::string>, std::vector<std::string>> rows;
  for (const db::Catalogue::Entry& entry : catalogue.entries_of(group.first))
    rows[{entry.component.empty(), entry.component, entry.version + alternatives_to(entry, catalogue, group)}]
        .push_back(entry.id);
  Table table;
  for (const auto& [key, entries] : rows)
    table.add({std::string{std::get<1>(key)}, std::get<2>(key), db::brief_entries(entries)});
  append(lines, table.lines(4));
  return lines;
}

Line describe_unread(std::size_t devices) {
  return {fmt::format("Nothing is known of {}, first read only later.", count_of(devices, "device")), Tone::warning};
}

}  // namespace

void list_versions_at(db::History& history, const db::Filter& filter, Sheet& sheet, const Console& console) {
  db::Catalogue catalogue{history, filter};
  sheet.begin(words("device", "pod", "serial", "component", "entry", "version", "certainty", "first_seen_at",
                    "last_seen_at", "origin", "rollout", "person"));
  const std::size_t unread = db::for_each_run(history, filter, catalogue, [&](const db::Run& run) {
    const db::Sighting& first = run.first;
    sheet.add({first.device, run.last.pod, or_blank(first.serial), or_blank(run.entry.component), run.entry.id,
               run.entry.version, name_of(run.certainty_at(filter.period.until)), if_read(run, first.first_seen),
               if_read(run, run.last.last_seen), name_of(run.cause.origin),
               or_blank(history.name_of(run.cause.rollout)), or_blank(catalogue.person_behind(run.cause, first))});
  });
  sheet.finish();
  if (unread > 0) console.say(Lines{describe_unread(unread)});
}

Lines describe_versions_at(db::History& history, const db::Filter& filter, const Times& times,
                           std::optional<std::size_t> most_groups) {
  db::Catalogue catalogue{history, filter};
  using Reason = std::tuple<db::InventoryId, db::Origin, std::optional<RolloutId>, std::string_view>;
  const auto reason_of = [&](const db::Sighting& one) {
    return Reason{one.inventory, one.cause.origin, one.cause.rollout, catalogue.person_behind(one.cause, one)};
  };
  std::deque<StandGroup> groups;
  std::map<std::tuple<Reason, db::Certainty, Reason, std::string>, StandGroup*> known;
  const std::size_t unread = db::for_each_stand(history, filter, catalogue, [&](const db::Stand& stand) {
    const bool is_changing = stand.certainty == db::Certainty::changing;
    const db::Sighting* next = is_changing ? stand.next : nullptr;
    const std::string installs = !is_changing ? "" : next != nullptr ? next->installed : stand.last.installing;
    StandGroup*& group =
        known[{reason_of(stand.first), stand.certainty, next != nullptr ? reason_of(*next) : Reason{}, installs}];
    if (group == nullptr)
      group = &groups.emplace_back(stand.first, stand.certainty, next != nullptr ? std::optional{*next} : std::nullopt,
                                   installs);
    group->devices.push_back(stand.first.device);
    group->first_seen.add(stand.first.first_seen);
    group->last_seen.add(stand.last.last_seen);
  });

  Lines lines{{fmt::format("At {}:", times.to_the_second(filter.period.until)), Tone::strong}};
  const std::size_t shown = std::min(groups.size(), most_groups.value_or(groups.size()));
  for (std::size_t index = 0; index < shown; ++index)
    append(lines, describe_group(history, catalogue, groups[index], times));
  if (shown < groups.size())
    append(lines, {{}, {fmt::format("And {} more; `--limit 0` gives all.", count_of(groups.size() - shown, "group"))}});
  if (unread > 0) append(lines, {{}, describe_unread(unread)});
  if (groups.empty() && unread == 0) lines.push_back({"Nothing in the history matches."});
  return lines;
}

}  // namespace podwave::cli
