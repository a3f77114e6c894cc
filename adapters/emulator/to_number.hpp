#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace podwave::emulator {

/// Empty unless all of the text is the number.
template <class Number = std::int64_t>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return value;
}

}  // namespace podwave::emulator
