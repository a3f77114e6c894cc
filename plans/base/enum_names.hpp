#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace podwave {

/// An enum that appears in files, rows or output has `enum_names(E)` beside it, listing its words in order.
template <class... Words>
constexpr auto words(Words... each) {
  return std::array<std::string_view, sizeof...(Words)>{each...};
}

template <class E>
concept NamedEnum = requires(E value) { enum_names(value); };

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
constexpr std::optional<E> parse_enum(std::string_view word) {
  const auto names = enum_names(E{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == word) return static_cast<E>(index);
  }
  return std::nullopt;
}

}  // namespace podwave
