#include "adapters/io/echoes.hpp"

#include <algorithm>
#include <charconv>

#include <openssl/evp.h>

namespace podwave::io {
namespace {

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

/// Takes `mark` and so many hexadecimal digits from the start of `text`, if they are there.
std::optional<unsigned> take_number(std::string_view& text, std::string_view mark, std::size_t digits) {
  unsigned number = 0;
  if (!text.starts_with(mark) || text.size() < mark.size() + digits) return std::nullopt;
  const char* start = text.data() + mark.size();
  if (std::from_chars(start, start + digits, number, 16).ptr != start + digits) return std::nullopt;
  text.remove_prefix(mark.size() + digits);
  return number;
}

std::string as_utf8(unsigned character) {
  if (character < 0x80) return {static_cast<char>(character)};
  const unsigned more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  std::string bytes{static_cast<char>(0xFF80U >> more | character >> 6 * more)};
  for (unsigned left = more; left-- > 0;) bytes += static_cast<char>(0x80 | (character >> 6 * left & 0x3F));
  return bytes;
}

/// Takes an escape of JSON or of a URL from the start of `text`, and gives what it stands for. Empty if there is none.
std::string take_escape(std::string_view& text) {
  if (const auto byte = take_number(text, "%", 2)) return {static_cast<char>(*byte)};
  if (const auto unit = take_number(text, "\\u", 4)) {
    const auto low = *unit >> 10 == 0x36 ? take_number(text, "\\u", 4) : std::nullopt;
    return as_utf8(low ? 0x10000 + ((*unit & 0x3FF) << 10 | (*low & 0x3FF)) : *unit);
  }
  const std::size_t which = text.size() > 1 && text[0] == '\\' ? std::string_view{R"("\/bfnrt)"}.find(text[1]) : 8;
  if (which >= 8) return {};
  text.remove_prefix(2);
  return {"\"\\/\b\f\n\r\t"[which]};
}

/// How many bytes at the start of `text` spell the secret with the escapes that begin with `mark`, or 0.
std::size_t length_of_echo(std::string_view text, std::string_view secret, char mark) {
  std::string_view rest = text;
  while (!secret.empty()) {
    if (rest.empty()) return 0;
    std::string meant = rest.front() == mark ? take_escape(rest) : "";
    if (meant.empty()) {
      meant = rest.front();
      rest.remove_prefix(1);
    }
    if (!secret.starts_with(meant)) return 0;
    secret.remove_prefix(meant.size());
  }
  return text.size() - rest.size();
}

std::size_t length_of_echo(std::string_view text, std::string_view secret) {
  return std::max({text.starts_with(secret) ? secret.size() : 0, length_of_echo(text, secret, '\\'),
                   length_of_echo(text, secret, '%')});
}

}  // namespace

void blank_out(std::string_view secret, std::string& text) {
  const bool may_be_escaped = text.find('\\') != std::string::npos || text.find('%') != std::string::npos;
  if (secret.empty() || (!may_be_escaped && text.find(secret) == std::string::npos)) return;
  std::string kept;
  std::size_t from = 0;
  for (std::size_t at = 0; at < text.size();) {
    const bool may_start = text[at] == secret.front() || text[at] == '\\' || text[at] == '%';
    const std::size_t length = may_start ? length_of_echo(std::string_view{text}.substr(at), secret) : 0;
    if (length > 0) {
      kept.append(text, from, at - from).append("(a secret)");
      from = at + length;
    }
    at += std::max<std::size_t>(length, 1);
  }
  if (from > 0) text = kept.append(text, from);
}

void blank_out_echoes(const HttpRequest& request, HttpResponse& response) {
  // A short secret may be an ordinary word too, and a good reply must not be spoilt for it.
  const std::size_t shortest = response.status >= 300 ? 4 : 16;
  const auto remove = [&](std::string_view secret) {
    if (secret.size() < shortest) return;
    blank_out(secret, response.body);
    for (auto& [name, value] : response.headers) blank_out(secret, value);
  };
  remove(request.token.reveal());
  remove(request.session_token.reveal());
  if (!request.login) return;
  remove(base64(request.login->user + ':' + request.login->password.reveal()));
  remove(request.login->password.reveal());
}

}  // namespace podwave::io
