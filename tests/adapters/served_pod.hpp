#pragma once

#include "adapters/emulator/lab_images.hpp"
#include "adapters/emulator/servers/servers.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"

namespace podwave::test {

/// One emulated compute tray, and a switch tray if its model has any, behind real HTTPS and SSH on loopback. It has
/// no scheduler, and its clock is fast.
class ServedPod {
 public:
  static constexpr const char* bmc = "127.9.1.1";
  static constexpr const char* host = "127.9.2.1";
  static constexpr const char* switch_tray = "127.9.2.2";
  /// Of every account.
  static constexpr const char* user = "root";
  static constexpr const char* password = "right";

  explicit ServedPod(emulator::Model model, const emulator::Oddities& oddities = {});
  ~ServedPod();
  ServedPod(const ServedPod&) = delete;
  ServedPod& operator=(const ServedPod&) = delete;

  /// Runs a local program while the pod is served.
  io::CommandOutput run(const std::vector<std::string>& words);
  /// Whether the program succeeds. Skips the test if not.
  bool can_or_skip(const std::vector<std::string>& words, std::string_view package);
  /// To the BMC, by podwave's own transport.
  io::HttpResult send(io::HttpRequest request);
  void pass(Duration site_time);

  /// Of the new release.
  [[nodiscard]] const emulator::LabComponent& component(std::string_view name) const;
  [[nodiscard]] emulator::DeviceTruth truth() const { return site_->truth().front(); }
  [[nodiscard]] std::string sessions_open();

  ScratchFolder folder;
  emulator::Ports ports = emulator::find_free_ports();

 private:
  std::vector<emulator::LabComponent> release_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> site_;
  std::unique_ptr<emulator::Servers> servers_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Programs> programs_;
};

}  // namespace podwave::test
