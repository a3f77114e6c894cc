#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/host/system.hpp"

// Whether the kernel that a host will boot has its GPU driver.
namespace podwave::adapters::host {

struct WantedModule {
  std::string name;
  /// Any of these.
  std::vector<std::string> versions;
  /// Those that bring it, if they are known: they tell its builds apart.
  std::vector<Package> packages;
};

/// What keeps the next boot from loading it; empty if nothing does.
io::Task<std::string> module_shortfall(Shell& shell, const System& system, const WantedModule& module);

/// A line for a job's script. It may fail over another module, so only a look afterwards tells whether it worked.
std::string build_modules_line(std::string_view kernel);

/// `packages.modules`: the drivers that run now are built for the kernel that will boot.
io::Task<Success> build_modules(Attempt& attempt);

}  // namespace podwave::adapters::host
