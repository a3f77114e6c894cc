#include "cli/app/dossier.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "cli/render/layout.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

struct History {
  std::string serial;
  std::vector<db::Stint> stints;
  std::vector<db::PastQuarantine> quarantines;
  std::vector<db::RetirementFlag> flags;
  std::vector<db::JournalEntry> events;
  std::vector<db::StoredVerdict> verdicts;
  std::map<RolloutId, std::string> rollouts;

  [[nodiscard]] std::string rollout_name(std::optional<RolloutId> id) const {
    const auto found = id ? rollouts.find(*id) : rollouts.end();
    return found == rollouts.end() ? "-" : found->second;
  }
};

/// With those that the same serial had in other places.
std::vector<db::StoredVerdict> verdicts_on(db::Verdicts& store, const std::string& pod, const std::string& device,
                                           const History& history) {
  std::vector<db::StoredVerdict> verdicts = store.of_pod(pod);
  std::set<std::string> places{device};
  for (const db::Stint& stint : history.stints) places.insert(stint.device);
  for (const std::string& place : places) {
    for (db::StoredVerdict& stored : store.of_device(place)) {
      if (place == device || stored.serial == history.serial) verdicts.push_back(std::move(stored));
    }
  }
  std::ranges::sort(verdicts, {}, &db::StoredVerdict::id);
  return verdicts;
}

History read_history(Site& site, const Device& device) {
  db::Database& database = site.database();
  db::Connection& connection = database.connection();
  const std::string& pod = site.fleet()[device.pod].name;
  const auto reading = database.transaction(db::Transaction::Mode::read);
  History history{.serial = db::latest_serial(connection, device.name)};
  history.stints = db::stints_of(connection, device.name, history.serial);
  history.quarantines = db::quarantines_of(connection, pod, device.name, history.serial);
  history.flags = db::retirement_flags(connection, site.now());
  std::erase_if(history.flags, [&](const db::RetirementFlag& flag) { return flag.device != device.name; });
  history.events = db::events_of(connection, pod, device.name);
  history.verdicts = verdicts_on(database.verdicts(), pod, device.name, history);
  for (const db::RolloutListing& listing : database.rollouts()) history.rollouts[listing.id] = listing.name;
  return history;
}

