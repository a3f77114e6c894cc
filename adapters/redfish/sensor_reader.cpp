#include "adapters/redfish/sensor_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/io/slots.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/sensors.hpp"
#include "adapters/redfish/server.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {

struct SensorMemory {
  /// One reader at a time uses the rest.
  io::Slots access{1};
  std::optional<SensorMap> map;
  /// The event logs that name their latest entry.
  std::optional<std::vector<std::string>> logs;
  SensorKinds kinds;
  std::set<SensorSource::Kind> has_offered;
  /// A shelf is watched for several trays at once, and one reading serves them all.
  HazardMeasurement shared;
  std::optional<Instant> shared_at;
};

namespace {

using namespace std::chrono_literals;
using SourceKind = SensorSource::Kind;

constexpr Duration shared_for = 15s;
/// Longer than a visit. A collection may be empty only because its GPU was off.
constexpr Duration empty_for = 6h;
/// More are cheaper to read as the whole log.
constexpr long most_single_entries = 10;
/// Where each part costs a request, so many polls read them all.
constexpr std::size_t most_turns = 3;

Sensed sense(SourceKind kind, const Json& part) {
  if (kind == SourceKind::leak_detectors) return sense_leak_detector(part);
  return kind == SourceKind::supplies ? sense_supply(part) : sense_sensor(part);
}

std::optional<long> latest_entry_of(const Json& log) {
  return log["Oem"]["Nvidia"]["LatestEntryID"].integer();
}

io::Task<Collection> read_parts(Web& bmc, const SensorSource& source) {
  if (source.is_collection) co_return co_await read_collection_if_there(bmc, source.path);
  const Json older = co_await read_if_there(bmc, source.path);
  Collection parts{.members = source.kind == SourceKind::supplies ? older["PowerSupplies"].items() : sensors_in(older)};
  co_return parts;
}

io::Task<std::vector<std::string>> find_latching_logs(Web& bmc) {
  const std::vector<std::string> ids{"EventLog"};
  const std::vector<Json> logs = co_await find_logs(bmc, systems_path, ids);
  std::vector<std::string> paths;
  for (const Json& log : logs) {
    if (latest_entry_of(log) && log["Entries"]) paths.push_back(bmc.path_of(log["@odata.id"].text()));
  }
  co_return paths;
}

/// Ids count up, but the collection is not in their order and has holes.
io::Task<std::vector<Json>> read_entries(Web& bmc, std::string path, long after, long latest) {
  std::vector<Json> entries;
  if (latest - after > most_single_entries) {
    Collection all = co_await list_collection(bmc, path);
    if (!all.gap.empty()) bmc.errand().give_up(all.gap);
    std::erase_if(all.members, [&](const Json& entry) {
      const long id = entry["Id"].integer().value_or(0);
      return id <= after || id > latest;
    });
    co_return std::move(all.members);
  }
  for (long id = after; id < latest; ++id) {
    std::string entry_path = fmt::format("{}/{}", path, id + 1);
    Json entry = co_await read_if_there(bmc, std::move(entry_path));
    if (entry) entries.push_back(std::move(entry));
  }
  co_return entries;
}

}  // namespace

SensorReader::SensorReader(Errand& errand, DeviceId device)
    : id_(device),
      device_(errand.peers().fleet()[device]),
      bmc_(errand, bmc_of(device_)),
      memory_(bmc_.peer().memory<SensorMemory>()) {}

io::Task<HazardMeasurement> SensorReader::check() {
  return outcome_of(read_everything());
}

io::Task<HazardMeasurement> SensorReader::poll() {
  return outcome_of(read_changes());
}

io::Task<HazardMeasurement> SensorReader::outcome_of(io::Task<> reading) {
  const io::Slots::Held access = co_await memory_.access.take();
  found_ = HazardMeasurement();
  try {
    co_await std::move(reading);
  } catch (const Failed& failed) {
    note_unread(failed.what());
  }
  found_.devices = 1;
  co_return std::move(found_);
}

