#pragma once

#include "adapters/emulator/in_process.hpp"
#include "adapters/emulator/lab_images.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator::testing {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

inline const std::string inventory = "/redfish/v1/UpdateService/FirmwareInventory";
inline const std::string tasks = "/redfish/v1/TaskService/Tasks";
inline const std::string host_system = "/redfish/v1/Systems/System_0";
inline const std::string push_uri = "/redfish/v1/UpdateService/update-multipart";
inline const std::string to_bmc = R"("Targets":[])";
inline const std::string to_hmc = R"("Targets":["/redfish/v1/Chassis/HGX_Chassis_0"])";
inline const std::string forced = R"(,"ForceUpdate":true)";
inline const std::string stage_only = R"(,"Oem":{"Nvidia":{"UpdateOption":"StageOnly"}})";
inline const std::string install_driver =
    "sudo -n apt-get install -y --allow-change-held-packages nvidia-driver-580-open=580.126.20-1ubuntu1";
inline const std::string health_check = "dcgmi diag -r 2 -j";
inline const std::string fabric_state = "nvidia-smi --query-gpu=fabric.state --format=csv,noheader";

/// Pods named a, b, ... Pod a has the trays a1, a2, ..., the switches as1 and as2, and the shelf ap1, where its model
/// has such. A device's operating system is at its name, and its BMC at its name and "-bmc".
SiteSpec small_site(std::size_t pods = 1, std::size_t trays = 2, Model model = Model::gb200_nvl72,
                    const Oddities& oddities = {});

struct Answer {
  /// 0 if none came.
  int status = 0;
  io::Headers headers;
  std::string body;

  /// The value at a JSON pointer: a string as it is, anything else as JSON, and "(none)" if it is missing.
  [[nodiscard]] std::string at(std::string_view pointer) const;
  [[nodiscard]] bool mentions(std::string_view text) const { return body.find(text) != std::string::npos; }
};

/// An emulated site on virtual time, and a client whose every call returns when its answer has come. It keeps to the
/// polling floor in `get` and `run`, but not in `send` and `run_now`.
class Rack {
 public:
  explicit Rack(SiteSpec spec = small_site(), ImageSize size = ImageSize::small);
  ~Rack();

  [[nodiscard]] Instant now() const { return runtime_->now(); }
  void wait(Duration duration) { wait_until(now() + duration); }
  void wait_until(Instant when);
  /// How long it takes until `condition` holds, to the nearest ten seconds.
  Duration time_until(const std::function<bool()>& condition);

  [[nodiscard]] std::filesystem::path image(std::string_view component,
                                            Generation generation = Generation::new_release) const;
  [[nodiscard]] const std::vector<LabComponent>& release(Generation generation) const {
    return releases_.at(generation);
  }
  [[nodiscard]] const ScratchFolder& folder() const { return folder_; }

  static io::HttpRequest request(const std::string& host, std::string target, std::string json = {});
  /// `parameters` is the inside of the JSON object.
  static io::HttpRequest upload(const std::string& tray, std::filesystem::path file, const std::string& parameters);
  Answer send(io::HttpRequest request);
  /// The answer is there once enough time has passed.
  std::shared_ptr<std::optional<Answer>> begin(io::HttpRequest request);
  Answer get(const std::string& host, const std::string& target);
  Answer post(const std::string& host, const std::string& target, const std::string& json);

  /// Returns the task's path.
  std::string push(const std::string& tray, const std::filesystem::path& file, const std::string& parameters);
  Answer finish(const std::string& tray, const std::string& task);
  Answer flash(const std::string& tray, const std::filesystem::path& file, const std::string& parameters);
  Answer power(const std::string& tray, const std::string& reset_type);
  Answer cycle_aux(const std::string& tray);
  Answer reset_manager(const std::string& tray, const std::string& manager);
  /// Off, an AUX cycle, on, and time to join the fabric.
  void activate(const std::string& tray);
  void reboot(const std::string& tray);

  /// Copies the new image of "bmc", "bios", "cpld" or "os", starts its install and returns the action's path.
  std::string install_on_switch(const std::string& tray, const std::string& part);
  Answer restart_switch(const std::string& tray);
  std::optional<io::Fault> put(const std::string& host, const std::filesystem::path& file, const std::string& path);

  io::CommandResult run_now(const std::string& host, const std::string& command, std::chrono::seconds timeout = 1h);
  /// The status is -1 if no answer came.
  io::CommandOutput run(const std::string& host, const std::string& command);
  void run_detached(const std::string& host, const std::string& command);
  int drain(const std::string& nodes, const std::string& reason = "podwave: test");
  int resume(const std::string& nodes);

  Site& site() { return *site_; }
  bool is_up(const std::string& host, Service service) { return site_->endpoints().is_listening(host, service); }
  DeviceTruth truth(const std::string& device);
  /// The kinds counted so far, in order.
  [[nodiscard]] Words violations() const;

 private:
  void pace(const std::string& subject);

  ScratchFolder folder_;
  std::map<Generation, std::vector<LabComponent>> releases_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<Site> site_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  std::map<std::string, Instant> last_looks_;
};

}  // namespace podwave::emulator::testing
