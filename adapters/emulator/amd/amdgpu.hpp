#pragma once

#include "adapters/emulator/amd/instinct.hpp"
#include "adapters/emulator/devices/compute_tray.hpp"

namespace podwave::emulator {

constexpr std::string_view bundle_entry = "bundle_active";

/// The amdgpu driver on one host: whether it has started the GPUs, its log and its files, and the tools that use it.
class Amdgpu final : public HostSoftware {
 public:
  explicit Amdgpu(Host& host);

  [[nodiscard]] Host& host() const { return host_; }
  [[nodiscard]] ComputeTray& tray() const { return host_.tray(); }
  [[nodiscard]] bool has(InstinctQuirk quirk) const { return tray().has(quirk); }
  [[nodiscard]] bool has_rebooted() const { return boots_ > 0; }
  /// A rack's fabric, as opposed to a baseboard's XGMI.
  [[nodiscard]] bool has_ifoe() const;

  [[nodiscard]] bool is_loaded() const;
  /// Those that it has started.
  [[nodiscard]] int gpus() const;
  /// "0001:01:00", without the function.
  [[nodiscard]] static std::string slot(int gpu);
  [[nodiscard]] std::string lane_bitmap(int gpu) const;
  [[nodiscard]] bool lacks_power_firmware() const;
  [[nodiscard]] int watts(int gpu) const;
  void note_load() { load_began_ = tray().now(); }

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;
  [[nodiscard]] std::span<const std::string_view> kernel_paths() const override;
  [[nodiscard]] std::span<const std::string_view> services() const override;
  [[nodiscard]] bool does_driver_match() const override { return gpus() > 0; }
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;
  void on_boot() override;

 private:
  enum class Start { good, no_discovery, no_microcode };

  [[nodiscard]] Start outcome() const;
  [[nodiscard]] bool is_in_box() const { return has_rebooted() && has(InstinctQuirk::in_box_driver); }
  int dmesg(shell::Call& call) const;
  shell::Job modprobe(shell::Call& call);
  int modinfo(shell::Call& call) const;
  int pgrep(shell::Call& call) const;

  Host& host_;
  int boots_ = 0;
  bool is_held_back_ = false;
  Instant load_began_;
};

shell::Job amd_smi(Amdgpu& driver, shell::Call& call);
shell::Job afmctl(Amdgpu& driver, shell::Call& call);
shell::Job rvs(Amdgpu& driver, shell::Call& call);
shell::Job agfhc(Amdgpu& driver, shell::Call& call);

}  // namespace podwave::emulator
