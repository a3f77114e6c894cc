#pragma once

#include "adapters/access/json.hpp"
#include "adapters/emulator/lab_images.hpp"
#include "adapters/emulator/servers/servers.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"

namespace podwave::test {

struct LoneSpec {
  emulator::Model model = emulator::Model::redfish;
  emulator::Oddities oddities;
  bool has_os = true;
  /// If set, the pod is behind real HTTPS and SSH on loopback, with a clock so many times as fast and no scheduler.
  /// If not, it is in this process on virtual time, with Slurm.
  std::optional<int> speed;
  std::function<void(emulator::SiteSpec&)> adjust;
};

/// An emulated pod of one compute tray, and the transports that reach it.
class LonePod {
 public:
  static constexpr const char* bmc = "127.9.1.1";
  static constexpr const char* host = "127.9.2.1";
  static constexpr const char* login_node = "127.9.3.1";
  /// Of every account.
  static constexpr const char* user = "root";
  static constexpr const char* password = "right";

  explicit LonePod(const LoneSpec& layout);
  ~LonePod();
  LonePod(const LonePod&) = delete;
  LonePod& operator=(const LonePod&) = delete;

  /// Runs a local program while the pod is served.
  io::CommandOutput run(const std::vector<std::string>& words);
  /// Whether the program succeeds. Skips the test if not.
  bool can_or_skip(const std::vector<std::string>& words, std::string_view package);
  /// Asks the BMC, with its password, until it answers 200.
  adapters::Json read(const std::string& path);
  [[nodiscard]] std::size_t sessions_open();
  void pass(Duration site_time) const;

  [[nodiscard]] const emulator::LabComponent& component(
      std::string_view name, emulator::Generation generation = emulator::Generation::new_release) const;
  [[nodiscard]] emulator::DeviceTruth truth() const { return site->truth().front(); }

  ScratchFolder folder;
  emulator::Ports ports{443, 22};
  std::unique_ptr<io::Runtime> runtime;
  std::unique_ptr<emulator::Site> site;
  std::unique_ptr<emulator::Servers> servers;
  std::unique_ptr<io::Http> http;
  std::unique_ptr<io::Ssh> ssh;
  std::unique_ptr<io::Programs> programs;

 private:
  std::map<emulator::Generation, std::vector<emulator::LabComponent>> releases_;
};

}  // namespace podwave::test
