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

}  // namespace podwave::loader
