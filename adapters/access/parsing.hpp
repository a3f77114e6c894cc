#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podwave::adapters {

/// The pieces between blanks and line breaks.
std::vector<std::string_view> words_of(std::string_view text);
bool contains(std::string_view text, std::string_view piece);
/// With `to` for every `from`, unless that is empty.
std::string replaced(std::string text, std::string_view from, std::string_view to);
/// What follows the last slash.
std::string_view last_segment(std::string_view path);
/// Whether the text is not empty, and holds only ASCII letters, digits and these `others`.
bool is_made_of(std::string_view text, std::string_view others);
/// Safe as one segment of a URL's path, or one value of its query.
std::string percent_encoded(std::string_view text);
/// With `_` for whatever could mean something to a shell or in a URL.
std::string plain_file_name(std::string name);

/// These take the whole text or nothing.
std::optional<long> parse_integer(std::string_view text, int base = 10);
std::optional<double> parse_decimal(std::string_view text);

}  // namespace podwave::adapters
