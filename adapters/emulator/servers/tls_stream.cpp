#include "adapters/emulator/servers/tls_stream.hpp"

#include <array>
#include <stdexcept>

#include <openssl/err.h>

namespace podwave::emulator {
namespace {

constexpr std::chrono::minutes longest_silence{5};

}  // namespace

TlsStream::TlsStream(io::Runtime& runtime, SSL_CTX* context, X509* certificate, EVP_PKEY* key, Caller caller,
                     unsigned life)
    : caller_(std::move(caller)), watch_(runtime), tls_(SSL_new(context)) {
  const std::string owner = host() + ' ' + std::to_string(life);
  const auto* name = reinterpret_cast<const unsigned char*>(owner.data());
  if (!tls_ || SSL_set_fd(tls_.get(), caller_.socket->get()) != 1 ||
      SSL_use_cert_and_key(tls_.get(), certificate, key, nullptr, 1) != 1 ||
      SSL_set_session_id_context(tls_.get(), name, static_cast<unsigned>(owner.size())) != 1) {
    throw std::runtime_error{"cannot set up TLS for " + host()};
  }
}

io::Task<bool> TlsStream::repeat(std::function<int()> call) {
  const io::Deadline deadline = io::RealClock::now() + longest_silence;
  for (;;) {
    // The queue of errors belongs to the thread, so one connection's would be taken for another's.
    ERR_clear_error();
    const int result = call();
    if (result > 0) co_return true;
    const int reason = SSL_get_error(tls_.get(), result);
    if (reason == SSL_ERROR_WANT_READ) {
      watch_.wake_when_readable(caller_.socket->get());
    } else if (reason == SSL_ERROR_WANT_WRITE) {
      watch_.wake_when_writable(caller_.socket->get());
    } else {
      ERR_clear_error();
      co_return false;
    }
    const bool in_time = co_await watch_.wait(deadline);
    if (!in_time) co_return false;
  }
}

io::Task<bool> TlsStream::shake_hands() {
  return repeat([this] { return SSL_accept(tls_.get()); });
}

io::Task<bool> TlsStream::read_into(std::string& buffer) {
  return repeat([this, &buffer] {
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
    const int count = SSL_read(tls_.get(), record.data(), record.size());
    if (count > 0) buffer.append(record.data(), static_cast<std::size_t>(count));
    return count;
  });
}

io::Task<bool> TlsStream::write(std::string bytes) {
  return repeat(
      [this, bytes = std::move(bytes)] { return SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())); });
}

io::Task<> TlsStream::finish() {
  SSL_shutdown(tls_.get());
  // To close with input unread would reset the connection, and the caller might never see the reply.
  for (std::string unread;; unread.clear()) {
    const bool has_more = co_await read_into(unread);
    if (!has_more) co_return;
    co_await watch_.yield();
  }
}

}  // namespace podwave::emulator
