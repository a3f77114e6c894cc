#include "db/service_record.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "db/encodings.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

constexpr std::size_t quarantines_of_an_offender = 3;
constexpr std::chrono::days quarantines_count_for{90};
/// One rise is a single fault, which memory is built to get over.
constexpr std::size_t rises_of_a_climb = 2;
constexpr std::chrono::days rises_count_for{180};

struct Counter {
  std::string_view name;
  /// A rise to less is not counted.
  double least = 0;
};
/// In the order of the verdicts' columns. A few corrected errors between two boots are normal.
constexpr std::array counters{Counter{"remapped GPU memory rows"}, Counter{"uncorrected GPU memory errors"},
                              Counter{"corrected host memory errors", 100}};

/// The serial and nothing; or for hardware without one, nothing and the device's name.
using Unit = std::pair<std::string, std::string>;

Unit unit_of(const std::string& serial, const std::string& device) {
  return {serial, serial.empty() ? device : ""};
}

RetirementFlag flag_for(const Unit& unit, RetirementFlag::Kind kind, std::string reason) {
  return {.kind = kind, .serial = unit.first, .device = unit.second, .reason = std::move(reason)};
}

void flag_repeat_offenders(Connection& connection, Instant now, std::vector<RetirementFlag>& flags) {
  std::map<Unit, std::size_t> counts;
  auto rows = connection.query("SELECT serial, device FROM quarantines WHERE device IS NOT NULL AND since >= ?",
                               Instant{now - quarantines_count_for});
  for (std::string serial, device; rows.next(serial, device);) ++counts[unit_of(serial, device)];
  for (const auto& [unit, count] : counts) {
    if (count < quarantines_of_an_offender) continue;
    flags.push_back(flag_for(unit, RetirementFlag::Kind::repeat_offender,
                             fmt::format("quarantined {} times in {} days", count, quarantines_count_for.count())));
  }
}

/// Follows one counter's record highs. A fall means only that the host has restarted, or a GPU did not answer.
class Climb {
 public:
  void add(double value, RolloutId rollout, bool counts) {
    if (highest_ && value <= *highest_) return;
    if (!highest_) last_rollout_ = rollout;
    const double before = std::exchange(highest_, value).value_or(value);
    if (!steps_.empty() && rollout == last_rollout_) {
      steps_.back() = value;
    } else if (counts && rollout != last_rollout_) {
      if (steps_.empty()) steps_.push_back(before);
      steps_.push_back(value);
      last_rollout_ = rollout;
    }
  }

  [[nodiscard]] bool is_steady() const { return steps_.size() > rises_of_a_climb; }
  [[nodiscard]] std::string describe() const {
    std::vector<std::string> values;
    values.reserve(steps_.size());
    for (const double value : steps_) values.push_back(fmt::format("{:.0f}", value));
    return join(values);
  }

 private:
  std::optional<double> highest_;
  RolloutId last_rollout_;
  /// Where it began, and where each rollout that saw a rise left it.
  std::vector<double> steps_;
};

void flag_memory_errors(Connection& connection, Instant now, std::vector<RetirementFlag>& flags) {
  std::map<Unit, std::array<Climb, counters.size()>> climbs;
  auto rows = connection.query(
      "SELECT at, rollout, serial, device, remapped_rows, uncorrected_errors, host_errors "
      "FROM verdicts INDEXED BY memory_readings "
      "WHERE coalesce(remapped_rows, uncorrected_errors, host_errors) IS NOT NULL ORDER BY id");
  Instant at;
  RolloutId rollout;
  std::array<std::optional<double>, counters.size()> values;
  for (std::string serial, device; rows.next(at, rollout, serial, device, values[0], values[1], values[2]);) {
    auto& own = climbs[unit_of(serial, device)];
    for (std::size_t index = 0; index < counters.size(); ++index) {
      if (const auto value = values[index]) {
        own[index].add(*value, rollout, at >= now - rises_count_for && *value >= counters[index].least);
      }
    }
  }
  for (const auto& [unit, own] : climbs) {
    std::vector<std::string> reasons;
    for (std::size_t index = 0; index < counters.size(); ++index) {
      if (own[index].is_steady())
        reasons.push_back(fmt::format("{} climb: {}", counters[index].name, own[index].describe()));
    }
    if (!reasons.empty()) flags.push_back(flag_for(unit, RetirementFlag::Kind::memory_errors, join(reasons, "; ")));
  }
}

