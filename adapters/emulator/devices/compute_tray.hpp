#pragma once

#include "adapters/emulator/devices/device.hpp"
#include "adapters/emulator/devices/host.hpp"

namespace podwave::emulator {

/// A compute tray as the scheduler knows it.
struct Node {
  bool is_drained = false;
  bool is_down = false;
  std::string reason;
  Instant reason_set_at;
  /// Its latest job, which may have ended.
  std::uint64_t job = 0;
  Instant job_ends;
  Instant registers_at;
};

/// A server: a BMC, a host, and a node of the scheduler. It may have no GPUs.
class ComputeTray final : public Device {
 public:
  /// `index` counts the pod's compute trays.
  ComputeTray(Pod& pod, const DeviceSpec& spec, std::size_t index);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const std::string& host_address() const { return spec().os; }
  [[nodiscard]] Instant first_started() const { return first_started_; }
  [[nodiscard]] Bmc& bmc() const { return *bmc_; }
  Host& host() { return host_; }
  [[nodiscard]] const Host& host() const { return host_; }
  Node& node() { return node_; }

  [[nodiscard]] bool has_job() const { return now() < node_.job_ends; }
  [[nodiscard]] bool is_in_service() const { return host_.is_running() && !node_.is_drained && !node_.is_down; }
  /// False on a site with no scheduler, where nothing can be drained.
  [[nodiscard]] bool takes_jobs() const;
  /// Why disturbing the tray would hurt, as in "has a job".
  [[nodiscard]] std::optional<std::string_view> use() const;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;
  /// In service, and with a job if the site has a mix of them.
  [[nodiscard]] bool was_busy_at(Instant when) const;
  /// To be called when that may have changed.
  void note_use();

  /// The release has this flaw, and the tray runs the part of it that holds the flaw.
  [[nodiscard]] bool suffers(BadRelease flaw) const;
  void judge_disruption(std::string_view what) const;
  /// The job loses its other trays too.
  void end_job() const { world().jobs().cancel(node_.job); }

  /// The BMC's event log.
  [[nodiscard]] const std::vector<Trouble>& troubles() const { return troubles_; }
  void log(Trouble trouble) { troubles_.push_back(trouble); }

  /// An AUX or AC cycle, named by `what`. A host that is not off loses its power, and none starts by itself.
  void cycle_power(std::string_view what);

  Interfaces interfaces() override { return {.bmc = bmc_.get(), .machine = &host_.machine()}; }
  [[nodiscard]] bool is_up() const override { return bmc_->is_listening(); }
  [[nodiscard]] DeviceTruth truth() const override;

 private:
  std::size_t index_;
  Instant first_started_;
  /// The moments at which it became busy and idle in turn.
  std::vector<Instant> use_changes_;
  std::vector<Trouble> troubles_;
  Node node_;
  std::unique_ptr<Bmc> bmc_;
  Host host_;
};

}  // namespace podwave::emulator
