#pragma once

#include <openssl/ssl.h>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/servers/authority.hpp"
#include "adapters/emulator/servers/listener.hpp"

namespace podwave::emulator {

class HttpsServer {
 public:
  HttpsServer(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder);

  io::Task<> serve(Caller caller);

 private:
  io::Runtime& runtime_;
  Endpoints& endpoints_;
  Authority authority_;
  io::Owned<SSL_CTX, SSL_CTX_free> context_;
};

}  // namespace podwave::emulator
