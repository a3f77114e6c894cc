#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/shelves/power_shelf.hpp"
#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"

namespace podwave::emulator {
namespace {

constexpr std::string_view subsystem_path = "/redfish/v1/Chassis/powershelf/PowerSubsystem";
constexpr std::string_view supplies_path = "/redfish/v1/Chassis/powershelf/PowerSubsystem/PowerSupplies";
constexpr std::size_t failing_supply = 3;

using Ids = std::vector<std::string>;

std::string hash_of(std::string_view version) {
  return fmt::format("{:08x}", Random(0, version).next() >> 32);
}

std::string message(std::string_view id, std::string_view text) {
  return fmt::format(R"({{"MessageId":"{}","Message":"{}","MessageSeverity":"Critical"}})", id, text);
}

}  // namespace

/// What a shelf's Redfish service shows, in its maker's words.
class ShelfResources {
 public:
  explicit ShelfResources(const PowerShelf& shelf) : shelf_(shelf), maker_(shelf.maker_) {}

  [[nodiscard]] std::optional<Ids> members(std::string_view path) const {
    Ids ids;
    if (path == redfish::inventory_path) {
      for (const Entry& entry : inventory()) ids.push_back(entry.id);
    } else if (path == "/redfish/v1/Chassis") {
      ids.emplace_back("powershelf");
    } else if (path == supplies_path) {
      ids = numbers(PowerShelf::supplies);
    } else if (path == PowerShelf::units_path && has_units()) {
      for (std::size_t supply = 0; supply < PowerShelf::supplies; ++supply) ids.push_back(supply_id(supply));
    } else if (path == "/redfish/v1/Managers") {
      ids.emplace_back(maker_ == ShelfMaker::delta ? "PMC_0" : "bmc");
    } else if (path == redfish::tasks_path) {
      for (const PowerShelf::Task& task : shelf_.tasks_) ids.push_back(std::to_string(task.id));
    } else if (path != "/redfish/v1/Systems") {
      return {};
    }
    return ids;
  }

  [[nodiscard]] std::optional<std::string> resource(std::string_view path) const {
    if (path == "/redfish/v1/UpdateService") return redfish::resource(path, "UpdateService.v1_11_0", update_service());
    if (path == PowerShelf::chassis_path) return redfish::resource(path, "Chassis.v1_22_0", chassis());
    if (path == subsystem_path) {
      return redfish::resource(path, "PowerSubsystem.v1_1_0", redfish::child(path, "PowerSupplies"));
    }
    if (path == shelf_.manager_path()) return redfish::resource(path, "Manager.v1_14_0", manager());

    const std::string_view parent = parent_path(path);
    const Ids ids = members(parent).value_or(Ids());
    const auto found = std::ranges::find(ids, last_segment(path));
    if (found == ids.end()) return {};
    const auto index = static_cast<std::size_t>(found - ids.begin());
    if (parent == supplies_path) return redfish::resource(path, "PowerSupply.v1_5_0", supply(index));
    if (parent == PowerShelf::units_path) return redfish::resource(path, "PowerUnit.v1_0_0", unit(index));
    if (parent == redfish::tasks_path) return redfish::resource(path, "Task.v1_7_4", task(shelf_.tasks_[index]));
    const Entry entry = inventory().at(index);
    return redfish::resource(path, "SoftwareInventory.v1_4_0",
                             fmt::format(R"("Description":"{} image","Status":{{"Health":"OK","State":"Enabled"}},)"
                                         R"("Updateable":true,"Version":{})",
                                         entry.purpose, json_string(entry.version)));
  }

 private:
  struct Entry {
    std::string id;
    std::string_view purpose;
    std::string_view version;
  };

  [[nodiscard]] bool has_units() const { return shelf_.is_liteon(); }
  [[nodiscard]] const std::string& supply_version(std::size_t supply) const {
    return shelf_.running(supply + 1).version;
  }
  [[nodiscard]] std::string supply_id(std::size_t supply) const {
    if (shelf_.has_hashed_ids_) return hash_of(supply_version(supply));
    if (has_units()) return fmt::format("powerdevice{}", maker_ == ShelfMaker::liteon ? supply : supply + 1);
    return fmt::format("{}_{}", maker_ == ShelfMaker::delta ? "FW_PSU" : "psu_active", supply + 1);
  }

  [[nodiscard]] std::vector<Entry> inventory() const {
    const std::string& running = shelf_.running(0).version;
    const std::string& spare = shelf_.spare_->version;
    std::vector<Entry> entries;
    if (has_units()) {
      entries = {{"pmc_" + hash_of(running), "PMC", running}};
    } else if (maker_ == ShelfMaker::delta) {
      entries = {{"FW_PMC_alt", "BMC", spare}, {"FW_PMC_primary", "BMC", running}};
    } else {
      entries = {{"backupbmc_active", "BMC", spare}, {"bios_active", "Host", "NA"}, {"bmc_active", "BMC", running}};
    }
    // Hashes stand for images, of which one may run nowhere.
    if (shelf_.has_hashed_ids_) entries.push_back({hash_of("01030103"), "PSU", "01030103"});
    for (std::size_t supply = 0; supply < PowerShelf::supplies; ++supply) {
      std::string id = supply_id(supply);
      if (std::ranges::count(entries, id, &Entry::id) == 0)
        entries.push_back({std::move(id), "PSU", supply_version(supply)});
    }
    return entries;
  }

