// The firmware inventory. Each maker has its own ids, spellings and spare banks for the BMC and the BIOS.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/bmc/resources.hpp"
#include "plans/base/random.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr int drives = 60;

struct Entry {
  std::string id;
  std::string name;
  std::string version;
  std::string_view state = "Enabled";
  Fields more;
};
using Entries = std::vector<Entry>;

/// The BMC's own chip, or the BIOS's.
struct Chip {
  bool is_bmc = false;
  std::string owner;
  std::string running;
  std::string previous;
  /// What is being written or waits for a restart. Empty if nothing does.
  std::string next;
  bool is_being_written = false;

  [[nodiscard]] std::string_view pick(std::string_view of_bmc, std::string_view of_bios) const {
    return is_bmc ? of_bmc : of_bios;
  }
  [[nodiscard]] std::string name() const { return std::string(pick("BMC", "BIOS")); }
  [[nodiscard]] std::string_view state() const { return is_being_written ? "Updating" : "Enabled"; }
  [[nodiscard]] Fields related() const { return Fields().list("RelatedItem", redfish::link(owner)); }
};

std::string after_last(std::string_view text, std::string_view mark) {
  const std::size_t found = text.rfind(mark);
  return std::string(found == std::string_view::npos ? text : text.substr(found + mark.size()));
}

Entries in_dmtf(const Chip& chip) {
  Entries entries{{chip.name(), chip.name() + " Firmware", chip.running, chip.state(), chip.related()}};
  if (!chip.next.empty() && !chip.is_being_written) {
    entries.push_back({chip.name() + "-2", chip.name() + " Firmware", chip.next, "StandbySpare",
                       chip.related().flag("Active", false).flag("Staged", true)});
  }
  return entries;
}

Entries in_openbmc(const Chip& chip) {
  const auto entry = [&chip](const std::string& version, std::string_view state) {
    return Entry{fmt::format("{:08x}", Random(0, version).next() >> 32), "Software Inventory", version, state,
                 chip.related().text("Description", chip.pick("BMC image", "Host image"))};
  };
  Entries entries{entry(chip.running, "Enabled")};
  const std::string& spare = chip.next.empty() ? chip.previous : chip.next;
  if (spare != chip.running) entries.push_back(entry(spare, chip.is_being_written ? "Updating" : "StandbySpare"));
  return entries;
}

Entries in_dell(const Chip& chip) {
  const auto entry = [&chip](std::string_view copy, const std::string& version, std::string_view state) {
    const std::string_view number = chip.pick("25227", "159");
    return Entry{fmt::format("{}-{}-{}__{}", copy, number, version, chip.pick("iDRAC.Embedded.1-1", "BIOS.Setup.1-1")),
                 std::string(chip.pick("Integrated Dell Remote Access Controller", "BIOS")), version, state,
                 Fields().text("SoftwareId", number)};
  };
  Entries entries{entry("Installed", chip.running, chip.state()),
                  entry("Previous", chip.previous == chip.running ? "1.2.4" : chip.previous, "Enabled")};
  if (!chip.is_bmc) entries.push_back(entry("Current", chip.running, "Enabled"));
  return entries;
}

Entries in_hpe(const Chip& chip) {
  const auto entry = [](std::string id, std::string name, std::string version, std::string_view state,
                        std::string_view description, std::string_view context) {
    return Entry{std::move(id), std::move(name), std::move(version), state,
                 Fields().text("Description", description).oem("Hpe", Fields().text("DeviceContext", context))};
  };
  if (chip.is_bmc) {
    return {entry("1", "iLO 5", after_last(chip.running, " v") + " Sep 04 2022", chip.state(), "SystemBMC",
                  "System Board")};
  }
  return {entry("2", "System ROM", chip.running, chip.state(), "SystemRomActive", "System Board"),
          entry("8", "Redundant System ROM", chip.previous, "", "SystemRomBackup", "System Board"),
          entry("21", "NVMe Drive", "MPK7725Q", "Enabled", "NVMeDrive", "NVMe Drive Port 1A Box 1 Bay 1"),
          entry("22", "NVMe Drive", "MPK7625Q", "Enabled", "NVMeDrive", "NVMe Drive Port 1A Box 1 Bay 2")};
}

Entries in_supermicro(const Chip& chip) {
  const auto spare = [&chip](std::string_view bank, std::string_view version) {
    return Entry{fmt::format("{}_{}", bank, chip.name()), fmt::format("{} {}", chip.name(), bank), std::string(version),
                 "Enabled", chip.related()};
  };
  return {{chip.name(), chip.name(), chip.running, chip.state(), chip.related().text("ReleaseDate", "T00:00:00Z")},
          spare("Backup", "Not Present"),
          spare("Golden", chip.pick("01.00.26", "BIOS Date: 05/04/2023 Ver 1.3")),
          spare("Staging", chip.next.empty() || chip.is_being_written ? chip.running : chip.next)};
}

