#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plans/base/address.hpp"

namespace podwave::adapters {

struct Url {
  /// http, not https.
  bool plain = false;
  Address address;
  /// Path and query. It begins with a slash.
  std::string target;
};

std::optional<Url> parse_url(std::string_view text);

}  // namespace podwave::adapters
