#include "plans/base/digest.hpp"

#include <array>
#include <stdexcept>

#include <openssl/evp.h>

#include "plans/base/files.hpp"
#include "plans/base/hasher.hpp"

namespace podwave {

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // Fetched once: OpenSSL 3 would otherwise look the algorithm up for every journal row.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  if (!context_ || EVP_DigestInit_ex(context_.get(), algorithm, nullptr) != 1) {
    throw std::runtime_error{"OpenSSL offers no SHA-256"};
  }
}

void Hasher::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Hasher::finish() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  std::string hex;
  hex.reserve(2 * digest.size());
  for (const unsigned char byte : digest) {
    hex += digits[byte >> 4];
    hex += digits[byte & 15];
  }
  return hex;
}

std::string sha256(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish();
}

std::string sha256_of_file(const std::filesystem::path& file) {
  Hasher hasher;
  read_in_pieces(file, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.finish();
}

}  // namespace podwave
