#pragma once

#include <optional>
#include <string>
#include <string_view>

// What spreadsheets make of text that they take for a number, a date or a formula. The original cannot be had back,
// so each of these gives the message with which to refuse it.
namespace podwave::loader {

/// What is wrong in any column: `1.66E+12`, `2-Jan`, `01/02/26`, `#REF!`, `=A1`.
std::optional<std::string> damage_to_cell(std::string_view text);

/// What a label may be, but no name is: a whole date, or a word such as `n/a` for a cell that should be empty.
std::optional<std::string> damage_to_name(std::string_view text);

/// The same, and a number that was given an exponent, a fraction or groups of digits.
std::optional<std::string> damage_to_serial(std::string_view text);

}  // namespace podwave::loader
