// The ways in which a device and the package that it was written from spell one version.
#include <algorithm>
#include <cctype>

#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/release.hpp"

namespace podwave {
namespace {

std::optional<unsigned> byte_in(std::string_view hex) {
  return hex.size() <= 2 ? integer_from<unsigned>(hex, 16) : std::nullopt;
}

/// "312e3041" for "1.0A".
bool is_hex_of(std::string_view hex, std::string_view text) {
  if (hex.size() != 2 * text.size() || text.find('.') == std::string_view::npos) return false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = byte_in(hex.substr(2 * at, 2));
    if (!byte || std::tolower(static_cast<int>(*byte)) != std::tolower(static_cast<unsigned char>(text[at]))) {
      return false;
    }
  }
  return true;
}

/// Empty unless every piece is a byte after `prefix`. Zeros in front are left out.
std::vector<unsigned> bytes_in(std::string_view text, char separator, std::string_view prefix) {
  std::vector<unsigned> bytes;
  for (const std::string_view piece : split(text, separator)) {
    const auto byte = piece.starts_with(prefix) ? byte_in(piece.substr(prefix.size())) : std::nullopt;
    if (!byte) return {};
    if (*byte != 0 || !bytes.empty()) bytes.push_back(*byte);
  }
  return bytes;
}

/// "0x00 0x0c 0x06 0x04" for "C_06_04".
bool is_dump_of(std::string_view dump, std::string_view text) {
  if (!dump.starts_with("0x")) return false;
  const auto bytes = bytes_in(dump, ' ', "0x");
  return bytes.size() > 1 && bytes == bytes_in(text, '_', "");
}

/// "35_2014_4652" for "35.2014.4652", and "02.04.12" for "2.04.12".
bool is_same_but_for_form(std::string_view left, std::string_view right) {
  const auto plain = [](char letter) { return letter == '_' ? '.' : std::tolower(static_cast<unsigned char>(letter)); };
  if (left.size() == right.size() + 1 && left.starts_with('0') && right.find('.') == 1) left.remove_prefix(1);
  return std::ranges::equal(left, right, {}, plain, plain);
}

bool spells(std::string_view one, std::string_view other) {
  return is_same_but_for_form(one, other) || is_hex_of(one, other) || is_dump_of(one, other);
}

}  // namespace

bool same_version(std::string_view left, std::string_view right) {
  return spells(trim(left), trim(right)) || spells(trim(right), trim(left));
}

bool is_among(std::string_view version, const std::vector<std::string>& patterns) {
  const auto plain = [](std::string_view text) {
    std::string lower = lower_case(trim(text));
    std::ranges::replace(lower, '_', '.');
    return lower;
  };
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return pattern.find('*') == std::string::npos ? same_version(pattern, version)
                                                  : matches_pattern(plain(pattern), plain(version));
  });
}

}  // namespace podwave
