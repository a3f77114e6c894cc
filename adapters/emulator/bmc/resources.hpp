#pragma once

#include "adapters/emulator/bmc/fields.hpp"
#include "adapters/emulator/bmc/service.hpp"
#include "adapters/emulator/devices/web/redfish.hpp"

// What a standard BMC shows and can be told, by subject.
namespace podwave::emulator::bmc {

constexpr std::string_view root_path = "/redfish/v1";
constexpr std::string_view systems_path = "/redfish/v1/Systems";
constexpr std::string_view managers_path = "/redfish/v1/Managers";
constexpr std::string_view all_chassis_path = "/redfish/v1/Chassis";
constexpr std::string_view update_service_path = "/redfish/v1/UpdateService";
constexpr std::string_view start_update_path = "/redfish/v1/UpdateService/Actions/UpdateService.StartUpdate";
/// Below Dell's manager and its chassis.
constexpr std::string_view dell_jobs = "Oem/Dell/Jobs";
constexpr std::string_view extended_reset = "Actions/Oem/DellOemChassis.ExtendedReset";

/// A resource, or a collection of them.
struct Found {
  struct Member {
    std::string path;
    Fields fields;
  };

  Found(const Fields& resource) : body(resource.str()) {}  // NOLINT(google-explicit-constructor)
  Found(std::string_view member_type, std::vector<Member> all) : type(member_type), members(std::move(all)) {}

  std::string body;
  std::string_view type;
  std::vector<Member> members;
};
using MaybeFound = std::optional<Found>;

/// The collection at `home` or one of its members, if `path` is either. `list` is called only then.
MaybeFound find_in(std::string_view path, std::string_view home, std::string_view type,
                   const std::function<std::vector<Found::Member>()>& list);

Reply read(Service& service, const Request& request);
MaybeFound find_machine(const Service& service, std::string_view path);
MaybeFound find_sensors(const Service& service, std::string_view path);
MaybeFound find_inventory(const Service& service, std::string_view path);
MaybeFound find_update_service(const Service& service, std::string_view path);
MaybeFound find_tasks(const Service& service, std::string_view path);
/// Empty if the path is no monitor.
std::optional<Reply> read_monitor(Service& service, std::string_view path);

/// The position of the BMC's own item, or of the BIOS's.
std::optional<std::size_t> main_item(const Service& service, Place place);
/// As the manager or the system spells it.
std::string version_at(const Service& service, Place place);
/// Where the inventory lists what an item runs.
std::string entry_path(const Service& service, std::size_t item);
/// The manager, the BIOS or the baseboard's system.
std::string owner_path(const Service& service, Place place);

std::string etag_of_update_service(const Service& service);
Reply patch_update_service(Service& service, const Request& request);
bool is_update(const Service& service, const Request& request);
std::optional<Reply> update(Service& service, const Request& request);
/// The reply that tells a client of a new task.
Reply announce(const Service& service, const Task& task);

Manner::Words system_resets(const Service& service);
Reply reset(Service& service, const Request& request);

Reply unknown_property(std::string_view name);
Reply wrong_value(std::string_view name);
Reply unlicensed();

}  // namespace podwave::emulator::bmc