std::string text_of(const Lines& lines) {
  std::string text;
  for (const Line& line : lines) text.append(printable(line.text, 100'000)).append("\n");
  return text;
}

std::string subject(const std::string& pod, const std::string& device, const std::string& serial = {}) {
  if (device.empty()) return "pod " + pod;
  return serial.empty() ? device : fmt::format("{} (serial {})", device, serial);
}

/// All of a unit's first versions, and from then on what has changed.
Lines describe_versions(const std::vector<db::Stint>& stints) {
  Lines lines;
  std::map<std::string, Inventory> by_serial;
  for (const db::Stint& stint : stints) {
    lines.push_back({fmt::format("  {} to {}: {}", format_instant(stint.first_seen), format_instant(stint.last_seen),
                                 subject("", stint.device, stint.serial))});
    const Inventory before = std::exchange(by_serial[stint.serial], stint.inventory);
    Table table;
    for (const auto& [entry, version] : stint.inventory) {
      const auto earlier = before.find(entry);
      if (earlier == before.end()) {
        table.add({entry, version.value_or("unknown")});
      } else if (earlier->second != version) {
        table.add({entry, version.value_or("unknown"), "was " + earlier->second.value_or("unknown")});
      }
    }
    for (const auto& [entry, version] : before) {
      if (!stint.inventory.contains(entry)) table.add({entry, "no longer listed"});
    }
    append(lines, table.lines(4));
  }
  return lines;
}

Lines describe_quarantines(const std::vector<db::PastQuarantine>& quarantines) {
  Table table;
  for (const db::PastQuarantine& past : quarantines) {
    const std::string_view how = past.was_validated ? "validated" : "released untested";
    table.add({format_instant(past.since), subject(past.pod, past.device, past.serial),
               past.lifted ? fmt::format("{} {}", how, format_instant(*past.lifted)) : "still out", past.reason});
  }
  return table.lines();
}

Lines describe_failures(const History& history) {
  Table table;
  for (const db::StoredVerdict& stored : history.verdicts) {
    if (stored.verdict.kind == Verdict::Kind::pass) continue;
    table.add({format_instant(stored.at), subject(stored.pod, stored.device), std::string{name_of(stored.gate)},
               std::string{name_of(stored.verdict.kind)}, stored.verdict.detail});
  }
  return table.lines();
}

std::string summarise(const Site& site, const Device& device, const History& history) {
  const Pod& pod = site.fleet()[device.pod];
  Table identity;
  identity.add({"Role", std::string{name_of(device.role)}});
  identity.add({"Platform", pod.platform});
  identity.add({"Pod", pod.name});
  if (!device.rack.empty()) identity.add({"Rack", device.rack});
  identity.add({"Serial last seen", history.serial.empty() ? "none" : history.serial});
  if (!device.serial.empty()) identity.add({"Serial in the fleet file", device.serial});
  Table flags;
  for (const db::RetirementFlag& flag : history.flags) {
    flags.add({subject("", flag.device, flag.serial) + (flag.is_installed ? "" : ", since swapped out"), flag.reason});
  }

  Lines lines{{fmt::format("Evidence on {}, gathered by podwave at {}", device.name, format_instant(site.now()))}};
  append(lines, identity.lines());
  const auto add_section = [&](const std::string& heading, const Lines& section) {
    lines.emplace_back();
    lines.push_back({heading + (section.empty() ? ": none" : ":")});
    append(lines, section);
  };
  add_section("Flags for retirement", flags.lines());
  add_section("Quarantines", describe_quarantines(history.quarantines));
  add_section("Gates that did not pass", describe_failures(history));
  add_section("Serials and versions", describe_versions(history.stints));
  return text_of(lines);
}

std::string describe_events(const History& history) {
  Table table;
  for (const db::JournalEntry& entry : history.events) {
    std::vector<std::string> origin{entry.asker.person, entry.asker.reason, entry.asker.ticket};
    std::erase(origin, "");
    table.add({format_instant(entry.at), history.rollout_name(entry.rollout), subject(entry.pod, entry.device),
               std::string{name_of(entry.kind)},
               entry.component.empty() ? entry.step : entry.step + " " + entry.component,
               origin.empty() ? entry.text : fmt::format("{} ({})", entry.text, join(origin, "; "))});
  }
  return text_of(table.lines(0));
}

Lines describe_verdict(const History& history, const db::StoredVerdict& stored) {
  Lines lines{{fmt::format("{} {}: {} gate: {} (rollout {}{})", format_instant(stored.at),
                           subject(stored.pod, stored.device, stored.serial), name_of(stored.gate),
                           name_of(stored.verdict.kind), history.rollout_name(stored.rollout),
                           stored.step.empty() ? "" : ", " + stored.step)}};
  if (!stored.verdict.detail.empty()) lines.push_back({"  " + stored.verdict.detail});
  Table table;
  for (const Figure& figure : stored.verdict.figures) {
    std::vector<std::string> limits;
    if (figure.least) limits.push_back(fmt::format("at least {:.10g}", *figure.least));
    if (figure.most) limits.push_back(fmt::format("at most {:.10g}", *figure.most));
    table.add({figure.name, fmt::format("{:.10g}", figure.value), join(limits)});
  }
  append(lines, table.lines(4));
  return lines;
}

}  // namespace

Dossier compile_dossier(Site& site, DeviceId device) {
  const Device& found = site.fleet()[device];
  const History history = site.has_history() ? read_history(site, found) : History{};
  Dossier dossier{.serial = history.serial.empty() ? found.serial : history.serial,
                  .events = history.events.size(),
                  .verdicts = history.verdicts.size()};
  Lines verdicts;
  for (const db::StoredVerdict& stored : history.verdicts) {
    append(verdicts, describe_verdict(history, stored));
    if (std::string output = site.database().verdicts().output_of(stored); !output.empty()) {
      const std::string file = fmt::format("output/{:06}-{}.txt", stored.id, name_of(stored.gate));
      verdicts.push_back({"  The tools' output is in " + file});
      dossier.files[file] = std::move(output);
    }
    verdicts.emplace_back();
  }
  dossier.files["summary.txt"] = summarise(site, found, history);
  dossier.files["history.txt"] = describe_events(history);
  dossier.files["verdicts.txt"] = text_of(verdicts);
  return dossier;
}

}  // namespace podwave::cli
