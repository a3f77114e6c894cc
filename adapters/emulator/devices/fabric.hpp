#pragma once

namespace podwave::emulator {

class ComputeTray;

/// The rule by which a pod's GPUs reach one another. This one is a single server's: they do whenever the host is up.
class Fabric {
 public:
  virtual ~Fabric() = default;

  /// A tray's host begins to boot; its operating system is up.
  virtual void on_power_on(const ComputeTray& /*tray*/) {}
  virtual void on_boot(const ComputeTray& /*tray*/) {}
  /// Asked only of a tray whose host is up.
  [[nodiscard]] virtual bool holds(const ComputeTray& /*tray*/) const { return true; }
};

}  // namespace podwave::emulator
