#pragma once

#include <memory>

#include "adapters/access/restart.hpp"
#include "adapters/sonic/fabric_manager.hpp"
#include "adapters/sonic/tray.hpp"

namespace podwave::adapters::sonic {

/// Restarts a tray into an image, once the rest of its pod can do without it.
class Reboot : public Restartable {
 public:
  /// The Reading's keys: the image that ran before the first restart, the one asked for, and "yes" or "no" if it is
  /// known whether the tray had an instance of the fabric manager.
  static constexpr const char* from = "from";
  static constexpr const char* to = "to";
  static constexpr const char* instance = "instance";

  enum class For { one_boot, good };

  Reboot(Attempt& attempt, Tray& tray, FabricManager& manager) : attempt_(attempt), tray_(tray), manager_(manager) {}

  /// Returns once the tray has started anew, whichever attempt asked for it. `seen` spares a look, if it is fresh.
  io::Task<Watch> into(std::string image, For span, std::optional<Boot> seen);

  io::Task<Reading> prepare() override;
  io::Task<Answer> request() override;
  io::Task<std::optional<std::string>> boot_mark() override;

 private:
  io::Task<std::string> find_hindrance(bool has_instance);
  [[nodiscard]] bool take_turn();

  Attempt& attempt_;
  Tray& tray_;
  FabricManager& manager_;
  std::string image_;
  For span_{};
  std::optional<Boot> fresh_;
  Boot boot_;
  /// Keeps this controller from restarting another such tray of the pod until the step ends.
  std::shared_ptr<void> turn_;
};

}  // namespace podwave::adapters::sonic
