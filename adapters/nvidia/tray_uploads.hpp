#pragma once

#include <filesystem>

#include "adapters/nvidia/tray.hpp"

// What a tray's BMC must allow before a package is sent. Each of these throws Failed with the cause.
namespace podwave::adapters::nvidia {

/// `service` is its UpdateService.
void require_upload(const Json& service, const std::filesystem::path& file);
void require_writable(const std::vector<Json>& firmware_entries);
/// A failed background copy blocks every update until its part is reset.
void require_no_failed_copy(const std::vector<Json>& chassis);
/// Returns the chassis that guard the tray's firmware.
io::Task<std::vector<Json>> require_no_hardware_protection(Web& bmc);

struct TrayPackage {
  /// The profile's `targets`.
  std::string target;
  std::filesystem::path file;
};
/// All of the above, with a line for each that fails.
io::Task<> check_tray_uploads(Web& bmc, std::vector<TrayPackage> packages, std::vector<std::string>& problems);

}  // namespace podwave::adapters::nvidia
