#include "adapters/host/inventory.hpp"

#include <fmt/core.h>

#include "adapters/host/system.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

/// Of the kernels that dnf keeps under one name, the one that runs counts, or else the newest.
void list_packages(const System& system, std::span<const std::string> patterns, Inventory& inventory) {
  const auto runs = [&](const std::string& version) { return system.kernel.starts_with(version + '.'); };
  for (const Package& package : system.packages.installed) {
    if (!package.is_among(patterns)) continue;
    auto& listed = inventory[printable(fmt::format("{}{}", package_entry_prefix, package.name), 200)];
    if (!listed || runs(package.version) || (!runs(*listed) && is_older_kernel(*listed, package.version))) {
      listed = printable(package.version, 200);
    }
  }
}

/// A driver that is split from its packages is not the one of any release, so they are part of its version.
std::optional<std::string> driver_version(const System& system, const PackageSettings& settings) {
  const auto loaded = system.loaded.find(settings.module);
  if (loaded == system.loaded.end()) return std::nullopt;
  const std::vector<std::string> apart = settings.split_from(loaded->second, system.packages.installed);
  if (apart.empty()) return loaded->second;
  return printable(fmt::format("{} (split from {})", loaded->second, join(apart)), 200);
}

}  // namespace

io::Task<> probe_host(Probing probing) {
  std::vector<std::pair<const Component*, PackageSettings>> components;
  Question question{.about_module_files = true};
  for (const Component& component : probing.profile.components) {
    if (component.role != probing.device.role || component.source != Component::Source::packages) continue;
    const PackageSettings& settings =
        components.emplace_back(&component, PackageSettings(probing.profile, component)).second;
    const std::vector<std::string>& patterns = settings.lists_packages ? settings.family : settings.matched;
    question.packages.insert(question.packages.end(), patterns.begin(), patterns.end());
    if (!settings.module.empty()) {
      question.modules.push_back(settings.module);
      question.packages.push_back(settings.source_package());
    }
    if (!settings.repository.empty()) question.repository = settings.repository;
  }
  Shell shell{probing.errand, os_of(probing.device)};
  const System system = co_await read_system(shell, question);

  Inventory& inventory = probing.found.inventory;
  if (!system.os.empty()) probing.found.traits["os"] = system.os;
  inventory[std::string{kernel_entry}] = system.kernel;
  if (system.repository) inventory[std::string{repository_entry}] = system.repository->release;
  std::vector<std::string> absent;
  for (const auto& [component, settings] : components) {
    if (settings.lists_packages) {
      list_packages(system, settings.family, inventory);
    } else if (!settings.module.empty()) {
      list_packages(system, std::vector{settings.source_package()}, inventory);
      inventory[component->inventory_id] = driver_version(system, settings);
      const auto loaded = system.loaded.find(settings.module);
      const auto file = system.on_disk.find(settings.module);
      if (loaded == system.loaded.end()) {
        absent.push_back(settings.module);
      } else if (file != system.on_disk.end() && file->second != loaded->second) {
        probing.found.inactive[component->inventory_id] = file->second;
      }
    }
  }
  if (!absent.empty()) fail(fmt::format("no {} driver that tells its version is loaded", join(absent, " or ")));
}

}  // namespace podwave::adapters::host
