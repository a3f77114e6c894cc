#pragma once

#include "adapters/emulator/devices/device.hpp"

namespace podwave::emulator {

/// A Delta shelf's controller, which can only be read.
class PowerShelf final : public Device {
 public:
  using Device::Device;

  [[nodiscard]] bool is_listening() const override { return true; }
  std::optional<Reply> answer(const Request& request) override;
};

}  // namespace podwave::emulator
