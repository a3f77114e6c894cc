#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace podwave {

/// Empty unless all of the text is a number that fits the type. It takes no blanks, `+` or `0x`.
template <std::integral Integer>
std::optional<Integer> integer_from(std::string_view text, int base = 10) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace podwave
