#pragma once

#include "adapters/emulator/devices/device.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"

namespace podwave::emulator {

class ComputeTray;

/// The flash slot of a part that is not running.
struct Slot {
  enum class State : std::uint8_t { inactive, writing, staged, pending, failed };

  const Image* image = nullptr;
  State state = State::inactive;
};
constexpr auto enum_names(Slot::State /*tag*/) {
  return words("Inactive", "WriteInProgress", "Staged", "PendingActivation", "FailedAuthentication");
}

struct UpdateOrder {
  /// Null if the file is no package.
  const Package* package = nullptr;
  /// Inventory positions. None stands for all.
  std::vector<std::size_t> targets;
  bool is_forced = false;
  bool is_stage_only = false;
  bool is_debug_signed = false;
};

struct UpdateTask {
  enum class Result : std::uint8_t {
    written,
    identical,
    identical_at_verify,
    too_old,
    erot_busy,
    blocked,
    below_floor,
    wrong_sku,
    wrong_key,
    failed
  };
  struct Write {
    const Image* image = nullptr;
    std::uint8_t item = 0;
    Result result{};
  };

  int number = 0;
  Instant started;
  Instant ends;
  bool is_package_valid = true;
  bool is_stage_only = false;
  bool has_ended = false;
  bool is_stalled = false;
  bool has_vanished = false;
  bool was_monitor_read = false;
  /// How each part will come out, known from the start.
  std::vector<Write> writes;
};

/// A tray's BMC or HMC: it updates its own parts, one package at a time.
class Controller {
 public:
  enum class Restart { reset, aux_cycle };

  Controller(ComputeTray& tray, Component component);

  [[nodiscard]] Component component() const { return component_; }
  /// What its Redfish ids begin with.
  [[nodiscard]] std::string_view prefix() const { return component_ == Component::tray_hmc ? "HGX_" : ""; }
  /// Jobs notice nothing of the BMC's own update and restart.
  [[nodiscard]] bool is_disruptive() const { return component_ != Component::tray_bmc; }
  [[nodiscard]] bool is_up() const;
  [[nodiscard]] Instant up_since() const { return up_at_; }
  [[nodiscard]] bool is_updating() const { return !tasks_.empty() && !tasks_.back().has_ended; }
  [[nodiscard]] bool is_writing() const;
  /// Staging is left out: it may go on under jobs.
  [[nodiscard]] bool is_installing() const { return is_writing() && !tasks_.back().is_stage_only; }
  [[nodiscard]] bool is_copying() const;
  /// In Redfish's words.
  [[nodiscard]] std::string_view copy_status() const;
  /// An ERoT that is left out of the lists.
  [[nodiscard]] bool hides(std::string_view id) const { return has_lost_erot_ && id.ends_with("ERoT_BMC_0"); }
  [[nodiscard]] bool has_image_to_activate() const;
  [[nodiscard]] Slot spare_slot(std::size_t item) const;
  std::vector<UpdateTask>& tasks() { return tasks_; }

  /// Not while it is updating.
  const UpdateTask& update(const UpdateOrder& order);
  /// Spoils a write under way, and forgets the tasks.
  void restart(Restart kind, Duration away);

 private:
  [[nodiscard]] UpdateTask::Result result_of(const UpdateOrder& order, const Package::Component& offered,
                                             std::size_t item) const;
  bool strikes_hmc_once(TrayQuirk quirk);
  [[nodiscard]] std::vector<UpdateTask::Write> plan_writes(const UpdateOrder& order) const;
  [[nodiscard]] bool holds_staged(const UpdateTask::Write& write) const;
  /// Something that happens to the running task, unless a restart comes first.
  void while_running(Instant when, std::function<void(UpdateTask&)> event);
  void begin_writing(UpdateTask& task, const Package& package, bool only_activates);
  void end_writing(Slot::State outcome);
  Slot& slot(std::size_t item) { return slots_[item - first_item_]; }
  [[nodiscard]] const Slot& slot(std::size_t item) const { return slots_[item - first_item_]; }

  ComputeTray& tray_;
  Component component_;
  Luck luck_;
  /// Its parts follow one another in the inventory, from its own image on.
  std::size_t first_item_ = 0;
  std::vector<Slot> slots_;
  std::vector<UpdateTask> tasks_;
  int restarts_ = 0;
  Instant up_at_;
  Instant copy_ends_;
  bool has_failed_copy_;
  bool has_lost_erot_ = false;
  Once<TrayQuirk> once_;
};

}  // namespace podwave::emulator
