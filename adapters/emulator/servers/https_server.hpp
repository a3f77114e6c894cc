#pragma once

#include <map>

#include <openssl/ssl.h>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/servers/authority.hpp"
#include "adapters/emulator/servers/listener.hpp"
#include "adapters/emulator/servers/servers.hpp"

namespace podwave::emulator {

class HttpsServer {
 public:
  HttpsServer(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder);

  io::Task<> serve(Caller caller);
  [[nodiscard]] Handshakes handshakes() const { return handshakes_; }

 private:
  io::Runtime& runtime_;
  Endpoints& endpoints_;
  Authority authority_;
  io::Owned<SSL_CTX, SSL_CTX_free> context_;
  /// By host, how often it was found down. A web server that restarts forgets its TLS sessions.
  std::map<std::string, unsigned> outages_;
  Handshakes handshakes_;
};

}  // namespace podwave::emulator
