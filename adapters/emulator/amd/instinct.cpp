#include "adapters/emulator/amd/instinct.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/amd/amdgpu.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/lab_release.hpp"

namespace podwave::emulator {
namespace {

constexpr Duration fabric_activation = std::chrono::minutes{3};

class IfoeFabric final : public Fabric {
 public:
  explicit IfoeFabric(Pod& pod) : pod_(pod) {}

  void on_power_on(const ComputeTray& tray) override {
    members_.resize(pod_.trays().size());
    members_[tray.index()].may_join =
        std::ranges::all_of(pod_.switches(), &Device::is_up) && !tray.has(InstinctQuirk::fabric_stalls);
  }

  void on_boot(const ComputeTray& tray) override {
    members_[tray.index()].joins_at = tray.now() + pod_.trays()[tray.index()]->host().luck().vary(fabric_activation);
  }

  [[nodiscard]] bool holds(const ComputeTray& tray) const override {
    const Member member = members_.empty() ? Member() : members_[tray.index()];
    return member.may_join && tray.now() >= member.joins_at && std::ranges::any_of(pod_.switches(), &Device::is_up);
  }

 private:
  struct Member {
    bool may_join = true;
    Instant joins_at;
  };

  Pod& pod_;
  std::vector<Member> members_;
};

}  // namespace

Fitting instinct_bundle(std::string_view family, const Releases& versions) {
  return {.items =
              [versions](Items& items, const DeviceSpec& /*device*/) {
                items.add(std::string{bundle_entry}, Component::bundle, 0, versions);
              },
          .release =
              [family, versions](LabRelease& release) {
                release.add_opaque(Component::bundle,
                                   fmt::format("AMD_{}_{}.76.pldm", family, versions.version(release.generation)),
                                   benchmark::tray_package_bytes);
              }};
}

Fitting instinct_tools() {
  return {.software = [](Host& host) { return std::make_unique<Amdgpu>(host); }};
}

std::unique_ptr<Fabric> make_ifoe_fabric(Pod& pod) {
  return std::make_unique<IfoeFabric>(pod);
}

}  // namespace podwave::emulator
