#include "adapters/access/url.hpp"

#include "adapters/access/parsing.hpp"

namespace podwave::adapters {

std::optional<Url> parse_url(std::string_view text) {
  Url url{.plain = text.starts_with("http://")};
  if (!url.plain && !text.starts_with("https://")) return std::nullopt;
  text = text.substr(0, text.find('#')).substr(text.find('/') + 2);
  std::string_view host = text.substr(0, text.find_first_of("/?"));
  url.target = text.substr(host.size());
  if (!url.target.starts_with('/')) url.target.insert(0, 1, '/');

  long port = url.plain ? 80 : 443;
  if (const auto colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_integer(host.substr(colon + 1)).value_or(0);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (port < 1 || port > 65535 || !is_made_of(host, ".-_:") || !is_made_of(url.target, "/-._~%!$&'()*+,;=:@?[]")) {
    return std::nullopt;
  }
  url.address = {std::string{host}, static_cast<std::uint16_t>(port)};
  return url;
}

}  // namespace podwave::adapters
