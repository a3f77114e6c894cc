#include "plans/import/merge.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/merge_parts.hpp"
#include "plans/loader/value.hpp"
#include "plans/ranges.hpp"
#include "plans/spelling.hpp"

namespace podwave::importing {
namespace {

std::string scheduler_of_nodes(const MergeRules& rules) {
  const auto& schedulers = rules.fleet.schedulers;
  std::vector<std::string_view> fitting;
  const std::string given = rules.mapping.default_for(Column::scheduler, {});
  const bool is_given = rules.mapping.has_default(Column::scheduler);
  for (const auto& [name, scheduler] : schedulers) {
    if (is_given ? name == given : scheduler.type == Scheduler::Type::slurm || schedulers.size() == 1) {
      fitting.emplace_back(name);
    }
  }
  if (fitting.size() == 1) return std::string{fitting.front()};
  throw InputError{"say with --scheduler whose topology this is; " + suggest(given, loader::keys_of(schedulers))};
}

/// An inventory lists hardware long before it has a place and an address.
void leave_out_unbuilt(std::vector<Arrival>& arrivals, const Merging& merging) {
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    const Row& row = arrival.row;
    const auto has = [&](Column column) { return !row[column].empty() || merging.mapping.has_default(column); };
    if (arrival.known != nullptr || row[Column::state] != name_of(HardwareState::absent)) return false;
    if ((has(Column::bmc) || has(Column::os)) && (has(Column::pod) || row.group)) return false;
    merging.findings.notes["left out: absent, and without an address or a pod"].push_back(arrival.name());
    return true;
  });
}

void settle(Arrival& arrival, std::initializer_list<Column> columns, const Merging& merging) {
  if (arrival.known != nullptr && arrival.former == nullptr) return;
  for (const Column column : columns) {
    if (!arrival.row[column].empty()) continue;
    std::string old = arrival.former != nullptr ? (*arrival.former)[column] : "";
    if (column == Column::role) old = lower_case(old);
    arrival.row[column] =
        merging.old_or_default(name_of(column), old, merging.mapping.default_for(column, arrival.row), arrival.name());
  }
}

/// An inventory calls all hardware active that nobody has told it about, so that alone puts none back in service.
void settle_state(Arrival& arrival, const Merging& merging) {
  std::string& state = arrival.row[Column::state];
  const HardwareState old = arrival.known != nullptr ? arrival.known->state : HardwareState::active;
  if (state == name_of(HardwareState::active)) {
    state.clear();
    if (old == HardwareState::active || merging.mapping.overwrite.contains(name_of(Column::state))) return;
    merging.findings
        .notes[fmt::format("active in the source, but kept as `{}`; --overwrite state lifts that", name_of(old))]
        .push_back(arrival.name());
  }
  if (state.empty() && old != HardwareState::active) state = name_of(old);
}

void settle_device(Arrival& arrival, const Merging& merging) {
  settle(arrival, {Column::node, Column::serial, Column::bmc, Column::os}, merging);
  settle_state(arrival, merging);
  const Row& row = arrival.row;
  Remarks& errors = merging.findings.errors;
  if (row[Column::role].empty())
    errors["no role is known; give --role, or --column role=..."].push_back(arrival.name());
  if (row[Column::bmc].empty() && row[Column::os].empty()) {
    errors["no address is known; give a pattern, such as --bmc '{name}-bmc.example' --os '{name}.example'"].push_back(
        arrival.name());
  }
}

/// The switch trays or shelves that a pattern gives a pod, unless the fleet knows the pod's under other names.
std::vector<std::string> companions_of(const Row& member, Role role, const Merging& merging) {
  const std::string ranges = merging.mapping.companions.at(role).fill(member);
  if (ranges.empty()) {
    merging.findings.errors[fmt::format("a field is empty that the names of its {} devices need", name_of(role))]
        .push_back(member[Column::pod]);
    return {};
  }
  auto names = expand_ranges(ranges);
  const Pod* pod = merging.index.pod(member[Column::pod]);
  const auto is_known = [&](const std::string& name) { return merging.index.device(name) != nullptr; };
  if (pod != nullptr && merging.index.count(*pod, role) > 0 && std::ranges::none_of(names, is_known)) names.clear();
  return names;
}

