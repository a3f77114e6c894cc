#include "cli/web/door.hpp"

#include <algorithm>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

/// The host without its brackets, and what follows its colon.
std::pair<std::string, std::string_view> split_port(std::string_view text) {
  const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {std::string{host}, colon == std::string_view::npos ? std::string_view{} : text.substr(colon + 1)};
}

Address read_address(const std::string& text) {
  const auto [host, port] = split_port(text);
  Address address{host == "localhost" ? "127.0.0.1" : host};
  in6_addr ignored{};
  const bool is_literal = inet_pton(text.starts_with('[') ? AF_INET6 : AF_INET, address.host.c_str(), &ignored) == 1;
  const auto number = integer_from<std::uint16_t>(port);
  address.port = number.value_or(0);
  if (is_literal && number) return address;
  throw InputError{
      fmt::format("--listen: `{}` should be like 127.0.0.1:7639, 0.0.0.0:7639 or [::1]:7639", printable(text, 100))};
}

Secret read_token(const std::string& file) {
  constexpr std::size_t shortest = 16;
  Secret token{std::string{trim(read_file(file, 4096))}};
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.reveal().size() >= shortest && std::ranges::all_of(token.reveal(), is_plain)) return token;
  throw InputError{fmt::format(
      "{} should hold one word of at least {} ASCII characters; `openssl rand -hex 24` makes one", file, shortest)};
}

/// Of "USER:PASSWORD" in Base64. Empty if it is not that.
std::string password_in(std::string_view encoded) {
  std::string login(encoded.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(login.data()),
                      reinterpret_cast<const unsigned char*>(encoded.data()), static_cast<int>(encoded.size()));
  const auto padding = encoded.ends_with("==") ? 2 : encoded.ends_with('=') ? 1 : 0;
  login.resize(static_cast<std::size_t>(std::max(size - padding, 0)));
  const std::size_t colon = login.find(':');
  return colon == std::string::npos ? "" : login.substr(colon + 1);
}

}  // namespace

bool Door::admits(std::string_view authorization) const {
  if (token.empty()) return true;
  const std::string_view scheme = authorization.substr(0, authorization.find(' '));
  const std::string_view value = trim(authorization.substr(scheme.size()));
  const bool is_basic = equal_ignoring_case(scheme, "Basic");
  if (!is_basic && !equal_ignoring_case(scheme, "Bearer")) return false;
  // By their digests, so that the time taken tells neither its length nor how much of it was right.
  const std::string given = sha256(is_basic ? password_in(value) : std::string{value});
  return CRYPTO_memcmp(given.data(), sha256(token.reveal()).data(), given.size()) == 0;
}

bool Door::answers_to(std::string_view host) const {
  const std::string name = split_port(host).first;
  return !token.empty() || equal_ignoring_case(name, "localhost") || is_loopback(name);
}

Door open_door(const std::string& listen, const std::string& certificate, const std::string& key,
               const std::string& token_file) {
  Door door{.may_move = listen.empty(), .certificate = certificate, .key = key};
  if (!listen.empty()) door.address = read_address(listen);
  if (certificate.empty() != key.empty()) throw InputError{"--tls-cert and --tls-key go together"};
  if (!is_loopback(door.address.host) && (certificate.empty() || token_file.empty())) {
    throw InputError{fmt::format("{} is beyond loopback, so the page needs --tls-cert, --tls-key and --token-file",
                                 to_string(door.address))};
  }
  if (!token_file.empty()) door.token = read_token(token_file);
  return door;
}

}  // namespace podwave::cli::web
