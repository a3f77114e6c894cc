#include "adapters/emulator/servers/authority.hpp"

#include <stdexcept>

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator {
namespace {

using Buffer = io::Owned<BIO, BIO_free>;

constexpr const char* certificate_file = "ca.pem";
constexpr const char* key_file = "ca.key";
constexpr int days_valid = 3650;

void require(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw std::runtime_error{fmt::format("cannot make a lab certificate: {}", reason != nullptr ? reason : "no reason")};
}

Authority::Key new_key() {
  Authority::Key key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
  require(key != nullptr);
  return key;
}

/// Without an `issuer` it is its own.
Authority::Certificate new_certificate(const std::string& name, EVP_PKEY* key, X509* issuer) {
  Authority::Certificate certificate{X509_new()};
  X509* const raw = certificate.get();
  std::uint64_t serial = 0;
  require(raw != nullptr && RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
          X509_set_version(raw, X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(raw), serial | 1) == 1 &&
          X509_time_adj_ex(X509_getm_notBefore(raw), -1, 0, nullptr) != nullptr &&
          X509_time_adj_ex(X509_getm_notAfter(raw), days_valid, 0, nullptr) != nullptr &&
          X509_NAME_add_entry_by_txt(X509_get_subject_name(raw), "CN", MBSTRING_ASC,
                                     reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
          X509_set_issuer_name(raw, X509_get_subject_name(issuer != nullptr ? issuer : raw)) == 1 &&
          X509_set_pubkey(raw, key) == 1);
  return certificate;
}

void extend(X509* certificate, X509* issuer, int kind, const std::string& value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const io::Owned<X509_EXTENSION, X509_EXTENSION_free> extension{
      X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str())};
  require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

std::string_view text_of(const Buffer& buffer) {
  char* data = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

template <class Object, class Parse>
Object read_pem(const std::filesystem::path& file, Parse parse) {
  const std::string text = read_file(file);
  const Buffer buffer{BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))};
  Object object{parse(buffer.get(), nullptr, nullptr, nullptr)};
  if (!object) throw InputError{fmt::format("{} is damaged; make the lab anew", file.string())};
  return object;
}

}  // namespace

void Authority::write_into(const std::filesystem::path& folder) {
  const Key key = new_key();
  const Certificate certificate = new_certificate("podwave lab authority", key.get(), nullptr);
  X509* const raw = certificate.get();
  extend(raw, raw, NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
  extend(raw, raw, NID_key_usage, "critical,keyCertSign");
  extend(raw, raw, NID_subject_key_identifier, "hash");

  const Buffer public_text{BIO_new(BIO_s_mem())};
  const Buffer private_text{BIO_new(BIO_s_mem())};
  require(X509_sign(raw, key.get(), EVP_sha256()) > 0 && PEM_write_bio_X509(public_text.get(), raw) == 1 &&
          PEM_write_bio_PrivateKey(private_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1);
  write_file(folder / certificate_file, text_of(public_text));
  write_file(folder / key_file, text_of(private_text), Access::owner_only);
}

Authority::Authority(const std::filesystem::path& folder)
    : certificate_(read_pem<Certificate>(folder / certificate_file, &PEM_read_bio_X509)),
      key_(read_pem<Key>(folder / key_file, &PEM_read_bio_PrivateKey)),
      key_of_hosts_(new_key()) {
  if (X509_check_private_key(certificate_.get(), key_.get()) != 1) {
    throw InputError{fmt::format("{} is not the key of {}", (folder / key_file).string(), certificate_file)};
  }
}

X509* Authority::certificate_of(const std::string& host) {
  Certificate& issued = issued_[host];
  if (issued) return issued.get();
  X509* const issuer = certificate_.get();
  Certificate made = new_certificate(host, key_of_hosts(), issuer);
  extend(made.get(), issuer, NID_subject_alt_name, "IP:" + host);
  extend(made.get(), issuer, NID_ext_key_usage, "serverAuth");
  extend(made.get(), issuer, NID_authority_key_identifier, "keyid");
  require(X509_sign(made.get(), key_.get(), EVP_sha256()) > 0);
  issued = std::move(made);
  return issued.get();
}

}  // namespace podwave::emulator
