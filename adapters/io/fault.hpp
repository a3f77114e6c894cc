#pragma once

#include <filesystem>
#include <string>

#include "plans/base/secret.hpp"

namespace podwave::io {

/// Why a transport has no answer.
struct Fault {
  enum class Kind {
    /// Nothing was sent.
    unreachable,
    /// The peer's certificate or host key is not trusted. Nothing was sent.
    untrusted,
    /// The SSH login was rejected. Nothing was run.
    denied,
    /// The request may have arrived, and no whole answer came.
    lost,
    /// The peer turned a file down, or a file of ours cannot be used.
    refused,
  };

  Kind kind = Kind::unreachable;
  /// The cause, with the address: "cannot connect to 10.0.0.5:443: connection refused".
  std::string message;
  /// What a local program had written when it was cut short: its errors, or else its output.
  std::string last_words;
};

struct Login {
  std::string user;
  Secret password;
  /// For SSH; used in place of the password if not empty.
  std::filesystem::path key_file;
};

}  // namespace podwave::io
