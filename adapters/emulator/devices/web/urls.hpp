#pragma once

#include <charconv>
#include <string>
#include <string_view>

namespace podwave::emulator {

/// What follows the last slash, and what precedes it. Each is the whole path if it has none.
inline std::string_view last_segment(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}
inline std::string_view parent_path(std::string_view path) {
  return path.substr(0, path.rfind('/'));
}

/// Undoes a URL's percent escapes.
inline std::string unescaped(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char code = 0;
    const bool is_escape = text[at] == '%' && digits.size() == 2 &&
                           std::from_chars(digits.data(), digits.data() + 2, code, 16).ptr == digits.data() + 2;
    plain += is_escape ? static_cast<char>(code) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

}  // namespace podwave::emulator
