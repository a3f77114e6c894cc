#pragma once

#include <string_view>

#include "plans/base/address.hpp"
#include "plans/base/secret.hpp"

namespace podwave::cli::web {

/// Where the page is, and who may see it.
struct Door {
  Address address{"127.0.0.1", 7639};
  /// No port was asked for, so any will do if this one is taken.
  bool may_move = true;
  /// Both are empty without TLS.
  std::string certificate;
  std::string key;
  Secret token;

  /// Of a request's `Authorization` header: the token as a bearer's, or as anyone's password.
  [[nodiscard]] bool admits(std::string_view authorization) const;
  /// Of its `Host` header. Without a token, a web page that has pointed its own name at loopback must not read ours.
  [[nodiscard]] bool answers_to(std::string_view host) const;
};

/// Throws InputError if it would be open beyond loopback without TLS and a token.
Door open_door(const std::string& listen, const std::string& certificate, const std::string& key,
               const std::string& token_file);

}  // namespace podwave::cli::web
