#include <algorithm>
#include <set>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/explanations.hpp"
#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

struct Entry {
  Quarantine quarantine;
  /// A device's serial when it was quarantined, and when it was last seen. Empty if not known.
  std::string serial;
  std::string serial_now;
  /// The device itself, or those of the pod, if they have shown another serial since.
  std::vector<std::string> swapped;
};

struct QuarantineListing {
  std::vector<Entry> entries;
  std::vector<db::RetirementFlag> flags;
};

Entry entry_for(db::Connection& connection, const Fleet& fleet, const Quarantine& quarantine) {
  Entry entry{quarantine};
  for (const DeviceId id : quarantine.device ? std::vector{*quarantine.device} : fleet[quarantine.pod].devices) {
    const std::string then = db::serial_at(connection, fleet[id].name, quarantine.since);
    const std::string now = db::latest_serial(connection, fleet[id].name);
    if (!then.empty() && now != then) entry.swapped.push_back(fleet[id].name);
    if (quarantine.device) {
      entry.serial = then;
      entry.serial_now = now;
    }
  }
  return entry;
}

QuarantineListing read_listing(Site& site, const Selector& selector) {
  const Fleet& fleet = site.fleet();
  std::set<DeviceId> devices;
  std::set<PodId> pods;
  // With no selector, hardware that is marked absent is listed too.
  for (const DeviceId id : selector.empty() ? std::vector<DeviceId>{} : select_devices(fleet, selector)) {
    devices.insert(id);
    pods.insert(fleet[id].pod);
  }
  if (!site.has_history()) return {};
  db::Database& database = site.database();
  const auto reading = database.transaction(db::Transaction::Mode::read);
  QuarantineListing listing{.flags = db::retirement_flags(database.connection(), site.now())};
  for (const Quarantine& one : database.quarantines()) {
    if (selector.empty() || (one.device ? devices.contains(*one.device) : pods.contains(one.pod))) {
      listing.entries.push_back(entry_for(database.connection(), fleet, one));
    }
  }
  std::erase_if(listing.flags, [&](const db::RetirementFlag& flag) {
    const auto device = fleet.find_device(flag.device);
    return !selector.empty() && (!device || !devices.contains(*device));
  });
  return listing;
}

bool is_out(const Fleet& fleet, const QuarantineListing& listing, const db::RetirementFlag& flag) {
  const auto device = fleet.find_device(flag.device);
  return device && flag.is_installed && std::ranges::any_of(listing.entries, [&](const Entry& entry) {
           return entry.quarantine.device ? entry.quarantine.device == device
                                          : entry.quarantine.pod == fleet[*device].pod;
         });
}

json::object listing_json(const Fleet& fleet, const QuarantineListing& listing) {
  json::array quarantined;
  for (const auto& [quarantine, serial, serial_now, swapped] : listing.entries) {
    quarantined.push_back(
        json::object{{"pod", fleet[quarantine.pod].name},
                     {"device", printable_or_null(quarantine.device ? fleet[*quarantine.device].name : "")},
                     {"since", format_instant(quarantine.since)},
                     {"reason", printable(quarantine.reason)},
                     {"serial", printable_or_null(serial)},
                     {"serial_now", printable_or_null(serial_now)},
                     {"swapped", texts_json(swapped)},
                     {"told", quarantine.was_told},
                     {"repair", command_to_repair(fleet, quarantine)}});
  }
  json::array retire;
  for (const db::RetirementFlag& flag : listing.flags) {
    retire.push_back(json::object{{"device", flag.device},
                                  {"serial", printable_or_null(flag.serial)},
                                  {"kind", name_of(flag.kind)},
                                  {"reason", flag.reason},
                                  {"installed", flag.is_installed},
                                  {"quarantined", is_out(fleet, listing, flag)}});
  }
  return {{"quarantined", std::move(quarantined)}, {"retire", std::move(retire)}};
}

Lines describe_entry(const Site& site, const Entry& entry) {
  const Fleet& fleet = site.fleet();
  const Quarantine& quarantine = entry.quarantine;
  const std::string& pod = fleet[quarantine.pod].name;
  Lines lines{{fmt::format("{}: out since {} ({})",
                           quarantine.device ? fmt::format("{} of pod {}", fleet[*quarantine.device].name, pod)
                                             : fmt::format("All of pod {}", pod),
                           format_instant(quarantine.since),
                           format_duration(std::max(site.now() - quarantine.since, Duration{}))),
               Tone::strong}};
  Table table;
  table.add({"Why", quarantine.reason});
  if (quarantine.device) table.add({"Serial", entry.serial.empty() ? "not known" : entry.serial});
  if (!entry.swapped.empty()) {
    table.add({"Swapped", quarantine.device ? "now " + entry.serial_now : brief_names(entry.swapped)}, Tone::good);
  }
  if (quarantine.was_told) {
    table.add({"Repair system", "told"});
  } else if (fleet.hooks.contains(Moment::on_quarantine)) {
    table.add({"Repair system", "not told yet"}, Tone::warning);
  } else {
    table.add({"Repair system", "not told: there is no on_quarantine hook"});
  }
  table.add({"Way back", command_to_repair(fleet, quarantine)});
  append(lines, table.lines());
  return lines;
}

Lines describe_listing(const Site& site, const QuarantineListing& listing, bool is_all) {
  Lines lines;
  for (const Entry& entry : listing.entries) {
    if (!lines.empty()) lines.emplace_back();
    append(lines, describe_entry(site, entry));
  }
  if (lines.empty())
    lines.push_back({is_all ? "Nothing is in quarantine." : "None of that is in quarantine.", Tone::good});
  if (listing.flags.empty()) return lines;
  Table table;
  for (const db::RetirementFlag& flag : listing.flags) {
    const char* place = is_out(site.fleet(), listing, flag) ? "in quarantine" : "not in quarantine";
    table.add({flag.device, flag.serial.empty() ? "no serial" : flag.serial, flag.is_installed ? place : "swapped out",
               flag.reason},
              flag.is_installed ? Tone::warning : Tone::plain);
  }
  lines.emplace_back();
  lines.push_back({"Flagged for retirement:", Tone::strong});
  append(lines, table.lines());
  return lines;
}

}  // namespace

ExitCode run_quarantine_list(const QuarantineListOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const QuarantineListing listing = read_listing(site, options.selector);
  if (console.wants_json()) {
    console.result(listing_json(site.fleet(), listing));
  } else {
    console.result(describe_listing(site, listing, options.selector.empty()));
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
