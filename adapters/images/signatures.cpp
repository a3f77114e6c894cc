#include "adapters/images/signatures.hpp"

#include <algorithm>
#include <array>
#include <new>

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "adapters/io/system.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_key_or_signature = std::size_t{64} << 10;
/// That of RSA with 2,048 bits.
constexpr int least_security_bits = 112;

bool is_of_type(const EVP_PKEY* key, const char* type) {
  return EVP_PKEY_is_a(key, type) == 1;
}

/// Signatures are detached and raw, so they do not say how they were made.
struct Scheme {
  /// Null for Ed25519, which takes the whole message.
  const char* digest = nullptr;
  bool is_pss = false;
};

bool verifies(EVP_PKEY* key, Scheme scheme, std::string_view message, std::string_view signature) {
  const io::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context{EVP_MD_CTX_new()};
  if (!context) throw std::bad_alloc{};
  const auto bytes = [](std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); };
  EVP_PKEY_CTX* settings = nullptr;
  const bool is_good =
      EVP_DigestVerifyInit_ex(context.get(), &settings, scheme.digest, nullptr, nullptr, key, nullptr) == 1 &&
      (!scheme.is_pss || EVP_PKEY_CTX_set_rsa_padding(settings, RSA_PKCS1_PSS_PADDING) == 1) &&
      EVP_DigestVerify(context.get(), bytes(signature), signature.size(), bytes(message), message.size()) == 1;
  // libcurl would take what is left in this queue for its own errors.
  ERR_clear_error();
  return is_good;
}

bool is_signed_by(EVP_PKEY* key, std::string_view message, std::string_view signature) {
  if (is_of_type(key, "ED25519")) return verifies(key, {}, message, signature);
  return std::ranges::any_of(std::array{"SHA256", "SHA384", "SHA512"}, [&](const char* digest) {
    return verifies(key, {digest}, message, signature) ||
           (is_of_type(key, "RSA") && verifies(key, {digest, true}, message, signature));
  });
}

std::string shown(const fs::path& file) {
  return file.lexically_proximate(fs::current_path()).string();
}

template <class Check>
void report_failure(const fs::path& file, Problems& problems, Check check) {
  try {
    check();
  } catch (const InputError& failure) {
    problems.push_back({.file = shown(file), .message = failure.what()});
  }
}

}  // namespace

ReleaseKeys::ReleaseKeys(std::span<const fs::path> files, Problems& problems) : is_required_(!files.empty()) {
  for (const fs::path& file : files) report_failure(file, problems, [&] { read_keys(file); });
}

void ReleaseKeys::read_keys(const fs::path& file) {
  const std::string pem = read_file(file, largest_key_or_signature);
  if (pem.find("PRIVATE KEY-----") != std::string::npos)
    throw InputError{"this is a private key; `trust.release_keys` takes what `openssl pkey -pubout` makes of it"};
  const io::Owned<BIO, BIO_free> text{BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()))};
  if (!text) throw std::bad_alloc{};
  std::vector<std::shared_ptr<EVP_PKEY>> found;
  while (EVP_PKEY* key = PEM_read_bio_PUBKEY(text.get(), nullptr, nullptr, nullptr))
    found.emplace_back(key, EVP_PKEY_free);
  ERR_clear_error();
  if (found.empty()) throw InputError{"this holds no public key in PEM, as `openssl pkey -pubout` writes one"};
  for (const auto& key : found) {
    if (!is_of_type(key.get(), "RSA") && !is_of_type(key.get(), "EC") && !is_of_type(key.get(), "ED25519"))
      throw InputError{"this key is of another kind than RSA, ECDSA and Ed25519"};
    if (EVP_PKEY_get_security_bits(key.get()) < least_security_bits)
      throw InputError{"this key is too weak: RSA needs 2,048 bits, and ECDSA 224"};
    keys_.push_back(key);
  }
}

void ReleaseKeys::check(const Release& release, Problems& problems) const {
  if (!is_required_) return;
  if (release.files.empty() && !has_errors(problems))
    problems.push_back({.file = release.name, .message = "it was read from no file, so it has no signature"});
  for (const ReleaseFile& file : release.files) report_failure(file.path, problems, [&] { require_signed(file); });
}

void ReleaseKeys::require_signed(const ReleaseFile& file) const {
  const fs::path signature_file = file.path.string() + ".sig";
  if (!fs::is_regular_file(signature_file)) {
    throw InputError{
        fmt::format("the site's `trust.release_keys` wants it signed, and there is no {}", shown(signature_file))};
  }
  const std::string content = read_file(file.path);
  if (sha256(content) != file.sha256) throw InputError{"it changed while it was being read; try again"};
  const std::string signature = read_file(signature_file, largest_key_or_signature);
  if (std::ranges::none_of(keys_, [&](const auto& key) { return is_signed_by(key.get(), content, signature); })) {
    throw InputError{fmt::format(
        "{} is not its signature by any of `trust.release_keys`: it was changed after signing, or signed with "
        "another key, or the signature is not the raw one that `openssl` writes",
        shown(signature_file))};
  }
}

}  // namespace podwave
