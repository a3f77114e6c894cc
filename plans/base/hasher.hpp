#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace podwave {

/// SHA-256 of what comes in pieces.
class Hasher {
 public:
  Hasher();

  void add(std::string_view bytes);
  /// As 64 lower-case hex digits.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace podwave
