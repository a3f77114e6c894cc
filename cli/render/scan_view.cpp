#include "cli/render/scan_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// The earlier serial if the device now shows another, or else empty.
std::string swapped_from(const std::string& earlier, const Observation& seen) {
  return is_other_serial(earlier, seen.serial) ? earlier : "";
}

json::object inactive_json(const Observation& seen) {
  json::object entries;
  for (const auto& [entry, version] : seen.inactive)
    entries[printable(entry)] =
        json::object{{"version", printable_or_null(version)}, {"staged", seen.staged.contains(entry)}};
  return entries;
}

/// By entries, folded where they differ only in a number or a card's address, and what is said of them.
using Rows = std::map<std::pair<std::string, std::string>, std::vector<std::string>>;

void add_rows(const Traits& entries, const std::string& device, Rows& rows) {
  Rows siblings;
  for (const auto& [entry, text] : entries) {
    const std::size_t card = std::ranges::count(entry, '/') < 2 ? 0 : entry.rfind('/') + 1;
    const std::string name = card == 0 ? entry : entry.substr(0, card) + '*';
    auto& alike = siblings[{name.substr(0, name.find_last_not_of("0123456789") + 1), text}];
    if (std::ranges::count(alike, name) == 0) alike.push_back(name);
  }
  for (const auto& [key, names] : siblings) rows[{brief_names(names), key.second}].push_back(device);
}

}  // namespace

json::object scan_json(const Fleet& fleet, const Observations& observations, const Serials& earlier,
                       std::span<const Mismatch> mismatches) {
  json::array devices;
  for (const auto& [id, seen] : observations) {
    json::object inventory;
    for (const auto& [entry, version] : seen.inventory)
      inventory[printable(entry)] = printable_or_null(version.value_or(""));
    devices.push_back(json::object{{"name", fleet[id].name},
                                   {"pod", fleet[fleet[id].pod].name},
                                   {"state", name_of(seen.state)},
                                   {"error", printable_or_null(seen.error)},
                                   {"serial", printable_or_null(seen.serial)},
                                   {"previous_serial", printable_or_null(swapped_from(earlier.at(id), seen))},
                                   {"inventory", std::move(inventory)},
                                   {"inactive", inactive_json(seen)},
                                   {"software_ids", traits_json(seen.software_ids)},
                                   {"domain", printable_or_null(seen.domain)},
                                   {"gpus", or_null(seen.gpus)},
                                   {"traits", traits_json(seen.traits)},
                                   {"obstacles", traits_json(seen.obstacles)}});
  }
  return {{"devices", std::move(devices)}, {"mismatches", mismatches_json(fleet, mismatches)}};
}

Lines describe_swaps(const Fleet& fleet, const Observations& observations, const Serials& earlier) {
  std::map<std::string_view, DeviceId> places;
  for (const auto& [id, serial] : earlier) places.emplace(serial, id);
  NamesByText swaps;
  for (const auto& [id, seen] : observations) {
    const std::string before = swapped_from(earlier.at(id), seen);
    if (before.empty()) continue;
    const auto place = places.find(seen.serial);
    const std::string origin = place == places.end() ? "" : ", which was in " + fleet[place->second].name;
    swaps.add(fmt::format("swapped: its serial was {} and is now {}{}", before, seen.serial, origin), fleet[id].name);
  }
  return swaps.lines(Tone::warning);
}

Lines describe_inactive(const Fleet& fleet, const Observations& observations) {
  Rows rows;
  for (const auto& [id, seen] : observations) {
    Traits entries;
    for (const auto& [entry, version] : seen.inactive) {
      entries[entry] = fmt::format("{}, {}", version.empty() ? "another image" : version,
                                   seen.staged.contains(entry) ? "staged" : "which a restart may start");
    }
    add_rows(entries, fleet[id].name, rows);
  }
  if (rows.empty()) return {};
  Table table;
  for (const auto& [key, names] : rows) table.add({key.first, key.second, brief_names(names)});
  Lines lines{{"On the devices, and not running:", Tone::strong}};
  append(lines, shortened(table.lines()));
  lines.emplace_back();
  return lines;
}

Lines describe_versions(const Fleet& fleet, const Observations& observations) {
  struct Group {
    std::size_t devices = 0;
    Rows running;
    Rows traits;
  };
  std::map<std::pair<std::string, Role>, Group> groups;
  for (const auto& [id, seen] : observations) {
    if (seen.inventory.empty()) continue;
    Group& group = groups[{fleet[fleet[id].pod].platform, fleet[id].role}];
    ++group.devices;
    for (const auto& [name, value] : seen.traits)
      group.traits[{fmt::format("({})", name), value}].push_back(fleet[id].name);
    Traits versions;
    for (const auto& [entry, version] : seen.inventory) versions.emplace(entry, version.value_or("unknown"));
    add_rows(versions, fleet[id].name, group.running);
  }
  Lines lines;
  for (const auto& [kind, group] : groups) {
    Table table;
    for (const auto* rows : {&group.running, &group.traits}) {
      for (const auto& [key, names] : *rows)
        table.add({key.first, key.second, names.size() == group.devices ? "" : brief_names(names)});
    }
    lines.push_back(
        {fmt::format("{} {}, {}:", kind.first, name_of(kind.second), count_of(group.devices, "device")), Tone::strong});
    append(lines, table.lines());
    lines.emplace_back();
  }
  return lines;
}

}  // namespace podwave::cli
