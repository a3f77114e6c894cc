#pragma once

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/devices/device.hpp"

namespace podwave::emulator {

/// A Delta shelf's controller, which can only be read.
class PowerShelf final : public Device, public WebServer {
 public:
  using Device::Device;

  Interfaces interfaces() override { return {.bmc = this}; }
  [[nodiscard]] bool is_up() const override { return is_listening(); }
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override { return {}; }
  [[nodiscard]] bool is_listening() const override { return true; }
  std::optional<Reply> answer(const Request& request) override;
};

void add_power_shelves(Blueprint& blueprint, int per_rack);

}  // namespace podwave::emulator
