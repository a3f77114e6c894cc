#include "adapters/redfish/firmware.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/redfish/parts.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

enum class Bank { running, staged, spare };

/// Dell lists a component once for each of these, with its version in the id. "Current" is a copy to go back to.
constexpr std::string_view dell_running = "Installed-";
constexpr auto dell_spares = words("Current-", "Previous-", "Available-");

bool is_hash(std::string_view id) {
  return id.size() == 8 && id.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_number(std::string_view id) {
  return !is_hash(id) && parse_integer(id).has_value();
}

/// The stable id of an entry whose own is a hash of its version; empty if nothing tells what it is for.
std::string purpose_of(const Json& entry) {
  const std::string link = first_related(entry);
  const std::string_view description = entry["Description"].text();
  if (contains(link, "/Managers/") || description == "BMC image") return bmc_entry;
  if (link.ends_with("/Bios") || description == "Host image") return bios_entry;
  return std::string{link.empty() ? entry["SoftwareId"].text() : last_segment(link)};
}

Bank bank_by_name(std::string_view text) {
  const std::string name = lower_case(text);
  const auto has = [&](std::string_view piece) { return contains(name, piece); };
  if (std::ranges::any_of(words("staging", "staged", "pending"), has)) return Bank::staged;
  if (has("battery") || has("power supply")) return Bank::running;
  const bool is_spare = std::ranges::any_of(words("backup", "golden", "redundant", "inactive"), has);
  return is_spare || name.ends_with("_alt") ? Bank::spare : Bank::running;
}

Bank bank_of(const Json& entry, const Json& manager) {
  const std::string_view id = id_of(entry);
  const std::string_view state = entry["Status"]["State"].text();
  if (id.starts_with(dell_running)) return Bank::running;
  if (std::ranges::any_of(dell_spares, [&](std::string_view start) { return id.starts_with(start); })) {
    return Bank::spare;
  }
  if (entry["Staged"].flag() == true && entry["Active"].flag() != true) return Bank::staged;
  if (is_hash(id)) {
    const Json active = manager["Links"]["ActiveSoftwareImage"];
    const bool tells_active = active && purpose_of(entry) == bmc_entry;
    const bool runs = tells_active ? id_of(active) == id : state == "Enabled" || state.empty();
    return runs ? Bank::running : Bank::staged;
  }
  const Bank named = bank_by_name(is_number(id) ? entry["Name"].text() : id);
  const bool says_spare = entry["Active"].flag() == false || state == "StandbySpare";
  return named == Bank::running && says_spare ? Bank::spare : named;
}

std::string stable_id(const Json& entry) {
  const std::string_view id = id_of(entry);
  std::string name{entry["Name"].text()};
  if (id.starts_with(dell_running)) {
    const std::size_t place = id.find("__");
    if (place != std::string_view::npos) name = id.substr(place + 2);
  } else if (is_number(id)) {
    const std::string_view place = entry["Oem"]["Hpe"]["DeviceContext"].text();
    if (!place.empty()) name = fmt::format("{}@{}", name, place);
  } else {
    name = is_hash(id) ? purpose_of(entry) : "";
  }
  return printable(name.empty() ? id : name, 200);
}

std::optional<std::string> version_of(const Json& entry) {
  const Json release = entry["Oem"]["AMD"]["VersionID"]["ComponentDetails"];
  return known_version((release && id_of(entry).starts_with("bundle") ? release : entry["Version"]).text());
}

/// OpenBMC lists the image before and the image to come alike, so a spare one of its says nothing.
bool is_waiting(const Json& entry) {
  const bool is_told = !is_hash(id_of(entry)) || entry["Staged"].flag() == true;
  return is_told && bank_of(entry, Json()) == Bank::staged && !is_being_written(entry);
}

/// The running entry that a waiting one is to replace: "BMC" for "Staging_BMC", or else the only one of the same
/// part. Failing both, it goes under its own id.
std::string replaced_by(const Json& waiting, const Firmware& firmware) {
  const std::string own = stable_id(waiting);
  const std::string part = first_related(waiting);
  std::string namesake;
  std::vector<std::string> of_same_part;
  for (const auto& [id, entry] : firmware.running_entries) {
    if (contains(own, id) && id.size() > namesake.size()) namesake = id;
    if (!part.empty() && first_related(entry) == part) of_same_part.push_back(id);
  }
  if (!namesake.empty()) return namesake;
  return of_same_part.size() == 1 ? of_same_part.front() : own;
}

}  // namespace

Firmware::Firmware(Collection listed, const Json& manager, const Json& system)
    : entries(std::move(listed.members)), gap(std::move(listed.gap)) {
  for (const Json& entry : entries) {
    const Bank bank = bank_of(entry, manager);
    const std::optional<std::string> version = version_of(entry);
    if (bank == Bank::staged && version && !is_being_written(entry)) staged.push_back(*version);
    if (bank != Bank::running) continue;
    const std::string name = stable_id(entry);
    std::string id = name;
    // Pages that shift while they are read repeat an entry.
    for (int number = 2; running.contains(id) && id_of(running_entries.at(id)) != id_of(entry); ++number) {
      id = fmt::format("{}#{}", name, number);
    }
    running[id] = version;
    running_entries[id] = entry;
  }
  if (manager) running.try_emplace(bmc_entry, known_version(manager["FirmwareVersion"].text()));
  if (system["BiosVersion"]) running.try_emplace(bios_entry, known_version(system["BiosVersion"].text()));
}

void add_firmware(const Firmware& firmware, Observation& found) {
  for (const auto& [id, version] : firmware.running) found.inventory[id] = version;
  for (const auto& [id, entry] : firmware.running_entries) {
    if (const auto number = known_version(entry["SoftwareId"].text())) found.software_ids[id] = *number;
    const auto slot = waiting_slot(entry);
    if (slot && note_inactive(found, id, slot->version) && slot->is_staged) found.staged.insert(id);
  }
  for (const Json& entry : firmware.entries) {
    if (!is_waiting(entry)) continue;
    if (const auto version = version_of(entry)) note_inactive(found, replaced_by(entry, firmware), *version);
  }
}

std::optional<WaitingSlot> waiting_slot(const Json& entry) {
  const Json slot = entry["Oem"]["Nvidia"]["InactiveFirmwareSlot"];
  const std::string_view state = slot["FirmwareState"].text();
  if (state != "Staged" && state != "PendingActivation") return std::nullopt;
  // An erased slot can claim to be pending, but has no version.
  const auto version = known_version(slot["Version"].text());
  if (!version) return std::nullopt;
  return WaitingSlot{*version, state == "Staged"};
}

bool is_being_written(const Json& entry) {
  return entry["Status"]["State"].text() == "Updating" ||
         entry["Oem"]["Nvidia"]["InactiveFirmwareSlot"]["FirmwareState"].text() == "WriteInProgress";
}

std::string first_related(const Json& entry) {
  const std::vector<Json> related = entry["RelatedItem"].items();
  return std::string{related.empty() ? "" : related.front()["@odata.id"].text()};
}

}  // namespace podwave::adapters::redfish
