#pragma once

#include <libssh/server.h>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/servers/listener.hpp"
#include "adapters/emulator/servers/ssh_keys.hpp"

namespace podwave::emulator {

class SshServer {
 public:
  SshServer(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder);

  io::Task<> serve(Caller caller);

 private:
  io::Runtime& runtime_;
  Endpoints& endpoints_;
  SshKey login_key_;
  io::Owned<ssh_bind_struct, ssh_bind_free> settings_;
};

}  // namespace podwave::emulator
