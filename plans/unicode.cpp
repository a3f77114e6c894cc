#include "plans/unicode.hpp"

#include <algorithm>
#include <stdexcept>

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

icu::UnicodeString from_utf8(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())});
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

std::string composed(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* form = icu::Normalizer2::getNFCInstance(status);
  if (form == nullptr) throw std::runtime_error{u_errorName(status)};
  return to_utf8(form->normalize(text, status));
}

/// Joiners are not among them, as some scripts need those.
bool is_invisible(char16_t unit) {
  constexpr std::u16string_view marks = u"\u00ad\u200b\u2060\ufeff";
  return marks.find(unit) != std::u16string_view::npos || u_hasBinaryProperty(unit, UCHAR_BIDI_CONTROL) != 0;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string with_plain_spaces(std::string_view text) {
  if (is_ascii(text)) return std::string{text};
  const icu::UnicodeString wide = from_utf8(text);
  icu::UnicodeString plain;
  for (int at = 0; at < wide.length(); ++at) {
    const char16_t unit = wide[at];
    if (unit < 0x80 || !is_invisible(unit)) plain.append(u_charType(unit) == U_SPACE_SEPARATOR ? u' ' : unit);
  }
  return to_utf8(plain);
}

std::string tidy(std::string_view text) {
  if (is_ascii(text)) return std::string{trim(text)};
  return composed(from_utf8(trim(with_plain_spaces(text))));
}

std::string folded(std::string_view text) {
  if (is_ascii(text)) return lower_case(trim(text));
  return composed(from_utf8(tidy(text)).toLower(icu::Locale::getRoot()));
}

bool is_word_in_any_script(std::string_view text, std::string_view punctuation) {
  const icu::UnicodeString wide = from_utf8(text);
  const icu::UnicodeString others = from_utf8(punctuation);
  for (int at = 0; at < wide.length(); at = wide.moveIndex32(at, 1)) {
    const UChar32 letter = wide.char32At(at);
    const bool may_follow = (U_GET_GC_MASK(letter) & U_GC_M_MASK) != 0 || others.indexOf(letter) >= 0;
    if (u_isalnum(letter) == 0 && (at == 0 || !may_follow)) return false;
  }
  return !text.empty();
}

}  // namespace podwave
