#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace podwave {

struct Address {
  /// A name or a literal address; IPv6 without its brackets.
  std::string host;
  std::uint16_t port = 0;

  auto operator<=>(const Address&) const = default;
};

/// "host:port", as in a URL.
std::string to_string(const Address& address);

/// Only literal addresses count: a name could resolve to anything.
bool is_loopback(const std::string& host);

}  // namespace podwave
