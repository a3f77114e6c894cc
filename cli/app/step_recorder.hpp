#pragma once

#include <deque>
#include <map>

#include "cli/app/twin.hpp"

namespace podwave::cli {

/// A request, command or copy that changes something.
struct Sending {
  enum class Way { bmc_https, os_https, ssh, sftp, scheduler };

  /// "compute.install (compute.hmc)", after "leg 2: " if a device's step is of one of several legs.
  std::string step;
  Way way{};
  /// Empty for the scheduler.
  std::optional<DeviceId> device;
  /// A request's first line and its body's parts; a command's lines; a file and where it goes.
  std::string text;
};

/// Stands between a controller and a twin's adapters, and keeps what the first visit sends. A device is given one
/// action at a time, so that each request can be put down to its step.
class StepRecorder : public Executor, public Wiretap {
 public:
  /// What stands in a command for the name of a job, which is new for each attempt.
  static constexpr std::string_view job_name = "JOB";

  /// Before anything is started.
  void attach(Twin& twin) { twin_ = &twin; }
  /// The plan of one pod, which must outlast the visit.
  void follow(const Plan& plan) { plan_ = &plan; }
  [[nodiscard]] const std::vector<Sending>& sent() const { return sent_; }
  /// Why the visit went no further; empty while all is well.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

  void start(Action action) override;
  void proceed(ActionId action) override;
  void cancel(ActionId action) override;
  void read_workload() override { reports_.emplace_back(Workload{}); }
  void inquire(Inquiry inquiry) override { reports_.emplace_back(Finding{inquiry.id, "nothing is asked here"}); }
  void notify(const Notice& /*notice*/) override {}
  std::vector<Report> wait(Instant until) override;

  void request(const io::HttpRequest& request) override;
  void command(const std::string& host, const std::string& command) override;
  void copy(const std::string& host, const std::filesystem::path& file, const std::string& remote_path) override;

 private:
  /// The actions of one device, or those of the pod as a whole. The first is running.
  struct Lane {
    std::deque<Action> actions;
    /// An intent is committed and nothing has been sent for it, so the next command is no mere look.
    bool is_about_to_act = false;
  };

  /// Null if the action is not known.
  Lane* lane_of(ActionId action);
  [[nodiscard]] std::optional<DeviceId> device_at(const std::string& host) const;
  /// No leg begins before the one before it has ended, and each begins with an image or a package.
  void note_leg(const Action& action);
  void keep(Sending::Way way, std::optional<DeviceId> device, std::string text);
  void finish(ActionId action);

  Twin* twin_ = nullptr;
  const Plan* plan_ = nullptr;
  std::size_t leg_ = 0;
  std::optional<VisitId> visit_;
  std::map<std::optional<DeviceId>, Lane> lanes_;
  std::vector<Report> reports_;
  std::vector<Sending> sent_;
  std::string trouble_;
};

}  // namespace podwave::cli
