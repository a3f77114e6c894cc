#pragma once

#include <span>

#include "plans/loader/problems.hpp"
#include "plans/release.hpp"

struct evp_pkey_st;

namespace podwave {

/// The public keys with which a site's releases must be signed: RSA, ECDSA or Ed25519.
class ReleaseKeys {
 public:
  /// Reports each file that holds no such key in PEM, or a weak one.
  ReleaseKeys(std::span<const std::filesystem::path> files, Problems& problems);

  /// Reports each of the release's files whose FILE.sig is not a signature of the bytes that were parsed, by one of
  /// the keys. A site that names no key files wants no signatures.
  void check(const Release& release, Problems& problems) const;

 private:
  void read_keys(const std::filesystem::path& file);
  void require_signed(const ReleaseFile& file) const;

  bool is_required_;
  std::vector<std::shared_ptr<evp_pkey_st>> keys_;
};

}  // namespace podwave