void add_companions(std::vector<Arrival>& arrivals, const std::map<std::string, PodFacts>& pods, Merging merging) {
  if (merging.mapping.companions.empty()) return;
  std::set<std::pair<std::string_view, std::string_view>> served;
  for (const Arrival& arrival : arrivals) served.emplace(arrival.row[Column::pod], arrival.row[Column::role]);
  std::vector<Row> rows;
  for (const Arrival& arrival : arrivals) {
    const std::string& pod = arrival.row[Column::pod];
    for (const auto& [role, pattern] : merging.mapping.companions) {
      if (!served.emplace(pod, name_of(role)).second) continue;
      const Profile* profile = merging.profile(pods.at(pod).platform);
      if (profile == nullptr || profile->role(role) == nullptr) continue;
      for (std::string& name : companions_of(arrival.row, role, merging)) {
        Row& row = rows.emplace_back(Row{.others = arrival.row.others, .origin = "the pattern for " + pod});
        if (merging.index.device(name) == nullptr) row[Column::rack] = arrival.row[Column::rack];
        row[Column::name] = std::move(name);
        row[Column::role] = name_of(role);
        row[Column::pod] = pod;
      }
    }
  }
  // They are no scheduler's nodes.
  merging.scheduler.clear();
  std::vector<Arrival> companions = match(std::move(rows), merging);
  std::set<std::string_view> listed;
  for (const Arrival& arrival : arrivals) listed.emplace(arrival.name());
  for (Arrival& companion : companions) {
    const Device* known = companion.known;
    if (listed.contains(companion.name()) ||
        (known != nullptr && name_of(known->role) != companion.row[Column::role])) {
      merging.findings.errors["a pattern gives this name, which is another device's"].push_back(companion.name());
    }
    settle(companion, {Column::rack}, merging);
  }
  set_aside_handwritten(companions, merging);
  arrivals.insert(arrivals.end(), std::make_move_iterator(companions.begin()),
                  std::make_move_iterator(companions.end()));
}

}  // namespace

std::string Merging::old_or_default(std::string_view column, const std::string& old, const std::string& given,
                                    const std::string& owner) const {
  if (given.empty()) return old;
  if (old.empty() || mapping.overwrite.contains(column)) return given;
  if (!equal_ignoring_case(old, given)) {
    findings.notes[fmt::format("the table's {0} is kept; --overwrite {0} puts the default in its place", column)]
        .push_back(owner);
  }
  return old;
}

Listing merge(Listing table, Listing source, const MergeRules& rules, Findings& findings) {
  const FleetIndex index{rules.fleet, table};
  const Merging merging{rules, index, findings, source.is_of_nodes ? scheduler_of_nodes(rules) : ""};
  findings.notes.merge(source.notes);

  std::vector<Arrival> arrivals = match(std::move(source.rows), merging);
  leave_out_unbuilt(arrivals, merging);
  std::set<const Row*> set_aside;
  for (Arrival& arrival : arrivals) {
    settle(arrival, {Column::role, Column::rack}, merging);
    set_aside.insert(arrival.former);
  }
  choose_pods(arrivals, source.groups, merging);
  set_aside_handwritten(arrivals, merging);
  for (const Arrival& arrival : arrivals) set_aside.erase(arrival.former);

  const auto pods = settle_pods(arrivals, merging);
  add_companions(arrivals, pods, merging);
  for (Arrival& arrival : arrivals) {
    pods.at(arrival.row[Column::pod]).write_into(arrival.row);
    settle_device(arrival, merging);
  }
  table.rows = assemble(table, std::move(arrivals), set_aside, pods, merging);
  return table;
}

}  // namespace podwave::importing