Entries in_lenovo(const Chip& chip) {
  // "TGBT42S 2.83 2023-07-05" is listed as "42S-2.83".
  const auto spelt = [&chip](const std::string& version) {
    const auto words = split(version, ' ');
    if (!chip.is_bmc || words.size() != 3 || words[0].size() < 4) return version;
    return fmt::format("{}-{}", words[0].substr(4), words[1]);
  };
  const std::string id(chip.pick("BMC-Primary", "UEFI"));
  const bool waits = !chip.next.empty() && !chip.is_being_written;
  Entries entries{{id, "Firmware:" + id, spelt(chip.running), chip.state(), chip.related()},
                  {id + "-Pending", "Firmware:" + id + "-Pending", waits ? spelt(chip.next) : "-*",
                   waits ? "StandbyOffline" : "Disabled", chip.related()}};
  if (chip.is_bmc) entries.push_back({"BMC-Backup", "Firmware:BMC-Backup", spelt(chip.previous), "StandbySpare"});
  return entries;
}

Entry plain_entry(const Service& service, std::size_t item) {
  const Item& listed = service.tray().items()[item];
  Entry entry{listed.id, listed.id, service.shown(item).version};
  if (service.flasher().being_written(item) != nullptr) entry.state = "Updating";
  if (listed.identifier != 0) entry.more.text("SoftwareId", fmt::format("0x{:04X}", listed.identifier));
  if (listed.id == "bundle_active") {
    entry.more.oem("AMD", Fields().object("VersionID", Fields().text("ComponentDetails", entry.version)));
    // What a real one has here is not known, so it must not be relied on.
    entry.version = "bundle";
  }
  return entry;
}

/// The running image's entry comes first.
Entries entries_of(const Service& service, std::size_t item) {
  const std::string& id = service.tray().items()[item].id;
  if (id != "BMC" && id != "BIOS") return {plain_entry(service, item)};
  const Flasher& flasher = service.flasher();
  const Image* const written = flasher.being_written(item);
  const Image* const next = written != nullptr ? written : flasher.waiting(item);
  const Chip chip{id == "BMC",
                  owner_path(service, id == "BMC" ? Place::bmc : Place::host),
                  service.shown(item).version,
                  flasher.previous(item).version,
                  next != nullptr ? next->version : "",
                  written != nullptr};
  switch (service.dialect()) {
    case Dialect::openbmc:
    case Dialect::old_openbmc:
      return in_openbmc(chip);
    case Dialect::dell:
      return in_dell(chip);
    case Dialect::hpe:
      return in_hpe(chip);
    case Dialect::supermicro:
      return in_supermicro(chip);
    case Dialect::lenovo:
      return in_lenovo(chip);
    case Dialect::dmtf:
      return in_dmtf(chip);
    default:
      return {plain_entry(service, item)};
  }
}

std::vector<Found::Member> members(const Service& service) {
  const ComputeTray& tray = service.tray();
  Entries entries;
  for (int drive = 0; drive < drives && service.has(Quirk::many_entries); ++drive) {
    entries.push_back({fmt::format("Drive{}", drive), "Drive", drive == 0 ? "version not available" : "2.5.0"});
  }
  for (std::size_t item = 0; item < tray.items().size() && !service.is_half_awake(); ++item) {
    const Item& listed = tray.items()[item];
    if (listed.is_in_band || (place_of(listed) == Place::baseboard && !service.is_baseboard_up())) continue;
    std::ranges::move(entries_of(service, item), std::back_inserter(entries));
  }
  std::vector<Found::Member> all;
  all.reserve(entries.size());
  for (const Entry& entry : entries) {
    const std::string path = below(redfish::inventory_path, entry.id);
    Fields fields = Fields::resource(path, "SoftwareInventory.v1_4_0", entry.name)
                        .text("Version", entry.version)
                        .flag("Updateable", true)
                        .add(entry.more);
    if (!entry.state.empty()) fields.status("OK", entry.state);
    if (tray.has(Defect::write_protect)) fields.flag("WriteProtected", true);
    all.push_back({path, std::move(fields)});
  }
  return all;
}

}  // namespace

std::optional<std::size_t> main_item(const Service& service, Place place) {
  const ComputeTray& tray = service.tray();
  const std::string_view id = place == Place::bmc ? "BMC" : "BIOS";
  const auto plain = tray.position_of(id);
  return plain ? plain : tray.position_of(fmt::format("Host{}_0", id));
}

std::string version_at(const Service& service, Place place) {
  const Releases& usual = place == Place::bmc ? service.manner().bmc_versions : service.manner().bios_versions;
  const auto item = main_item(service, place);
  const std::string& version = item ? service.shown(*item).version : usual.old_version;
  return service.dialect() == Dialect::supermicro ? after_last(version, " Ver ") : version;
}

std::string entry_path(const Service& service, std::size_t item) {
  return below(redfish::inventory_path, entries_of(service, item).front().id);
}

MaybeFound find_inventory(const Service& service, std::string_view path) {
  return find_in(path, redfish::inventory_path, "SoftwareInventory", [&service] { return members(service); });
}

}  // namespace podwave::emulator::bmc