io::Task<> SensorReader::read_everything() {
  if (memory_.map) {
    const bool is_same = co_await is_current(bmc_, *memory_.map);
    if (!is_same) {
      memory_.map.reset();
      memory_.logs.reset();
    }
  }
  co_await read_sources(Extent::everything);
  co_await read_write_protection();
  require_known_parts();
}

io::Task<> SensorReader::read_changes() {
  if (!memory_.logs) memory_.logs = co_await find_latching_logs(bmc_);
  const Instant now = bmc_.errand().now();
  if (memory_.shared_at && now < *memory_.shared_at + shared_for) {
    found_ = memory_.shared;
  } else {
    co_await read_sources(Extent::poll);
    require_known_parts();
    if (device_.role == Role::power && found_.unread.empty()) {
      memory_.shared = found_;
      memory_.shared_at = now;
    }
  }
  const std::vector<std::string> logs = *memory_.logs;
  for (const std::string& log : logs) co_await read_log(log);
}

std::vector<SensorSource*> SensorReader::sources_for(Extent extent) {
  // A log keeps what happens between two looks at a sensor, so their collections can take turns.
  const bool is_latched = extent == Extent::poll && !memory_.logs->empty();
  std::vector<SensorSource*> wanted;
  std::vector<SensorSource*> taking_turns;
  for (SensorSource& source : memory_.map->sources) {
    if (source.found_empty && bmc_.errand().now() < *source.found_empty + empty_for) continue;
    (is_latched && source.kind == SourceKind::sensors && source.has_had_parts ? taking_turns : wanted)
        .push_back(&source);
  }
  if (!taking_turns.empty()) wanted.push_back(taking_turns[turn_++ % taking_turns.size()]);
  return wanted;
}

io::Task<> SensorReader::read_sources(Extent extent) {
  // Nothing in a new map can have moved, so there are two rounds at most.
  for (;;) {
    if (!memory_.map) memory_.map = co_await discover_sensors(bmc_);
    bool has_moved = false;
    for (SensorSource* source : sources_for(extent)) {
      const bool in_turns = extent == Extent::poll && !source->parts.empty();
      io::Task<bool> reading = in_turns ? read_next_parts(*source) : read_source(*source);
      const bool is_there = co_await std::move(reading);
      if (!is_there) has_moved = true;
    }
    if (!has_moved) break;
    memory_.map.reset();
    found_ = HazardMeasurement();
  }
  for (const SensorSource& source : memory_.map->sources) {
    if (source.gives_readings) co_return;
  }
  if (!memory_.has_offered.empty()) note_unread("none of its BMC's sensors gives a reading");
}

io::Task<bool> SensorReader::read_source(SensorSource& source) {
  const Collection listed = co_await read_parts(bmc_, source);
  if (!listed.gap.empty()) note_unread(listed.gap);
  const std::size_t readings_before = found_.sensors;
  const bool may_take_turns = bmc_.peer().refuses_expand && source.is_collection &&
                              source.kind != SourceKind::leak_detectors && listed.gap.empty();
  bool is_of_concern = false;
  std::vector<SensorSource::Part> parts;
  for (const Json& part : listed.members) {
    if (source.kind == SourceKind::sensors) {
      const auto kind = kind_of_sensor(part);
      if (!memory_.kinds.contains(id_of(part))) memory_.kinds.emplace(id_of(part), kind);
      if (!kind) continue;
    }
    is_of_concern = true;
    const bool is_alarmed = take_in(source.kind, part);
    if (may_take_turns) parts.push_back({bmc_.path_of(part["@odata.id"].text()), is_alarmed});
  }
  source.parts = std::move(parts);
  source.gives_readings = found_.sensors > readings_before;
  if (is_of_concern) {
    source.has_had_parts = true;
    source.found_empty.reset();
    memory_.has_offered.insert(source.kind);
  } else if (listed.gap.empty()) {
    if (source.has_had_parts) co_return false;
    source.found_empty = bmc_.errand().now();
  }
  co_return true;
}

