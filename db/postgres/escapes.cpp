#include "db/postgres/escapes.hpp"

#include <cstdint>

#include <unicode/utf8.h>

namespace podwave::db::postgres {
namespace {

constexpr UChar32 first_escape = 0x10FF00;
constexpr std::string_view escape_start = "\xF4\x8F";

/// Negative for bytes that are no character.
UChar32 take_character(std::string_view text, std::size_t& position) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, position, text.size(), character);  // NOLINT(bugprone-*): ICU's macro.
  return character;
}

}  // namespace

std::string escaped(std::string_view bytes) {
  std::string text;
  std::size_t copied = 0;
  for (std::size_t position = 0; position < bytes.size();) {
    const std::size_t start = position;
    const UChar32 character = take_character(bytes, position);
    if (character > 0 && character < first_escape) continue;
    text.append(bytes, copied, start - copied);
    for (const unsigned char byte : bytes.substr(start, position - start)) {
      text.append(escape_start);
      text += static_cast<char>(0xBC | byte >> 6);
      text += static_cast<char>(0x80 | (byte & 0x3F));
    }
    copied = position;
  }
  return text.append(bytes, copied);
}

bool has_escapes(std::string_view text) {
  return text.find(escape_start) != std::string_view::npos;
}

std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    const UChar32 character = take_character(text, position);
    if (character >= first_escape) {
      bytes += static_cast<char>(character - first_escape);
    } else {
      bytes.append(text, start, position - start);
    }
  }
  return bytes;
}

}  // namespace podwave::db::postgres
