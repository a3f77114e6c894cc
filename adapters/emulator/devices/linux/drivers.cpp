#include "adapters/emulator/devices/linux/drivers.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "adapters/emulator/lab_release.hpp"

namespace podwave::emulator {
namespace {

struct AmdRelease {
  std::string_view module;
  std::string_view folder;
  std::string_view package;
};
/// In the order of `Releases`.
constexpr std::array amd_releases{AmdRelease{"6.16.13", "30.30.1", "1:6.16.13.30300100-2303411.24.04"},
                                  AmdRelease{"6.19.0", "31.20", "1:6.19.0.31200000-2307534.24.04"},
                                  AmdRelease{"6.16.6", "30.20.1", "1:6.16.6.30200100-2255209.24.04"},
                                  AmdRelease{"6.14.14", "30.10", "1:6.14.14.30100000-2204008.24.04"}};

Fitting fitting_of(Distribution distribution, Releases versions) {
  const auto shared = std::make_shared<const Distribution>(std::move(distribution));
  Fitting fitting{.software = [shared](Host& host) { return std::make_unique<Packages>(host.tray(), *shared); }};
  if (shared->module.empty()) return fitting;
  fitting.items = [releases = std::move(versions)](Items& items, const DeviceSpec& /*device*/) {
    items.add_in_band("driver", Component::driver, releases);
  };
  fitting.release = [shared](LabRelease& release) {
    LabComponent& entry = release.add(Component::driver);
    for (const auto& [name, version] : shared->packages_of(entry.versions.front().second)) {
      entry.packages.push_back(fmt::format("{}={}", name, version));
    }
  };
  return fitting;
}

}  // namespace

Fitting nvidia_driver(Architecture architecture, std::vector<std::string> companions) {
  const auto packages_of = [others = std::move(companions)](std::string_view version) {
    const std::string_view branch = version.substr(0, version.find('.'));
    Versions packages{{fmt::format("nvidia-driver-{}-open", branch), fmt::format("{}-1ubuntu1", version)},
                      {fmt::format("nvidia-dkms-{}-open", branch), fmt::format("{}-1ubuntu1", version)}};
    packages.reserve(packages.size() + others.size());
    for (const std::string& name : others) packages.emplace_back(name, fmt::format("{}-1", version));
    return packages;
  };
  return fitting_of({architecture,
                     "nvidia",
                     {"nvidia-driver*", "nvidia-dkms*", "nvidia-open*", "cuda-drivers*", "kmod-nvidia*"},
                     packages_of},
                    {"580.105.08", "580.126.20", "580.95.05", "580.82.07"});
}

Fitting amdgpu_driver() {
  Distribution distribution{Architecture::x86_64, "amdgpu", {"amdgpu-dkms"}};
  distribution.packages_of = [](std::string_view version) {
    const auto* const known = std::ranges::find(amd_releases, version, &AmdRelease::module);
    const std::string package =
        known == amd_releases.end() ? fmt::format("1:{}-1", version) : std::string(known->package);
    return Versions{{"amdgpu-dkms", package}, {"amdgpu-dkms-firmware", package}};
  };
  for (const AmdRelease& release : amd_releases) distribution.folders.emplace_back(release.package, release.folder);
  const auto module = [](std::size_t index) { return std::string(amd_releases.at(index).module); };
  return fitting_of(std::move(distribution), {module(0), module(1), module(2), module(3)});
}

Fitting linux_without_driver() {
  return fitting_of({Architecture::x86_64}, {});
}

}  // namespace podwave::emulator
