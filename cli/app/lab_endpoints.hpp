#pragma once

#include "adapters/emulator/endpoints.hpp"

namespace podwave::cli {

/// What a lab's racks have been sent.
struct LabTraffic {
  std::uint64_t requests = 0;
  std::uint64_t commands = 0;
  /// Over SSH.
  std::uint64_t logins = 0;
  /// Of the files and forms that arrived whole.
  std::uint64_t bytes_uploaded = 0;
};

/// The racks, and one more host at which `lab truth` asks for their state to be written down.
class LabEndpoints : public emulator::Endpoints {
 public:
  LabEndpoints(emulator::Endpoints& racks, std::function<void()> save) : racks_(racks), save_(std::move(save)) {}

  [[nodiscard]] const LabTraffic& traffic() const { return traffic_; }

  bool is_listening(const std::string& host, emulator::Service service) override;
  io::Task<std::optional<io::HttpResponse>> serve(std::string host, emulator::WebRequest request) override;
  double begin_upload(const std::string& host, emulator::Service service) override;
  void end_upload(const std::string& host, emulator::Service service) override;
  bool accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) override;
  io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user, std::string command) override;
  bool may_write(const std::string& host, const std::string& user, const std::string& path) override;
  void store(const std::string& host, const std::string& path, emulator::Upload file) override;

  /// If set, it is shown each request to a rack.
  std::function<void(const std::string& host, const emulator::WebRequest&)> on_request;

 private:
  io::Task<std::optional<io::HttpResponse>> save_and_answer();

  emulator::Endpoints& racks_;
  std::function<void()> save_;
  LabTraffic traffic_;
};

}  // namespace podwave::cli
