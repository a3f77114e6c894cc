#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/variants.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

json::value text_or_null(const std::string& text) {
  return text.empty() ? json::value() : json::value(printable(text));
}

using Serials = std::map<DeviceId, std::string>;

Serials last_serials(Site& site, std::span<const DeviceId> devices) {
  Serials serials;
  const auto reading = site.database().transaction(db::Transaction::Mode::read);
  for (const DeviceId id : devices)
    serials[id] = db::latest_serial(site.database().connection(), site.fleet()[id].name);
  return serials;
}

/// The earlier serial if the device now shows another, or else empty.
std::string swapped_from(const std::string& earlier, const Observation& seen) {
  return seen.serial.empty() || seen.serial == earlier ? "" : earlier;
}

json::object texts_json(const Traits& texts) {
  json::object object;
  for (const auto& [name, text] : texts) object[printable(name)] = printable(text);
  return object;
}

json::object scan_json(const Fleet& fleet, const Observations& observations, const Serials& earlier) {
  json::array devices;
  for (const auto& [id, seen] : observations) {
    json::object inventory;
    for (const auto& [entry, version] : seen.inventory)
      inventory[printable(entry)] = text_or_null(version.value_or(""));
    devices.push_back(json::object{{"name", fleet[id].name},
                                   {"pod", fleet[fleet[id].pod].name},
                                   {"state", name_of(seen.state)},
                                   {"error", text_or_null(seen.error)},
                                   {"serial", text_or_null(seen.serial)},
                                   {"previous_serial", text_or_null(swapped_from(earlier.at(id), seen))},
                                   {"inventory", std::move(inventory)},
                                   {"traits", texts_json(seen.traits)},
                                   {"obstacles", texts_json(seen.obstacles)}});
  }
  return {{"devices", std::move(devices)}};
}

/// For each platform and role: which entries run which version, and where, if not everywhere.
Lines describe_versions(const Fleet& fleet, const Observations& observations) {
  using Names = std::vector<std::string>;
  struct Group {
    std::size_t devices = 0;
    std::map<std::pair<std::string, std::string>, Names> running;
    std::map<std::pair<std::string, std::string>, Names> traits;
  };
  std::map<std::pair<std::string, Role>, Group> groups;
  for (const auto& [id, seen] : observations) {
    if (seen.inventory.empty()) continue;
    Group& group = groups[{fleet[fleet[id].pod].platform, fleet[id].role}];
    ++group.devices;
    for (const auto& [name, value] : seen.traits)
      group.traits[{fmt::format("({})", name), value}].push_back(fleet[id].name);
    std::map<std::pair<std::string, std::string>, Names> siblings;
    for (const auto& [entry, version] : seen.inventory) {
      const std::size_t card = std::ranges::count(entry, '/') < 2 ? 0 : entry.rfind('/') + 1;
      // A card's address says nothing here.
      const std::string name = card == 0 ? entry : entry.substr(0, card) + '*';
      Names& alike = siblings[{name.substr(0, name.find_last_not_of("0123456789") + 1), version.value_or("unknown")}];
      if (std::ranges::count(alike, name) == 0) alike.push_back(name);
    }
    for (const auto& [key, entries] : siblings)
      group.running[{brief_names(entries), key.second}].push_back(fleet[id].name);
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

}  // namespace

ExitCode run_scan(const ScanOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  const auto devices = select_devices(fleet, options.selector);
  const Serials earlier = last_serials(site, devices);
  const Observations observations = scan_and_record(site, *make_real_world(site), devices, console);

  NamesByText troubles;
  NamesByText swaps;
  NamesByText obstacles;
  std::size_t read = 0;
  for (const auto& [id, seen] : observations) {
    if (const std::string before = swapped_from(earlier.at(id), seen); !before.empty()) {
      swaps.add(fmt::format("swapped: its serial was {} and is now {}", before, seen.serial), fleet[id].name);
    }
    for (const auto& [component, cause] : seen.obstacles)
      obstacles.add(obstacle_to(component, seen).value(), fleet[id].name);
    if (seen.state == Observation::State::read) {
      ++read;
    } else {
      troubles.add(fmt::format("{}: {}", name_of(seen.state), seen.error), fleet[id].name);
    }
  }
  Lines summary{{fmt::format("Read {} of {}.", with_commas(read), count_of(observations.size(), "device")),
                 troubles.empty() ? Tone::good : Tone::warning}};
  append(summary, troubles.lines(Tone::bad));
  append(summary, swaps.lines(Tone::warning));
  append(summary, obstacles.lines(Tone::warning));
  if (console.wants_json()) {
    console.say(summary);
    console.result(scan_json(fleet, observations, earlier));
  } else {
    console.result(describe_versions(fleet, observations));
    console.result(summary);
  }
  return troubles.empty() ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
