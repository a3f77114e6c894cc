#include "adapters/access/parsing.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/letters.hpp"

namespace podwave::adapters {
namespace {

template <class Number, class Format>
std::optional<Number> parse_whole(std::string_view text, Format format) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, format);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view text) {
  constexpr std::size_t usual_words = 8;
  std::vector<std::string_view> found;
  found.reserve(usual_words);
  for (;;) {
    text.remove_prefix(whitespace.span_of(text));
    if (text.empty()) break;
    text.remove_prefix(found.emplace_back(text.substr(0, whitespace.span_before(text))).size());
  }
  return found;
}

bool contains(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (from.empty()) return text;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string_view last_segment(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_made_of(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return alphanumerics.has(letter) || std::ranges::find(others, letter) != others.end();
  });
}

std::string percent_encoded(std::string_view text) {
  static constexpr Letters unreserved = alphanumerics.with("-._~");
  std::string encoded;
  for (const char letter : text) {
    encoded +=
        unreserved.has(letter) ? std::string{letter} : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return encoded;
}

std::string plain_file_name(std::string name) {
  static constexpr Letters plain = alphanumerics.with("-_.");
  std::ranges::replace_if(
      name, [](char letter) { return !plain.has(letter); }, '_');
  return name;
}

std::optional<long> parse_integer(std::string_view text, int base) {
  return parse_whole<long>(text, base);
}

std::optional<double> parse_decimal(std::string_view text) {
  const auto number = parse_whole<double>(text, std::chars_format::fixed);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace podwave::adapters
