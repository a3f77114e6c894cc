#pragma once

#include "adapters/emulator/devices/web/web.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"

namespace podwave::emulator {

class SwitchTray;

/// The Redfish service of an NVLink switch tray. It is back from a power cycle long before NVOS is.
class SwitchBmc final : public WebServer {
 public:
  explicit SwitchBmc(SwitchTray& tray);

  void lose_power();
  [[nodiscard]] bool is_listening() const override;
  std::optional<Reply> answer(const Request& request) override;

 private:
  Reply reset(const Request& request);

  SwitchTray& tray_;
  Instant up_at_;
  Instant takes_logins_at_;
  Once<NvosQuirk> once_;
};

/// What NVOS or the BMC calls an inventory entry, which may come by either's name. Empty if it does not list it.
std::string_view nvos_name_of(std::string_view id);
std::string_view bmc_name_of(std::string_view id);

}  // namespace podwave::emulator
