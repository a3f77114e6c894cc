#include "plans/package/signature.hpp"

#include <memory>

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

using enum Flaw::Kind;

constexpr std::string_view magic = "\x5F\x32\xCB\x08";
constexpr std::size_t block_size = 1024;
constexpr int known_major = 3;
constexpr int ecdsa_sha384 = 0;

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

int no_passphrase(char* /*buffer*/, int /*size*/, int /*is_writing*/, void* /*data*/) {
  return -1;
}

bool is_signed_by(std::string_view pem, std::string_view signature, const Stretch& data) {
  const Owned<BIO, &BIO_free> source{BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()))};
  const Owned<EVP_PKEY, &EVP_PKEY_free> key{PEM_read_bio_PUBKEY(source.get(), nullptr, no_passphrase, nullptr)};
  const Owned<EVP_MD_CTX, &EVP_MD_CTX_free> context{EVP_MD_CTX_new()};
  bool is_right = key && context && EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha384(), nullptr, key.get()) == 1;
  if (is_right) {
    data.stream([&](std::string_view piece) { EVP_DigestVerifyUpdate(context.get(), piece.data(), piece.size()); });
    const std::vector<unsigned char> bytes{signature.begin(), signature.end()};
    is_right = EVP_DigestVerifyFinal(context.get(), bytes.data(), bytes.size()) == 1;
  }
  // The thread's next TLS connection would take what is left there for its own.
  ERR_clear_error();
  return is_right;
}

/// The bytes that follow their own length at `offset`.
std::string_view field_at(std::string_view block, std::size_t offset) {
  Cursor cursor{block, "the signature block"};
  cursor.take(offset);
  return cursor.take(cursor.big<std::uint16_t>());
}

}  // namespace

std::optional<Signature> read_signature(const Stretch& package, std::uint64_t images_end) {
  const std::uint64_t size = package.size - images_end;
  const std::string block = package.part(images_end, block_size).bytes();
  if (block.empty()) return std::nullopt;
  if (!magic.starts_with(block.substr(0, magic.size()))) {
    if (size != block_size || block.find("-----BEGIN PUBLIC KEY") == std::string::npos) return std::nullopt;
    throw Refusal{altered, "its signature block starts wrongly"};
  }
  if (size != block_size) {
    throw Refusal{size < block_size ? truncated : altered,
                  fmt::format("its signature block has {}, not 1,024", count_of(size, "byte"))};
  }

  Cursor fields{block, "the signature block"};
  fields.take(magic.size());
  Signature signature{.major = fields.big<std::uint8_t>()};
  if (signature.major != known_major) return signature;
  signature.minor = fields.big<std::uint8_t>();
  signature.security_version = fields.big<std::uint8_t>();
  const std::size_t signature_offset = fields.big<std::uint16_t>();
  signature.payload_size = fields.big<std::uint32_t>();
  signature.type = fields.big<std::uint8_t>();
  if (signature.type != ecdsa_sha384) return signature;
  const std::size_t key_offset = fields.big<std::uint16_t>();
  const std::string_view key = field_at(block, key_offset);
  const Stretch signed_part = package.part(0, images_end + key_offset + 2 + key.size());
  if (!is_signed_by(key, field_at(block, signature_offset), signed_part))
    throw Refusal{altered, "its bytes do not match its signature"};
  signature.key_sha256 = sha256(key);
  return signature;
}

}  // namespace podwave::pldm
