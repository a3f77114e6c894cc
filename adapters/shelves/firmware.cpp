#include "adapters/shelves/firmware.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/inventory.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::shelves {
namespace {

using redfish::id_of;
using Version = std::optional<std::string>;
/// By the maker's number.
using Supplies = std::map<long, Version>;

constexpr const char* controller_id = "PMC";
// Delta's, LiteOn's and Megmeet's.
constexpr auto supply_prefixes = words("FW_PSU_", "powerdevice", "psu_active_");
constexpr auto running_controllers = words("FW_PMC_primary", "bmc_active");
constexpr auto spare_controllers = words("FW_PMC_alt", "backupbmc_active");
constexpr long supplies_per_shelf = 6;

Version version_in(const Json& field) {
  Version version = known_version(field.text());
  return version == "deadbeef" ? std::nullopt : version;
}

bool is_absent(const Json& part) {
  return part["Status"]["State"].text() == "Absent";
}

/// OpenBMC names an image after a hash of its version, so it stands for no one part, and may not be running.
bool is_hash(std::string_view id) {
  return id.size() == 8 && parse_integer(id, 16).has_value();
}

std::optional<long> number_at_end(std::string_view id) {
  return parse_integer(id.substr(id.find_last_not_of("0123456789") + 1));
}

/// The version of these images, if they have but one.
Version agreed_version(const std::vector<Json>& images) {
  std::set<Version> versions;
  for (const Json& image : images) versions.insert(version_in(image["Version"]));
  return versions.size() == 1 ? *versions.begin() : std::nullopt;
}

/// A firmware inventory, sorted by what its entries stand for.
struct Listing {
  void add(const Json& entry) {
    const std::string_view id = id_of(entry);
    const Version version = version_in(entry["Version"]);
    const auto number = number_at_end(id);
    const std::string description = lower_case(entry["Description"].text());
    const auto begins_id = [&](std::string_view prefix) { return id.starts_with(prefix); };
    if (number && std::ranges::any_of(supply_prefixes, begins_id)) {
      if (!is_absent(entry)) supplies[*number] = version;
      has_power_units |= id.starts_with("powerdevice");
      counts_from_one |= !id.starts_with("powerdevice") || *number >= supplies_per_shelf;
    } else if (std::ranges::count(running_controllers, id) > 0) {
      controller = version;
    } else if (is_hash(id) && contains(description, "psu")) {
      supply_images.push_back(entry);
    } else if (id.starts_with("pmc_") ||
               (is_hash(id) && (contains(description, "pmc") || contains(description, "bmc")))) {
      controller_images.push_back(entry);
    } else if (version && !is_hash(id) && std::ranges::count(spare_controllers, id) == 0) {
      others[printable(id, 200)] = version;
    }
  }

  Version controller;
  Supplies supplies;
  std::vector<Json> controller_images;
  std::vector<Json> supply_images;
  Inventory others;
  bool has_power_units = false;
  bool counts_from_one = false;
};

io::Task<Json> read_member(Web& web, std::string path, std::string_view preferred) {
  const redfish::Collection listed = co_await redfish::list_collection(web, std::move(path));
  if (listed.members.empty()) co_return Json();
  const auto found = std::ranges::find(listed.members, preferred, id_of);
  const Json& member = found == listed.members.end() ? listed.members.front() : *found;
  co_return co_await web.read(web.path_of(member["@odata.id"].text()));
}

io::Task<Version> read_controller_version(Web& web, const std::vector<Json>& images) {
  if (Version only = agreed_version(images)) co_return only;
  const Json manager = co_await read_manager(web);
  const std::string_view active = last_segment(manager["Links"]["ActiveSoftwareImage"]["@odata.id"].text());
  const auto image = std::ranges::find(images, active, id_of);
  co_return version_in(image == images.end() ? manager["FirmwareVersion"] : (*image)["Version"]);
}

/// For when the inventory no longer names them: from the supplies themselves, numbered from 1.
io::Task<Supplies> read_supply_versions(Web& web, Version otherwise) {
  const Json chassis = co_await read_chassis(web);
  std::vector<Json> bays;
  if (chassis["PowerSubsystem"]) {
    const Json power = co_await web.read(web.path_of(chassis["PowerSubsystem"]["@odata.id"].text()));
    const std::string path = web.path_of(power["PowerSupplies"]["@odata.id"].text());
    redfish::Collection listed = co_await redfish::read_collection(web, path);
    if (!listed.gap.empty()) web.errand().give_up(listed.gap);
    bays = std::move(listed.members);
  } else if (chassis["Power"]) {
    const Json power = co_await web.read(web.path_of(chassis["Power"]["@odata.id"].text()));
    bays = power["PowerSupplies"].items();
  }
  std::ranges::stable_sort(bays, {}, [](const Json& bay) { return number_at_end(id_of(bay)); });
  Supplies supplies;
  long number = 0;
  for (const Json& bay : bays) {
    ++number;
    if (!is_absent(bay)) supplies[number] = bay["FirmwareVersion"] ? version_in(bay["FirmwareVersion"]) : otherwise;
  }
  co_return supplies;
}

}  // namespace

io::Task<Json> read_manager(Web& web) {
  return read_member(web, redfish::managers_path, "");
}

io::Task<Json> read_chassis(Web& web) {
  return read_member(web, redfish::chassis_path, "powershelf");
}

io::Task<Firmware> read_firmware(Web& web) {
  const redfish::Collection entries = co_await redfish::read_collection(web, redfish::firmware_inventory_path);
  if (!entries.gap.empty()) web.errand().give_up(entries.gap);
  if (entries.members.empty()) web.errand().give_up("its controller lists no firmware");
  Listing listing;
  for (const Json& entry : entries.members) listing.add(entry);
  if (!listing.controller) listing.controller = co_await read_controller_version(web, listing.controller_images);
  if (listing.supplies.empty()) {
    listing.supplies = co_await read_supply_versions(web, agreed_version(listing.supply_images));
    listing.counts_from_one = true;
  }

  Firmware found{.inventory = std::move(listing.others)};
  found.inventory[controller_id] = listing.controller;
  for (const auto& [number, version] : listing.supplies) {
    const std::string id = fmt::format("PSU_{}", listing.counts_from_one ? number : number + 1);
    found.inventory[id] = version;
    // LiteOn's later shelves, which count from 1, take one image for all.
    if (listing.has_power_units && !listing.counts_from_one) found.single_supplies[id] = number;
  }
  co_return found;
}

}  // namespace podwave::adapters::shelves
