#pragma once

#include <filesystem>

#include "adapters/emulator/servers/servers.hpp"
#include "adapters/emulator/site.hpp"
#include "cli/app/lab_starts.hpp"

namespace podwave::cli {

/// The emulated racks' own side of a lab, apart from the site's files so that those can be wrong about it.
struct Lab {
  static constexpr std::string_view folder = "lab";
  static constexpr std::string_view login_node = "127.0.0.2";
  static constexpr std::string_view metrics_host = "127.0.0.3";
  /// Where `lab serve` takes the request to write down its state.
  static constexpr std::string_view own_host = "127.0.0.1";
  static constexpr std::size_t most_pods = 60'000;

  std::vector<std::pair<emulator::Model, std::size_t>> pods;
  emulator::Ports ports;
  Secret bmc_password;
  Secret switch_password;
  LabStarts starts;

  static bool is_current_folder();
  /// Throws InputError if the current folder is no lab.
  static Lab load();
  void save(const std::filesystem::path& site) const;

  /// Every device with its name, addresses and first versions, and the accounts.
  [[nodiscard]] emulator::SiteSpec racks() const;
};

/// What the racks hold. They keep it from one `lab serve` to the next, as real ones keep their firmware.
struct LabState {
  std::vector<emulator::DeviceTruth> devices;
  std::vector<emulator::Violation> violations;
  /// By device: how often it has been swapped for another.
  std::map<std::string, int> swaps;

  /// Empty if the lab has never been served.
  static LabState load();
  void save() const;
  void restore_into(emulator::SiteSpec& spec) const;
};

}  // namespace podwave::cli
