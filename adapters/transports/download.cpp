#include "adapters/transports/download.hpp"

#include <algorithm>
#include <new>

#include <fmt/core.h>

#include "adapters/transports/https_transfer.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

constexpr int most_redirects = 5;

/// A URL's parts, each spelt one way.
struct Place {
  std::string scheme;
  Address address;
  std::string path;
  std::string query;
  std::string whole;

  /// Hosts and folders are compared whole: https://a.example/team does not cover a.example.net, nor /teams.
  [[nodiscard]] bool covers(const Place& other) const {
    return scheme == other.scheme && address == other.address &&
           (path == other.path || other.path.starts_with(path.ends_with('/') ? path : path + '/'));
  }
};

/// `url` may be relative to `base`. Empty if it is no URL, or holds a login.
std::optional<Place> locate(const std::string& url, const std::string& base = {}) {
  const Owned<CURLU, curl_url_cleanup> parsed{curl_url()};
  if (!parsed) throw std::bad_alloc{};
  if (!base.empty()) curl_url_set(parsed.get(), CURLUPART_URL, base.c_str(), 0);
  if (url.empty() || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const Owned<char, curl_free> owned{text};
    return std::string{text != nullptr ? text : ""};
  };
  const std::string port = part(CURLUPART_PORT);
  if (port.empty() || !part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty()) return std::nullopt;
  std::string host = lower_case(part(CURLUPART_HOST));
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return Place{.scheme = part(CURLUPART_SCHEME),
               .address = {host, static_cast<std::uint16_t>(std::stoi(port))},
               .path = part(CURLUPART_PATH),
               .query = part(CURLUPART_QUERY),
               .whole = part(CURLUPART_URL)};
}

/// That of the longest beginning that covers the place.
Secret token_for(const Download& order, const Place& place) {
  const std::function<Secret()>* nearest = nullptr;
  std::size_t length = 0;
  for (const auto& [beginning, token] : order.tokens) {
    const std::optional<Place> scope = locate(beginning);
    if (!scope || scope->scheme != "https" || !scope->covers(place) || scope->path.size() <= length) continue;
    nearest = &token;
    length = scope->path.size();
  }
  return nearest != nullptr ? (*nearest)() : Secret{};
}

HttpResult get(const Download& order, const Place& place, const std::function<void(std::string_view)>& take) {
  const bool is_plain = place.scheme == "http";
  const OwnTrust trust{.ca_file = order.ca_file};
  HttpsTransfer transfer{
      {.address = place.address,
       .target = place.query.empty() ? place.path : place.path + '?' + place.query,
       .timeout = order.timeout,
       .route = std::make_shared<Route>(Route{.proxy = order.proxy, .plain = is_plain, .plain_anywhere = is_plain}),
       .token = token_for(order, place),
       .headers = {{"accept", "*/*"}}},
      trust,
      order.limits,
      1};
  transfer.stream_to(take);
  if (auto fault = transfer.objection()) return *std::move(fault);
  return transfer.conclude(curl_easy_perform(transfer.handle()));
}

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

Fault refusal(std::string message) {
  return {Fault::Kind::refused, std::move(message)};
}

}  // namespace

Result<int, Fault> download(const Download& order, const std::function<void(std::string_view)>& take) {
  ignore_broken_pipes();
  std::optional<Place> place = locate(order.url);
  if (!place || (place->scheme != "https" && place->scheme != "http")) return refusal("it is no URL of a web server");
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    const HttpResult reply = get(order, *place, take);
    if (!reply) return reply.error();
    if (!is_redirect(reply->status)) return reply->status;
    const std::string peer = to_string(place->address);
    const auto location = std::ranges::find(reply->headers, "location", &Headers::value_type::first);
    place = locate(location != reply->headers.end() ? location->second : "", place->whole);
    // It is not quoted, as its query may be a secret.
    if (!place || place->scheme != "https")
      return refusal(fmt::format("{} redirects to something other than an https URL without a login", peer));
  }
  return refusal(fmt::format("it is redirected more than {} times", most_redirects));
}

}  // namespace podwave::io
