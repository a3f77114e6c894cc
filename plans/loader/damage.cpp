#include "plans/loader/damage.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

constexpr std::string_view enter_again = "format the column as text and enter it again";

bool is_digits(std::string_view text, std::size_t least, std::size_t most = std::string_view::npos) {
  return text.size() >= least && text.size() <= most && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Split at whichever of `marks` comes first. Empty if there is none.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view marks) {
  const auto mark = text.find_first_of(marks);
  return mark == std::string_view::npos ? std::vector<std::string_view>{} : split(text, text[mark]);
}

/// "1.66E+12", "1,66E+12", "2E+12" and "1.66e12", but not "12E34", which may be a serial.
bool has_exponent(std::string_view text) {
  const auto exponent = text.find_first_not_of("0123456789.,");
  if (exponent == 0 || exponent == std::string_view::npos || (text[exponent] != 'e' && text[exponent] != 'E'))
    return false;
  const std::string_view power = text.substr(exponent + 1);
  if (power.starts_with('+')) return is_digits(power.substr(1), 1);
  return text.find_first_of(".,") == 1 && exponent > 2 && is_digits(power, 2);
}

/// "2-Jan", "2-Jan-26", "02. Jan" and "Jan-26". Spreadsheets write the capital, so "mar-01" is somebody's name.
bool is_day_and_month(std::string_view text) {
  const auto is_month = [](std::string_view word) {
    constexpr auto months = words("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    return std::ranges::count(months, trim(word)) > 0;
  };
  if (text.size() > 11) return false;
  const auto parts = parts_of(text, "-.");
  if (parts.size() == 2 && is_month(parts[0])) return is_digits(parts[1], 2, 2);
  const bool fits = parts.size() == 2 || (parts.size() == 3 && is_digits(parts[2], 2, 4));
  return fits && is_digits(parts[0], 1, 2) && is_month(parts[1]);
}

/// "2026-01-02", "02.01.2026", "1/2/26" and "2026/01/02 00:00:00".
bool is_whole_date(std::string_view text) {
  if (!is_digits(text.substr(0, 1), 1)) return false;
  const auto is_year = [](std::string_view part) {
    return is_digits(part, 4, 4) && (part.starts_with("19") || part.starts_with("20"));
  };
  const auto parts = parts_of(text.substr(0, text.find(' ')), "-./");
  if (parts.size() != 3 || !is_digits(parts[1], 1, 2)) return false;
  if (is_year(parts[0])) return is_digits(parts[2], 1, 2);
  return is_digits(parts[0], 1, 2) &&
         (is_year(parts[2]) || (text.find('/') != std::string_view::npos && is_digits(parts[2], 2, 2)));
}

/// "1660123000001.0", "1,660,123,000,001" and "1 660 123 000 001".
bool is_formatted_number(std::string_view text) {
  if (text.find_first_not_of("0123456789., '") != std::string_view::npos) return false;
  for (const std::string_view fraction : words(".0", ".00", ",0", ",00")) {
    if (text.ends_with(fraction)) return true;
  }
  const auto groups = parts_of(text, "., '");
  return groups.size() > 2 && is_digits(groups[0], 1, 3) &&
         std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) { return is_digits(group, 3, 3); });
}

/// "#N/A", "#REF!", "#NAME?", their translations, "####" and "Err:502".
bool is_error_value(std::string_view text) {
  if (text.starts_with("Err:")) return is_digits(text.substr(4), 3, 3);
  return text.starts_with('#') && (text.ends_with('!') || text.ends_with('?') || text.starts_with("##") ||
                                   text.starts_with("#N/") || text == "#NV");
}

std::string rounded(std::string_view text) {
  return fmt::format("`{}` was rounded by a spreadsheet; {}", text, enter_again);
}

}  // namespace

std::optional<std::string> damage_to_cell(std::string_view text) {
  if (has_exponent(text)) return rounded(text);
  // A label may well be a date, but only in ISO's order is it known which.
  const bool is_local_date = is_whole_date(text) && text.find_first_of("- ") == std::string_view::npos;
  if (is_day_and_month(text) || is_local_date) {
    return fmt::format(
        "`{0}` looks like a date that a spreadsheet made of a name such as 1-2; {1}, or write =\"{0}\" "
        "if it is meant",
        text, enter_again);
  }
  if (is_error_value(text)) return fmt::format("`{}` is a spreadsheet's error; mend the cell and save it again", text);
  if (text.starts_with('=')) return fmt::format("`{}` is a formula; save the sheet's values", printable(text, 60));
  return std::nullopt;
}

std::optional<std::string> damage_to_name(std::string_view text) {
  if (is_whole_date(text)) {
    return fmt::format("`{}` looks like a date that a spreadsheet made of a name such as 1-2; {}", text, enter_again);
  }
  constexpr auto stand_ins = words("-", "?", "n/a", "nan", "none", "null", "tbd", "unknown");
  if (std::ranges::any_of(stand_ins, [&](std::string_view word) { return equal_ignoring_case(word, text); })) {
    return fmt::format("`{}` stands for a value that is missing; give the value, or leave it out", text);
  }
  return std::nullopt;
}

std::optional<std::string> damage_to_serial(std::string_view text) {
  if (has_exponent(text)) return rounded(text);
  if (is_formatted_number(text)) return fmt::format("the serial `{}` was formatted as a number; {}", text, enter_again);
  if (!is_ascii(text)) return fmt::format("the serial `{}` has characters that are not ASCII; type it again", text);
  return damage_to_name(text);
}

}  // namespace podwave::loader
