#pragma once

#include <string>
#include <string_view>

// These take UTF-8.
namespace podwave {

bool is_ascii(std::string_view text);

/// No-break and other odd spaces become plain ones, and the invisible marks that come with copied text go.
std::string with_plain_spaces(std::string_view text);

/// One spelling for what looks alike: plain spaces, none at the ends, and composed accents.
std::string tidy(std::string_view text);

/// The same without letter case, for comparing.
std::string folded(std::string_view text);

/// Whether `text` begins with a letter or digit of any script, and holds only those, accents and `punctuation`.
bool is_word_in_any_script(std::string_view text, std::string_view punctuation);

}  // namespace podwave
