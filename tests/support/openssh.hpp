#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "plans/base/address.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {

/// A real sshd on 127.0.0.1 for the current user.
class OpenSshServer {
 public:
  /// Takes the keys of a lab from `folder`. Skips the test, and gives false, if sshd cannot run here.
  bool start(const std::filesystem::path& folder, std::uint16_t port, const std::string& more_settings = "");
  /// OpenSSH's client as a SOCKS proxy through this server, once it listens on 127.0.0.1.
  [[nodiscard]] std::unique_ptr<Process> start_socks_proxy(std::uint16_t port) const;
  /// Kills the processes that this server has started for its sessions.
  void end_sessions() const;
  /// How often its log holds the text.
  [[nodiscard]] std::size_t logged(std::string_view text) const;

  Address address;
  std::string user;
  std::filesystem::path key_file;

 private:
  std::unique_ptr<Process> process_;
};

}  // namespace podwave::test
