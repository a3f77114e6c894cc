#pragma once

#include <memory>
#include <optional>
#include <string>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/descriptor_watch.hpp"

namespace podwave::emulator {

/// An SSH channel as a command or a subsystem sees it. Only the connection's task speaks to libssh; the two meet here.
struct Channel {
  std::string host;
  std::string user;

  std::string input;
  bool input_ended = false;
  io::Signal input_changed;

  /// What has yet to be sent.
  std::string out;
  std::string err;
  std::optional<int> exit_status;
  bool drops_connection = false;

  /// Null once the channel or its connection has been closed.
  io::DescriptorWatch* connection = nullptr;

  /// Has the connection act on what was set above.
  void flush() const {
    if (connection != nullptr) connection->wake();
  }
};

/// As much of SFTP version 3 as it takes to put a file.
io::Task<> serve_sftp(io::Runtime& runtime, Endpoints& endpoints, std::shared_ptr<Channel> channel);

}  // namespace podwave::emulator
