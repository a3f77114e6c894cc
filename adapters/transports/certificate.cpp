#include "adapters/transports/certificate.hpp"

#include <array>

#include <fmt/core.h>
#include <openssl/ssl.h>

namespace podwave::io {

std::optional<std::string> fingerprint_of_certificate(CURL* transfer) {
  const curl_tlssessioninfo* tls = nullptr;
  curl_easy_getinfo(transfer, CURLINFO_TLS_SSL_PTR, &tls);
  if (tls == nullptr || tls->backend != CURLSSLBACKEND_OPENSSL || tls->internals == nullptr) return std::nullopt;
  const X509* certificate = SSL_get0_peer_certificate(static_cast<const SSL*>(tls->internals));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (certificate == nullptr || X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1)
    return std::nullopt;
  std::string text = "SHA256";
  for (const unsigned char byte : digest) text += fmt::format(":{:02X}", byte);
  return text;
}

}  // namespace podwave::io
