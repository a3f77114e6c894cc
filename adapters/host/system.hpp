#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/host/boot_menu.hpp"
#include "adapters/host/package_manager.hpp"
#include "adapters/host/repository.hpp"
#include "adapters/host/shell.hpp"

// What a host's operating system holds, read with one command.
namespace podwave::adapters::host {

/// What to read besides the distribution and the running kernel.
struct Question {
  /// Patterns of names.
  std::vector<std::string> packages;
  std::vector<std::string> modules;
  std::string repository;
  /// The boot menu and DKMS's builds, which only root may read.
  bool about_next_boot = false;
  /// To be tried without changing anything. May be null.
  const Order* trial = nullptr;
  /// The modules' files for the kernel that runs.
  bool about_module_files = false;
};

/// A line of `dkms status`.
struct Build {
  std::string module;
  std::string version;
  /// Empty if it is built for none.
  std::string kernel;
  bool is_installed = false;
};

struct System {
  /// "ubuntu-24.04".
  std::string os;
  std::string kernel;
  /// Null if it has neither apt nor dnf.
  const PackageManager* manager = nullptr;
  Holdings packages;
  /// The versions of those modules that are loaded, by name.
  std::map<std::string, std::string, std::less<>> loaded;
  /// Likewise of their files, where those tell.
  std::map<std::string, std::string, std::less<>> on_disk;
  std::optional<Repository> repository;
  BootMenu boot;
  std::vector<Build> builds;
  io::CommandOutput trial;
};

/// Fails unless the host answered all of the question.
io::Task<System> read_system(Shell& shell, const Question& question);

}  // namespace podwave::adapters::host
