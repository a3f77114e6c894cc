#pragma once

#include "adapters/emulator/devices/fabric.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {

/// A tray joins the fabric that was configured when its host was switched on, and stays until a switch restarts.
class NvlinkDomain final : public Fabric {
 public:
  explicit NvlinkDomain(Pod& pod) : pod_(pod), luck_(pod.world().luck_of(pod.name(), "fabric")) {}
  static NvlinkDomain& of(const Pod& pod) { return dynamic_cast<NvlinkDomain&>(pod.fabric()); }

  /// Names the fabric as it now is, until a switch restarts. Empty while its controller is not configured.
  [[nodiscard]] std::optional<int> configuration() const;
  void note_switch_restart(Instant back_at);
  /// From now on nothing configures the fabric.
  void lose_controller() { has_controller_ = false; }

  void on_power_on(const ComputeTray& tray) override;
  void on_boot(const ComputeTray& tray) override;
  [[nodiscard]] bool holds(const ComputeTray& tray) const override;

 private:
  struct Member {
    std::optional<int> configuration = 0;
    Instant joins_at;
  };

  Pod& pod_;
  Luck luck_;
  bool has_controller_ = true;
  int switch_restarts_ = 0;
  Instant last_switch_back_at_;
  Instant configured_at_;
  /// By tray, once any has restarted.
  std::vector<Member> members_;
};

}  // namespace podwave::emulator
