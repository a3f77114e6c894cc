#include "adapters/transports/echoes.hpp"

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

std::string as_in_json(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

void blank_out_echoes(const HttpRequest& request, HttpResponse& response) {
  // A short secret may be an ordinary word too, and a good reply must not be spoilt for it.
  const std::size_t shortest = response.status >= 400 ? 4 : 16;
  const auto blank_out = [&](std::string_view secret) {
    constexpr std::string_view stand_in = "(a secret)";
    if (secret.size() < shortest) return;
    std::string& body = response.body;
    std::string kept;
    std::size_t from = 0;
    for (std::size_t at = 0; (at = body.find(secret, from)) != std::string::npos; from = at + secret.size())
      kept.append(body, from, at - from).append(stand_in);
    if (from > 0) body = kept.append(body, from);
  };
  blank_out(request.token.reveal());
  blank_out(request.session_token.reveal());
  if (!request.login) return;
  const std::string& password = request.login->password.reveal();
  blank_out(base64(request.login->user + ':' + password));
  blank_out(as_in_json(password));
  blank_out(password);
}

}  // namespace podwave::io