  [[nodiscard]] std::string update_service() const {
    std::string members = R"("ServiceEnabled":true,"FirmwareInventory":)" + redfish::link(redfish::inventory_path);
    if (shelf_.has(ShelfQuirk::no_push)) return members;
    return fmt::format(R"({},"HttpPushUri":"{}","HttpPushUriOptions":{{"HttpPushUriApplyTime":{{"ApplyTime":"{}"}}}})",
                       members, shelf_.push_path(), shelf_.applies_on_reset_ ? "OnReset" : "Immediate");
  }

  [[nodiscard]] std::string chassis() const {
    const ShelfModel& model = shelf_model(maker_);
    return fmt::format(R"("ChassisType":"Shelf","Manufacturer":"{1}","Model":"{2}","PowerState":"{3}",)"
                       R"("SerialNumber":"{4}",{5},"Actions":{{"#Chassis.On":{{"target":"{0}/Actions/Chassis.On"}},)"
                       R"("#Chassis.ForceOff":{{"target":"{0}/Actions/Chassis.ForceOff"}}}})",
                       PowerShelf::chassis_path, model.manufacturer, model.model, shelf_.is_output_on_ ? "On" : "Off",
                       shelf_.serial(), redfish::child(PowerShelf::chassis_path, "PowerSubsystem"));
  }

  [[nodiscard]] std::string manager() const {
    const std::string actions =
        fmt::format(R"("Actions":{{"#Manager.Reset":{{"target":"{}/Actions/Manager.Reset"}}}})", shelf_.manager_path());
    if (shelf_.has(ShelfQuirk::deadbeef)) return actions + R"(,"FirmwareVersion":"deadbeef")";
    return fmt::format(R"({},"FirmwareVersion":{},"LastResetTime":"{}")", actions,
                       json_string(shelf_.running(0).version), redfish::timestamp(shelf_.started_at_));
  }

  [[nodiscard]] std::string supply(std::size_t index) const {
    const bool has_failed = index == failing_supply && shelf_.has(Defect::failed_supply);
    return fmt::format(R"("FirmwareVersion":{},"LineInputStatus":"Normal","Status":{{"Health":"{}","State":"{}"}})",
                       json_string(supply_version(index)), has_failed ? "Critical" : "OK",
                       has_failed ? "UnavailableOffline" : "Enabled");
  }

  [[nodiscard]] std::string unit(std::size_t index) const {
    const auto& write = shelf_.write_;
    const bool is_written = write && write->first <= index + 1 && index + 1 < write->last;
    return fmt::format(R"("Version":{},"state":"{}","status":"OK","updateProgress":{})",
                       json_string(supply_version(index)), is_written ? "Boot" : "On",
                       is_written ? 1 + 99 * (shelf_.now() - write->started) / write->takes : 0);
  }

  [[nodiscard]] static std::string task(const PowerShelf::Task& task) {
    using enum PowerShelf::Task::State;
    std::string messages;
    if (task.state == failed) messages = message("Update.1.0.ApplyFailed", "Installation of the image failed.");
    if (task.state == rejected)
      messages = message("Update.1.0.VerificationFailed", "Verification of the image failed.");
    const std::string_view healthy_state = task.state == running ? "Running" : "Completed";
    return fmt::format(R"("StartTime":"{}","TaskState":"{}","TaskStatus":"{}","Messages":[{}])",
                       redfish::timestamp(task.started), messages.empty() ? healthy_state : "Exception",
                       messages.empty() ? "OK" : "Critical", messages);
  }

  const PowerShelf& shelf_;
  ShelfMaker maker_;
};

std::string_view PowerShelf::push_path() const {
  return maker_ == ShelfMaker::delta ? "/redfish/v1/UpdateService/update" : "/redfish/v1/UpdateService";
}

std::string PowerShelf::manager_path() const {
  return maker_ == ShelfMaker::delta ? "/redfish/v1/Managers/PMC_0" : "/redfish/v1/Managers/bmc";
}

Reply PowerShelf::read(const Request& request) const {
  const ShelfResources resources(*this);
  return redfish::get({.product = "Power shelf",
                       .vendor = shelf_model(maker_).manufacturer,
                       .members = [&](std::string_view path) { return resources.members(path); },
                       .resource = [&](std::string_view path) { return resources.resource(path); }},
                      request);
}

}  // namespace podwave::emulator
