#pragma once

#include "adapters/emulator/devices/controller.hpp"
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

class ComputeTray final : public Device {
 public:
  /// `index` counts the pod's compute trays.
  ComputeTray(Pod& pod, const DeviceSpec& spec, std::size_t index);

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const std::string& host_address() const { return host_address_; }
  [[nodiscard]] Instant first_started() const { return first_started_; }
  Controller& bmc() { return bmc_; }
  Controller& hmc() { return hmc_; }
  /// The one that a Redfish id belongs to.
  Controller& controller_of(std::string_view id) { return id.starts_with(hmc_.prefix()) ? hmc_ : bmc_; }
  Host& host() { return host_; }
  [[nodiscard]] const Host& host() const { return host_; }
  Node& node() { return node_; }

  [[nodiscard]] bool has_job() const { return now() < node_.job_ends; }
  [[nodiscard]] bool is_in_service() const { return host_.is_running() && !node_.is_drained && !node_.is_down; }
  /// False on a site with no scheduler, where nothing can be drained.
  [[nodiscard]] bool takes_jobs() const;
  /// Why disturbing the tray would hurt, as in "has a job".
  [[nodiscard]] std::optional<std::string_view> use() const;
  /// Why it is not fit to serve, as in "is down".
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const;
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

  /// With the host off.
  void cycle_aux_power();
  void reset(Controller& controller);

  [[nodiscard]] bool is_listening() const override { return bmc_.is_up(); }
  std::optional<Reply> answer(const Request& request) override;
  [[nodiscard]] DeviceTruth truth() const override;

 private:
  void judge_power_cut(const Controller& controller, std::string_view what) const;

  std::size_t index_;
  Instant first_started_;
  std::string host_address_;
  /// The moments at which it became busy and idle in turn.
  std::vector<Instant> use_changes_;
  std::vector<Trouble> troubles_;
  Luck luck_;
  Luck request_luck_;
  Node node_;
  Controller bmc_;
  Controller hmc_;
  Host host_;
};

/// The tray's Redfish service: GET, and POST to its actions and its push URI.
Reply read_tray(ComputeTray& tray, const Request& request);
Reply command_tray(ComputeTray& tray, const Request& request);
Reply push_update(ComputeTray& tray, const Request& request);
/// The parts of it that tell of hazards. Empty if the path is none of theirs.
std::optional<std::vector<std::string>> sensor_members(const ComputeTray& tray, std::string_view path);
std::optional<std::string> sensor_resource(const ComputeTray& tray, std::string_view path);
std::string task_resource(const ComputeTray& tray, const Controller& controller, const UpdateTask& task);
std::string task_path(const Controller& controller, const UpdateTask& task);

constexpr std::string_view push_path = "/redfish/v1/UpdateService/update-multipart";
constexpr std::uint64_t largest_image = 209715200;

}  // namespace podwave::emulator
