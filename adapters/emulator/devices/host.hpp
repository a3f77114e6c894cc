#pragma once

#include <bitset>

#include "adapters/emulator/devices/gpus.hpp"
#include "adapters/emulator/devices/packages.hpp"
#include "adapters/emulator/shell/machine.hpp"

namespace podwave::emulator {

class ComputeTray;

/// A compute tray's processors and GPUs, and the Linux that runs on them.
class Host final : public shell::Software {
 public:
  enum class Then { stay_off, boot };

  explicit Host(ComputeTray& tray);

  [[nodiscard]] ComputeTray& tray() const { return tray_; }
  shell::Machine& machine() { return machine_; }
  Luck& luck() { return luck_; }
  [[nodiscard]] const Packages& packages() const { return packages_; }

  [[nodiscard]] bool is_running() const { return state_ == State::running; }
  [[nodiscard]] bool is_off() const { return state_ == State::off; }
  /// In Redfish's words.
  [[nodiscard]] std::string_view power_state() const;
  [[nodiscard]] std::string_view boot_progress() const;
  [[nodiscard]] Instant powered_on_at() const { return powered_on_at_; }
  /// Both are accepted and do nothing in a state where they mean nothing.
  void power_on();
  void power_off(Then then);

  Gpus& gpus() { return gpus_; }
  [[nodiscard]] const Gpus& gpus() const { return gpus_; }
  [[nodiscard]] bool does_driver_match() const;
  [[nodiscard]] bool is_in_fabric() const;
  [[nodiscard]] bool is_service_active(std::string_view unit) const;

  /// What DCGM is doing. A run that is killed clears it as well as one that ends.
  struct Diagnostic {
    bool is_running = false;
    /// When the last run that passed began.
    std::optional<Instant> passed_at;
  };
  /// What a diagnostic run does to worn memory.
  void wear();
  Diagnostic& diagnostic() { return diagnostic_; }
  [[nodiscard]] std::optional<Instant> validated_at() const { return diagnostic_.passed_at; }

  [[nodiscard]] bool has_program(std::string_view name) const override { return program_named(name) != nullptr; }
  shell::Job start(shell::Call& call) override { return program_named(call.program)(*this, call); }
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;
  [[nodiscard]] std::span<const std::string_view> kernel_paths() const override;

 private:
  enum class State { off, booting, running, stopping };
  using Program = shell::Job (*)(Host&, shell::Call&);

  /// Null if there is none.
  static Program program_named(std::string_view name);
  void enter(State state);
  void unless_interrupted(Duration delay, std::function<void()> event);
  void begin_boot();
  void finish_boot();
  int systemctl(shell::Call& call);

  ComputeTray& tray_;
  Luck luck_;
  State state_ = State::running;
  Then after_stopping_ = Then::stay_off;
  int transitions_ = 0;
  Instant powered_on_at_;
  /// The fabric that was there when the host was switched on.
  std::optional<int> fabric_ = 0;
  Instant joins_fabric_at_;
  Gpus gpus_;
  bool will_lose_gpu_;
  int corrected_memory_errors_ = 0;
  std::bitset<8> stopped_services_;
  Diagnostic diagnostic_;
  Packages packages_;
  /// The one that was on disk at the boot.
  const Image* booted_driver_;
  /// Last, because its processes use the rest until they are destroyed.
  shell::Machine machine_;
};

shell::Job nvidia_smi(Host& host, shell::Call& call);
shell::Job dcgmi(Host& host, shell::Call& call);
shell::Job dmesg(Host& host, shell::Call& call);
shell::Job mpirun(Host& host, shell::Call& call);
shell::Job all_reduce_perf(Host& host, shell::Call& call);

}  // namespace podwave::emulator
