#include "adapters/emulator/nvidia/fabric_manager.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"

namespace podwave::emulator {
namespace {

constexpr auto units = words("nvidia-fabricmanager");

class FabricManager final : public HostSoftware {
 public:
  explicit FabricManager(Host& host) : host_(host) {}

  [[nodiscard]] bool has_set_up_switches() const {
    return host_.is_service_active(units.front()) && host_.tray().now() >= ready_at_;
  }

  [[nodiscard]] std::span<const std::string_view> services() const override { return units; }
  [[nodiscard]] bool has_program(std::string_view name) const override {
    return name == "nv-fabricmanager" && version().has_value();
  }

  shell::Job start(shell::Call& call) override {
    if (!call.take_flag("-v --version") || !call.arguments.empty())
      return shell::ended_with(call.reject(1, call.take()));
    call.print(fmt::format("Fabric Manager version is : {}\n", version().value_or("")));
    return shell::ended_with(0);
  }

  void on_boot() override {
    const ComputeTray& tray = host_.tray();
    ready_at_ = tray.now() + host_.luck().vary(benchmark::fabric_join);
    if (version() != tray.version_of("driver") || tray.has(TrayQuirk::broken_fabric_manager)) {
      host_.stop_service(std::string(units.front()));
    }
  }

 private:
  [[nodiscard]] std::optional<std::string_view> version() const {
    return host_.find<Packages>()->version_of("nvidia-fabric*manager*");
  }

  Host& host_;
  Instant ready_at_;
};

class BaseboardFabric final : public Fabric {
 public:
  [[nodiscard]] bool holds(const ComputeTray& tray) const override {
    return tray.host().find<FabricManager>()->has_set_up_switches();
  }
};

}  // namespace

Fitting fabric_manager() {
  return {.software = [](Host& host) { return std::make_unique<FabricManager>(host); }};
}

std::unique_ptr<Fabric> baseboard_fabric(Pod& /*pod*/) {
  return std::make_unique<BaseboardFabric>();
}

}  // namespace podwave::emulator