io::Task<bool> SensorReader::read_next_parts(SensorSource& source) {
  const std::size_t turns = std::min(most_turns, source.parts.size());
  for (std::size_t index = 0; index < source.parts.size(); ++index) {
    SensorSource::Part& part = source.parts[index];
    if (!part.is_alarmed && index % turns != source.turn % turns) continue;
    const Json found = co_await read_if_there(bmc_, part.path);
    if (!found) co_return false;
    part.is_alarmed = take_in(source.kind, found);
  }
  ++source.turn;
  co_return true;
}

bool SensorReader::take_in(SourceKind kind, const Json& part) {
  const Sensed sensed = sense(kind, part);
  if (sensed.state == Sensed::State::read) ++found_.sensors;
  if (sensed.state == Sensed::State::unreadable) note_unread(fmt::format("{} tells no state", id_of(part)));
  if (sensed.alarm) add(*sensed.alarm);
  return sensed.alarm.has_value();
}

/// A BMC that is still starting lists less than it has, and so may bad firmware.
void SensorReader::require_known_parts() {
  std::string lack = memory_.has_offered.empty() ? "its BMC offers no leak detector, power supply or sensor" : "";
  for (const SourceKind kind : memory_.has_offered) {
    const auto offers = [&](const SensorSource& source) { return source.kind == kind && source.has_had_parts; };
    if (std::ranges::none_of(memory_.map->sources, offers)) {
      lack = fmt::format("its BMC no longer lists its {}", name_of(kind));
    }
  }
  if (lack.empty()) return;
  note_unread(lack);
  memory_.map.reset();
}

io::Task<> SensorReader::read_write_protection() {
  std::vector<Json> parts;
  for (const std::string& path : memory_.map->guarded_chassis) {
    Json chassis = co_await bmc_.read(path);
    parts.push_back(std::move(chassis));
  }
  if (memory_.map->has_guarded_firmware) {
    const Collection firmware = co_await read_collection_if_there(bmc_, firmware_inventory_path);
    if (!firmware.gap.empty()) note_unread(firmware.gap);
    const auto tells = [](const Json& entry) { return is_write_protected(entry).has_value(); };
    memory_.map->has_guarded_firmware =
        !firmware.gap.empty() || firmware.members.empty() || std::ranges::any_of(firmware.members, tells);
    const auto is_protected = [](const Json& entry) { return is_write_protected(entry) == true; };
    if (std::ranges::any_of(firmware.members, is_protected)) {
      const Json root = co_await read_if_there(bmc_, root_path);
      if (rules_for(root, Json(), Json()).protects_everything) memory_.map->has_guarded_firmware = false;
    }
    if (memory_.map->has_guarded_firmware) parts.insert(parts.end(), firmware.members.begin(), firmware.members.end());
  }
  for (const Json& part : parts) {
    if (!is_write_protected(part).value_or(false)) continue;
    add({.kind = Alarm::Kind::write_protect, .detail = printable(id_of(part), 200) + " is write-protected"});
  }
}

io::Task<> SensorReader::read_log(std::string path) {
  const Json log = co_await read_if_there(bmc_, path);
  const auto latest = latest_entry_of(log);
  if (!latest || *latest < 0) {
    memory_.logs.reset();
    bmc_.errand().give_up(fmt::format("{} no longer names its latest entry", path));
  }
  long& known = read_up_to_.try_emplace(path, *latest).first->second;
  if (*latest == known) co_return;
  // A log that was cleared counts from 1 again.
  const long after = *latest < known ? 0 : known;
  const std::string entries_path = bmc_.path_of(log["Entries"]["@odata.id"].text());
  const std::vector<Json> entries = co_await read_entries(bmc_, entries_path, after, *latest);
  known = *latest;
  for (const Json& entry : entries) {
    if (auto alarm = alarm_in_log_entry(entry, memory_.kinds)) add(std::move(*alarm));
  }
}

void SensorReader::add(Alarm alarm) {
  alarm.device = id_;
  if (device_.role == Role::power && alarm.kind == Alarm::Kind::regulator) alarm.kind = Alarm::Kind::supply;
  found_.alarms.push_back(std::move(alarm));
}

void SensorReader::note_unread(const std::string& cause) {
  if (found_.unread.empty()) found_.unread.push_back(printable(fmt::format("{}: {}", device_.name, cause), 500));
}

}  // namespace podwave::adapters::redfish