void locate(Connection& connection, std::vector<RetirementFlag>& flags) {
  std::map<std::string, std::string> places;
  for (const RetirementFlag& flag : flags) places.try_emplace(flag.serial);
  auto rows = connection.query("SELECT serial, device FROM sightings WHERE serial != '' ORDER BY last_seen_at, id");
  for (std::string serial, device; rows.next(serial, device);) {
    if (const auto place = places.find(serial); place != places.end()) place->second = device;
  }
  for (RetirementFlag& flag : flags) {
    if (!flag.serial.empty()) flag.device = places.at(flag.serial);
    flag.is_installed = latest_serial(connection, flag.device) == flag.serial;
  }
}

}  // namespace

std::string latest_serial(Connection& connection, std::string_view device) {
  return serial_at(connection, device, Instant::max());
}

std::string serial_at(Connection& connection, std::string_view device, Instant when) {
  std::string serial;
  connection
      .query(
          "SELECT serial FROM sightings WHERE device = ? AND serial != '' AND first_seen_at <= ? ORDER BY id DESC "
          "LIMIT 1",
          device, when)
      .next(serial);
  return serial;
}

std::vector<Stint> stints_of(Connection& connection, std::string_view device, std::string_view serial) {
  auto rows = connection.query(
      "SELECT device, serial, entries, first_seen_at, last_seen_at FROM sightings "
      "JOIN inventories ON inventories.id = inventory WHERE device = ? OR serial = nullif(?, '') ORDER BY sightings.id",
      device, serial);
  std::vector<Stint> found;
  std::string entries;
  for (Stint stint; rows.next(stint.device, stint.serial, entries, stint.first_seen, stint.last_seen);) {
    stint.inventory = decode_inventory(entries);
    // A sighting also ends when only something that does not run has changed.
    Stint* last = found.empty() ? nullptr : &found.back();
    if (last != nullptr && last->device == stint.device && last->serial == stint.serial &&
        last->inventory == stint.inventory) {
      last->last_seen = stint.last_seen;
    } else {
      found.push_back(stint);
    }
  }
  return found;
}

std::vector<PastQuarantine> quarantines_of(Connection& connection, std::string_view pod, std::string_view device,
                                           std::string_view serial) {
  auto rows = connection.query(
      "SELECT pod, coalesce(device, ''), serial, since, reason, lifted_at, coalesce(validated, 0) FROM quarantines "
      "WHERE (device IS NULL AND pod = ?) OR device = ? OR serial = nullif(?, '') ORDER BY rowid",
      pod, device, serial);
  std::vector<PastQuarantine> found;
  for (PastQuarantine row;
       rows.next(row.pod, row.device, row.serial, row.since, row.reason, row.lifted, row.was_validated);) {
    found.push_back(row);
  }
  return found;
}

std::vector<JournalEntry> events_of(Connection& connection, std::string_view pod, std::string_view device) {
  auto rows = connection.query(
      "SELECT * FROM events WHERE pod IN (SELECT ?1 UNION SELECT pod FROM devices WHERE name = ?2) "
      "AND ((device = '' AND pod = ?1) OR device = ?2) ORDER BY id",
      pod, device);
  std::vector<JournalEntry> found;
  for (JournalEntry row; read_entry(rows, row);) found.push_back(row);
  return found;
}

std::vector<RetirementFlag> retirement_flags(Connection& connection, Instant now) {
  const Transaction reading{connection, Transaction::Mode::read};
  std::vector<RetirementFlag> flags;
  flag_repeat_offenders(connection, now, flags);
  flag_memory_errors(connection, now, flags);
  if (!flags.empty()) locate(connection, flags);
  std::ranges::stable_sort(flags, {}, &RetirementFlag::device);
  return flags;
}

std::vector<std::string> retirement_warnings(Connection& connection, const Fleet& fleet,
                                             std::span<const DeviceId> devices, Instant now) {
  const std::set<DeviceId> wanted{devices.begin(), devices.end()};
  std::vector<std::string> warnings;
  for (const RetirementFlag& flag : retirement_flags(connection, now)) {
    const auto device = fleet.find_device(flag.device);
    if (!flag.is_installed || !device || !wanted.contains(*device)) continue;
    warnings.push_back(fmt::format("{}{} is flagged for retirement: {}.", flag.device,
                                   flag.serial.empty() ? "" : " (serial " + flag.serial + ")", flag.reason));
  }
  return warnings;
}

}  // namespace podwave::db
