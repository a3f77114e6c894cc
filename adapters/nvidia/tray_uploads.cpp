#include "adapters/nvidia/tray_uploads.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/image_size.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/nvidia/package_file.hpp"
#include "adapters/operations.hpp"
#include "adapters/redfish/collection.hpp"

namespace podwave::adapters::nvidia {
namespace {

bool is_guard_chassis(std::string_view id) {
  return id == "Chassis_0" || contains(id, "RoT_");
}

}  // namespace

void require_upload(const Json& service, const std::filesystem::path& file) {
  if (!service["ServiceEnabled"].flag().value_or(true)) refuse("its BMC's update service is switched off");
  if (service["MultipartHttpPushUri"].text().empty()) refuse("its BMC offers no multipart upload");
  const std::uintmax_t size = size_of_image(file);
  require_no_recovery_package(file);
  const auto limit = service["MaxImageSizeBytes"].integer();
  if (limit && *limit > 0 && size > static_cast<std::uintmax_t>(*limit)) {
    reject(fmt::format("{} has {} bytes, and its BMC takes at most {}", file.string(), size, *limit));
  }
}

void require_writable(const std::vector<Json>& firmware_entries) {
  for (const Json& entry : firmware_entries) {
    if (entry["WriteProtected"].flag().value_or(false)) {
      refuse(fmt::format("{} is write-protected", redfish::id_of(entry)));
    }
  }
}

void require_no_failed_copy(const std::vector<Json>& chassis) {
  for (const Json& one : chassis) {
    if (nvidia_oem(one)["BackgroundCopyStatus"].text() != "Failed") continue;
    fail(fmt::format("the background copy of {} has failed, which blocks updates until that part is reset",
                     redfish::id_of(one)));
  }
}

io::Task<std::vector<Json>> require_no_hardware_protection(Web& bmc) {
  redfish::Collection chassis = co_await redfish::read_collection(bmc, redfish::chassis_path, is_guard_chassis);
  for (const Json& one : chassis.members) {
    if (nvidia_oem(one)["HardwareWriteProtectEnable"].flag().value_or(false)) {
      refuse(fmt::format("{} has hardware write protection switched on", redfish::id_of(one)));
    }
  }
  co_return std::move(chassis.members);
}

io::Task<> check_tray_uploads(Web& bmc, std::vector<TrayPackage> packages, std::vector<std::string>& problems) {
  const Json service = co_await bmc.read(redfish::update_service_path);
  const redfish::Collection inventory = co_await redfish::read_collection(bmc, redfish::firmware_inventory_path);
  const auto note = [&](const auto& require) {
    try {
      require();
    } catch (const Failed& failed) {
      add_problem(problems, failed.what());
    }
  };
  for (const TrayPackage& package : packages) {
    note([&] { require_upload(service, package.file); });
    note([&] { require_writable(part_of(controller_of(last_segment(package.target)), inventory.members)); });
  }
  const std::vector<Json> guards = co_await require_no_hardware_protection(bmc);
  for (const TrayPackage& package : packages) {
    note([&] { require_no_failed_copy(part_of(controller_of(last_segment(package.target)), guards)); });
  }
}

}  // namespace podwave::adapters::nvidia
