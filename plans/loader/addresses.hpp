#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/loader/value.hpp"

namespace podwave::loader {

struct WrittenAddress {
  /// Spelt one way: lower case, and IPv6 in its shortest form.
  std::string host;
  std::optional<std::uint16_t> port;
};

/// The texts that a value's ranges stand for. Empty if it is missing or wrong.
std::vector<std::string> read_ranges(const Value& value);

/// HOST, HOST:PORT, IPV6 or [IPV6]:PORT, with ranges. Empty if it is missing or wrong.
std::vector<WrittenAddress> read_addresses(const Value& value);

/// The same for `text`, a part of the value that must be one address.
std::optional<WrittenAddress> read_one_address(const Value& value, std::string_view text);

/// For comparing hosts: a name without its final dot, and an IPv4 address without IPv6's wrapping.
std::string one_spelling_of(std::string_view host);

struct Url {
  std::string whole;
  std::string scheme;
  std::string host;
  /// All that follows the host and port.
  std::string path;

  [[nodiscard]] bool has_login() const { return whole.find('@') < whole.size() - path.size(); }
};

/// Refuses a password. Its messages never quote the path, which may be a secret.
std::optional<Url> read_url(const Value& value, Words schemes);
/// Of a URL that `read_url` has accepted.
std::string host_of_url(const std::string& url);

}  // namespace podwave::loader
