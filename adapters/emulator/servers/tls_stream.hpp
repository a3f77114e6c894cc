#pragma once

#include <functional>
#include <string>

#include <openssl/ssl.h>

#include "adapters/emulator/servers/listener.hpp"
#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/system.hpp"

namespace podwave::emulator {

/// The server's end of a TLS connection. Each operation gives false once the caller is gone or has long been silent.
class TlsStream {
 public:
  /// A session is resumed only by the host that made it, and in the same `life`.
  TlsStream(io::Runtime& runtime, SSL_CTX* context, X509* certificate, EVP_PKEY* key, Caller caller, unsigned life);

  [[nodiscard]] const std::string& host() const { return caller_.host; }
  [[nodiscard]] bool is_resumed() const { return SSL_session_reused(tls_.get()) == 1; }

  io::Task<bool> shake_hands();
  /// Appends at least one byte.
  io::Task<bool> read_into(std::string& buffer);
  io::Task<bool> write(std::string bytes);
  /// Ends the connection in good order. Without this it is dropped.
  io::Task<> finish();

 private:
  /// Calls an OpenSSL function until it succeeds or fails for good.
  io::Task<bool> repeat(std::function<int()> call);

  Caller caller_;
  io::DescriptorWatch watch_;
  io::Owned<SSL, SSL_free> tls_;
};

}  // namespace podwave::emulator
