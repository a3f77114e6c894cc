// Turns a file's bytes into text.
#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "plans/base/text.hpp"
#include "plans/loader/source.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

/// What ICU puts for bytes that it cannot convert, as do the programs that saved the file before.
constexpr std::string_view lost_character = "\xef\xbf\xbd";

std::string converted(std::string_view bytes, const char* encoding) {
  std::string text;
  icu::UnicodeString{bytes.data(), static_cast<int>(bytes.size()), encoding}.toUTF8String(text);
  return text;
}

/// By the byte-order mark, or else by the zero in every other byte of Latin text. Null if the file shows neither.
const char* declared_encoding(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
  if (marked != nullptr) return marked;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < start.size(); ++at) zeros.at(at % 2) += start[at] == '\0' ? 1 : 0;
  if (std::ranges::max(zeros) <= start.size() / 4) return nullptr;
  return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
}

/// Western text has an accent here and there. Other scripts have long runs of high bytes, and a file that is partly
/// UTF-8 has runs that are valid in it.
bool looks_like_windows_1252(std::string_view bytes) {
  constexpr std::ptrdiff_t longest_run = 3;
  const auto is_high = [](unsigned char byte) { return byte >= 0x80; };
  bool has_any = false;
  for (auto run = std::ranges::find_if(bytes, is_high); run != bytes.end();) {
    const auto end = std::find_if_not(run, bytes.end(), is_high);
    const std::string_view high{run, end};
    if (end - run > longest_run || printable(high) == high) return false;
    has_any = true;
    run = std::find_if(end, bytes.end(), is_high);
  }
  return has_any;
}

std::string with_plain_newlines(std::string text) {
  if (text.find('\r') == std::string_view::npos) return text;
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r') {
      plain += text[at];
    } else if (text[at + 1] != '\n') {
      plain += '\n';
    }
  }
  return plain;
}

std::optional<std::size_t> first_byte_that_is_not_text(std::string_view text) {
  const std::string safe = printable(text, text.size());
  const auto same = [](char byte, char shown) { return byte == shown || shown == ' '; };
  const auto odd = std::ranges::mismatch(text, safe, same).in1;
  if (odd == text.end()) return std::nullopt;
  return odd - text.begin();
}

/// Shows the first word with an accent, by which a person can tell whether the guess was right.
void warn_of_guess(std::string_view text, Source& source) {
  constexpr std::string_view breaks = " \t\n,;:\"[]{}";
  const auto accent = std::ranges::find_if(text, [](unsigned char byte) { return byte >= 0x80; });
  if (accent == text.end()) return;
  const auto at = static_cast<std::size_t>(accent - text.begin());
  const std::size_t start = text.find_last_of(breaks, at) + 1;
  source.warning(position_at(text, at),
                 fmt::format("the file is not UTF-8 and is read as Windows-1252, which gives `{}`; save it as UTF-8",
                             printable(text.substr(start, text.find_first_of(breaks, at) - start), 60)));
}

}  // namespace

std::optional<std::string> Source::decode(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    error({}, "this is a workbook or an archive, not text; save the sheet as CSV in UTF-8");
    return std::nullopt;
  }
  const char* encoding = declared_encoding(bytes);
  const bool is_guessed = encoding == nullptr && looks_like_windows_1252(bytes);
  if (is_guessed) encoding = "windows-1252";
  std::string text = with_plain_newlines(encoding != nullptr ? converted(bytes, encoding) : std::string{bytes});

  if (const auto odd = first_byte_that_is_not_text(text)) {
    const auto byte = static_cast<unsigned char>(text[*odd]);
    error(position_at(text, *odd), byte < 0x80
                                       ? fmt::format("the byte 0x{:02x} is a control character; remove it", byte)
                                       : "this is neither UTF-8 nor Windows-1252; save the file as UTF-8");
    return std::nullopt;
  }
  text = with_plain_spaces(text);
  if (const auto lost = text.find(lost_character); lost != std::string_view::npos) {
    error(position_at(text, lost), "a character was lost here in saving; type it again, and save the file as UTF-8");
    return std::nullopt;
  }
  if (text.starts_with("```")) {
    error({}, "the file was copied with its code fence; remove the lines that begin with three backticks");
    return std::nullopt;
  }
  if (is_guessed) warn_of_guess(text, *this);
  return text;
}

}  // namespace podwave::loader
