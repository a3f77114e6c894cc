#pragma once

#include <set>

#include "adapters/emulator/devices/gpus.hpp"
#include "adapters/emulator/devices/tray_part.hpp"
#include "adapters/emulator/luck.hpp"

namespace podwave::emulator {

/// A compute tray's processors and GPUs, and the Linux that runs on them with the software of the tray's fittings.
class Host final : public shell::Software {
 public:
  enum class Then { stay_off, boot };

  explicit Host(ComputeTray& tray);

  [[nodiscard]] ComputeTray& tray() const { return tray_; }
  shell::Machine& machine() { return machine_; }
  Luck& luck() { return luck_; }
  /// Its software of that type, or null. While software is being made, only the earlier fittings' is there.
  template <class Software>
  [[nodiscard]] Software* find() const {
    for (const auto& one : software_) {
      if (auto* found = dynamic_cast<Software*>(one.get())) return found;
    }
    return nullptr;
  }
  /// The BMC, then the software.
  [[nodiscard]] const std::vector<TrayPart*>& parts() const { return parts_; }

  [[nodiscard]] bool is_running() const { return state_ == State::running; }
  [[nodiscard]] bool is_off() const { return state_ == State::off; }
  /// In Redfish's words.
  [[nodiscard]] std::string_view power_state() const;
  [[nodiscard]] std::string_view boot_progress() const;
  [[nodiscard]] Instant powered_on_at() const { return powered_on_at_; }
  /// These are accepted and do nothing in a state where they mean nothing.
  void power_on();
  void power_off(Then then);
  /// Off at once, with no shutdown.
  void lose_power();

  Gpus& gpus() { return gpus_; }
  [[nodiscard]] const Gpus& gpus() const { return gpus_; }
  [[nodiscard]] bool does_driver_match() const;
  [[nodiscard]] bool is_in_fabric() const;
  [[nodiscard]] bool is_service_active(std::string_view unit) const;
  void stop_service(std::string name) { stopped_services_.insert(std::move(name)); }

  /// Holds the GPUs, and the power that their test draws, until the test's process ends or is killed.
  class Diagnostic {
   public:
    explicit Diagnostic(Host& host);
    ~Diagnostic();
    Diagnostic(const Diagnostic&) = delete;
    Diagnostic& operator=(const Diagnostic&) = delete;

    /// Validates the changes that were made before it began.
    void pass() const { host_.validated_at_ = began_; }

   private:
    Host& host_;
    Instant began_;
  };
  [[nodiscard]] bool is_diagnosing() const { return is_diagnosing_; }
  /// When the last diagnostic that passed began.
  [[nodiscard]] std::optional<Instant> validated_at() const { return validated_at_; }
  /// What a diagnostic run does to worn memory.
  void wear();
  /// In the processors' memory, since the boot.
  [[nodiscard]] int corrected_memory_errors() const { return corrected_memory_errors_; }

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  std::optional<shell::Job> instead_of_shell(shell::Call& call) override;
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;
  [[nodiscard]] std::span<const std::string_view> kernel_paths() const override;

 private:
  enum class State { off, booting, running, stopping };

  void enter(State state);
  void unless_interrupted(Duration delay, std::function<void()> event);
  void begin_boot();
  void finish_boot();
  void stop();
  [[nodiscard]] bool has_service(std::string_view name) const;
  int systemctl(shell::Call& call);

  ComputeTray& tray_;
  Luck luck_;
  State state_ = State::running;
  Then after_stopping_ = Then::stay_off;
  int transitions_ = 0;
  Instant powered_on_at_;
  Gpus gpus_;
  bool will_lose_gpu_;
  int corrected_memory_errors_ = 0;
  std::set<std::string, std::less<>> stopped_services_;
  bool is_diagnosing_ = false;
  std::optional<Instant> validated_at_;
  std::vector<std::unique_ptr<HostSoftware>> software_;
  std::vector<TrayPart*> parts_;
  /// Holds what `kernel_paths` last returned.
  mutable std::vector<std::string_view> kernel_paths_;
  /// Last, because its processes use the rest until they are destroyed.
  shell::Machine machine_;
};

}  // namespace podwave::emulator
