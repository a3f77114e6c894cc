#pragma once

#include <string>
#include <string_view>

// Devices can report any bytes, and PostgreSQL's text takes only UTF-8 without NULs. Each other byte is stored as one
// of the last 256 private-use characters, U+10FF00 plus its value. So are the bytes of such a character itself.
namespace podwave::db::postgres {

std::string escaped(std::string_view bytes);
bool has_escapes(std::string_view text);
std::string unescaped(std::string_view text);

}  // namespace podwave::db::postgres
