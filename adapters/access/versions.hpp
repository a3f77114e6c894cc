#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {

/// Nothing for the words that devices put where they know no version.
inline std::optional<std::string> known_version(std::string_view text) {
  constexpr auto placeholders = words("", "-", "-*", "na", "n/a", "none", "null", "unknown", "undefined", "not present",
                                      "not available", "version not available");
  text = trim(text);
  if (std::ranges::any_of(placeholders, [&](std::string_view word) { return equal_ignoring_case(word, text); })) {
    return std::nullopt;
  }
  return printable(text, 200);
}

}  // namespace podwave::adapters
