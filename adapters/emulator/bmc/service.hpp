#pragma once

#include <bitset>

#include "adapters/emulator/bmc/doorman.hpp"
#include "adapters/emulator/bmc/flasher.hpp"
#include "adapters/emulator/bmc/manner.hpp"

namespace podwave::emulator::bmc {

/// What clients have set on the UpdateService.
struct PushSettings {
  std::vector<std::string> targets;
  std::string apply_time;
  bool is_forced = false;
  bool are_targets_busy = false;
  bool are_options_busy = false;
  int changes = 0;
};

/// The BMC's state: whether it and the baseboard are up, and what a restart or a power cycle does.
class Service final : public Bmc {
 public:
  Service(ComputeTray& tray, const Design& design);

  [[nodiscard]] ComputeTray& tray() const { return tray_; }
  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] const Manner& manner() const { return manner_; }
  [[nodiscard]] bool has(Quirk quirk) const { return quirks_[static_cast<std::size_t>(quirk)]; }
  /// For a quirk that strikes only so many times.
  bool once(Quirk quirk, int times = 1);
  Flasher& flasher() { return flasher_; }
  [[nodiscard]] const Flasher& flasher() const { return flasher_; }
  PushSettings& settings() { return settings_; }
  [[nodiscard]] const PushSettings& settings() const { return settings_; }

  [[nodiscard]] std::string system_path() const;
  [[nodiscard]] std::string manager_path() const;
  [[nodiscard]] std::string chassis_path() const;
  /// "/redfish/v1", or the maker's tree under which the baseboard's whole service is shown.
  [[nodiscard]] std::string_view baseboard_root() const;
  /// These are empty for a method that it does not offer now.
  [[nodiscard]] std::string_view multipart_uri() const;
  [[nodiscard]] std::string_view raw_uri() const;
  [[nodiscard]] std::string_view simple_uri() const;
  [[nodiscard]] std::uint64_t largest_image() const;
  [[nodiscard]] bool shows_wait_for_boot() const;

  [[nodiscard]] Instant up_at() const { return up_at_; }
  /// It answers, but has yet to find its inventory.
  [[nodiscard]] bool is_half_awake() const;
  /// It goes on answering for a moment, and then restarts.
  void go_down();
  void restart(Duration away);
  void lose_address() { will_lose_address_ = true; }

  [[nodiscard]] bool has_baseboard() const { return design_.baseboard != Design::Baseboard::none; }
  [[nodiscard]] bool has_baseboard_apart() const;
  [[nodiscard]] bool is_baseboard_up() const;
  /// What the inventory says, which can lag behind what runs.
  [[nodiscard]] const Image& shown(std::size_t item) const;
  void power_on();
  void cycle_ac(std::string_view what, bool then_on);
  void judge_power_cut(std::string_view what) const;

  [[nodiscard]] bool is_listening() const override;
  [[nodiscard]] bool has_plain_sessions() const override { return false; }
  std::optional<Reply> answer(const Request& request) override;
  [[nodiscard]] bool can_power_host() const override;
  void on_power_off() override { off_since_ = tray_.now(); }
  void on_power_on() override { flasher_.activate(Place::host); }
  void on_power_cycle() override;
  [[nodiscard]] std::optional<std::string> fragile_work() const override;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;

 private:
  using Quirks = std::bitset<enum_names(Quirk{}).size()>;

  [[nodiscard]] Quirks quirks_of_device() const;
  [[nodiscard]] bool is_lost(Place place) const;
  void start_baseboard(Duration away);
  std::optional<Reply> route(const Request& request);

  ComputeTray& tray_;
  Design design_;
  Dialect dialect_;
  const Manner& manner_;
  Quirks quirks_;
  std::map<Quirk, int> strikes_;
  Luck luck_;
  Instant up_at_;
  int restarts_ = 0;
  bool will_lose_address_ = false;
  Instant off_since_;
  Instant baseboard_up_at_;
  Instant host_powerable_at_;
  bool is_baseboard_cut_off_;
  Instant version_shows_at_;
  PushSettings settings_;
  Doorman doorman_;
  Flasher flasher_;
};

}  // namespace podwave::emulator::bmc
