#include "plans/loader/addresses.hpp"

#include <algorithm>
#include <array>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t longest_host = 253;

std::uint16_t parse_port(std::string_view text) {
  if (const auto port = integer_from<std::uint16_t>(text); port && *port != 0) return *port;
  throw InputError{fmt::format("a port is a number from 1 to 65535, not `{}`", text)};
}

std::string parse_ipv6(const std::string& text) {
  in6_addr binary{};
  if (inet_pton(AF_INET6, text.c_str(), &binary) != 1) {
    throw InputError{fmt::format("`{}` is not an IPv6 address; with a port, write one as \"[fd00::1]:443\"", text)};
  }
  std::array<char, INET6_ADDRSTRLEN> shortest{};
  return inet_ntop(AF_INET6, &binary, shortest.data(), shortest.size());
}

std::string parse_host(std::string_view text) {
  if (text.size() > longest_host || !is_word(text, "._-") || text.find("..") != std::string_view::npos) {
    throw InputError{fmt::format("`{}` is not a host; use only letters, digits, `.`, `_` and `-`", text)};
  }
  std::string host = lower_case(text);
  // Resolvers take 10.0.0.010 for 10.0.0.8, and 10.1 or 0xa000001 for 10.0.0.1.
  in_addr binary{};
  const bool is_numeric =
      host.find_first_not_of("0123456789.") == std::string_view::npos || inet_aton(host.c_str(), &binary) != 0;
  if (is_numeric && inet_pton(AF_INET, host.c_str(), &binary) != 1) {
    throw InputError{
        fmt::format("`{}` is not an IPv4 address; write four numbers up to 255, with no leading zeros", text)};
  }
  return host;
}

WrittenAddress parse_address(const std::string& text) {
  if (std::ranges::count(text, ':') > 1) return {.host = parse_ipv6(text)};
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) return {.host = parse_host(text)};
  return {parse_host(text.substr(0, colon)), parse_port(text.substr(colon + 1))};
}

/// Brackets around the whole host are IPv6's, not a range's.
std::vector<WrittenAddress> parse_bracketed(std::string_view text) {
  const auto close =
      text.ends_with(']') && text.find("]:") == std::string_view::npos ? text.size() - 1 : text.rfind("]:");
  if (close == std::string_view::npos) throw InputError{"write an IPv6 address as \"[fd00::1]\" or \"[fd00::1]:443\""};
  std::optional<std::uint16_t> port;
  if (close + 1 < text.size()) port = parse_port(text.substr(close + 2));
  std::vector<WrittenAddress> addresses;
  for (const std::string& host : expand_ranges(text.substr(1, close - 1)))
    addresses.push_back({parse_ipv6(host), port});
  return addresses;
}

std::vector<WrittenAddress> parse_addresses(std::string_view text) {
  if (text.find_first_of("/@") != std::string_view::npos) {
    throw InputError{"an address is HOST or HOST:PORT, with no https://, path or user; logins go under `credentials`"};
  }
  if (text.starts_with('[') && text.find(':') < text.find(']')) return parse_bracketed(text);
  std::vector<WrittenAddress> addresses;
  for (const std::string& each : expand_ranges(text)) addresses.push_back(parse_address(each));
  return addresses;
}

WrittenAddress parse_one_address(std::string_view text) {
  auto addresses = parse_addresses(text);
  if (addresses.size() != 1) throw InputError{"this takes one host, not a range"};
  return std::move(addresses.front());
}

Url parse_url(std::string_view text) {
  const auto mark = text.find("://");
  if (mark == std::string_view::npos || text.find_first_of(" \\") != std::string_view::npos) {
    throw InputError{"a URL is written as SCHEME://HOST:PORT, with no spaces or backslashes"};
  }
  const std::string_view rest = text.substr(mark + 3);
  std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  const std::string_view path = rest.substr(authority.size());
  const auto at = authority.rfind('@');
  constexpr auto has_password = "a password is never written here, as this file gets copied and shared; remove it";
  if (at != std::string_view::npos && authority.find(':') < at) throw InputError{has_password};
  if (at != std::string_view::npos) authority.remove_prefix(at + 1);
  try {
    if (authority.empty() || (!authority.starts_with('[') && std::ranges::count(authority, ':') > 1)) {
      throw InputError{"a URL needs a host, and an IPv6 address there needs brackets"};
    }
    const WrittenAddress address =
        authority.starts_with('[') ? parse_one_address(authority) : parse_address(std::string{authority});
    return {std::string{text}, std::string{text.substr(0, mark)}, address.host, std::string{path}};
  } catch (const InputError&) {
    // A password with a slash in it looks like a bad port, which must not be quoted.
    if (path.find('@') != std::string_view::npos) throw InputError{has_password};
    throw;
  }
}

/// What `parse` makes of the value's text, or else an empty result.
template <class Parse>
auto read_with(const Value& value, Parse parse) -> decltype(parse("")) {
  const auto text = value.text();
  if (!text) return {};
  try {
    return parse(*text);
  } catch (const InputError& failure) {
    value.error(failure.what());
    return {};
  }
}

}  // namespace

std::vector<std::string> read_ranges(const Value& value) {
  return read_with(value, expand_ranges);
}

std::vector<WrittenAddress> read_addresses(const Value& value) {
  return read_with(value, parse_addresses);
}

std::optional<WrittenAddress> read_one_address(const Value& value, std::string_view text) {
  return read_with(value, [&](std::string_view /*whole*/) { return std::optional{parse_one_address(text)}; });
}

std::string one_spelling_of(std::string_view host) {
  constexpr std::string_view mapped = "::ffff:";
  if (host.starts_with(mapped) && host.find('.') != std::string_view::npos) host.remove_prefix(mapped.size());
  if (host.ends_with('.')) host.remove_suffix(1);
  return std::string{host};
}

std::optional<Url> read_url(const Value& value, Words schemes) {
  auto url = read_with(value, [](std::string_view text) { return std::optional{parse_url(text)}; });
  if (!url || std::ranges::count(schemes, url->scheme) > 0) return url;
  value.error(fmt::format("the URL has an unknown scheme; {}", suggest(url->scheme, schemes)));
  return std::nullopt;
}

std::string host_of_url(const std::string& url) {
  return parse_url(url).host;
}

}  // namespace podwave::loader
