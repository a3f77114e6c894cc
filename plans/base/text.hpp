#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podwave {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator = ", ");

/// `*` stands for any run of characters; nothing else is special.
bool matches_pattern(std::string_view pattern, std::string_view text);

/// One line of valid UTF-8 with no control characters, cut to about `limit` bytes: safe for a terminal or a row.
std::string printable(std::string_view text, std::size_t limit = 2000);

/// "100,800".
std::string with_commas(std::size_t number);
/// "1 pod", "1,400 pods".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace podwave
