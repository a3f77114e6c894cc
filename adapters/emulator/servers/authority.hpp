#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <openssl/evp.h>
#include <openssl/x509.h>

#include "adapters/io/system.hpp"

namespace podwave::emulator {

/// A lab's certificate authority, which vouches for each emulated host under its address.
class Authority {
 public:
  using Key = io::Owned<EVP_PKEY, EVP_PKEY_free>;
  using Certificate = io::Owned<X509, X509_free>;

  /// Makes a new one.
  static void write_into(const std::filesystem::path& folder);
  /// Throws InputError if a file is missing or damaged.
  explicit Authority(const std::filesystem::path& folder);

  /// The hosts share one key, which lasts as long as this object.
  [[nodiscard]] EVP_PKEY* key_of_hosts() const { return key_of_hosts_.get(); }
  X509* certificate_of(const std::string& host);

 private:
  Certificate certificate_;
  Key key_;
  Key key_of_hosts_;
  std::map<std::string, Certificate> issued_;
};

}  // namespace podwave::emulator
