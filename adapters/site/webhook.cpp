#include "adapters/site/webhook.hpp"

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/access/url.hpp"
#include "adapters/io/http.hpp"
#include "adapters/io/runtime.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

constexpr int most_tries = 4;
// In real time. The pause doubles.
constexpr std::chrono::seconds first_pause{1};
constexpr std::chrono::seconds request_timeout{20};

/// Slack reads these three as markup, so a device's words could otherwise call a whole channel.
std::string escaped_for_slack(const std::string& text) {
  return replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string body_of(const std::string& site, const Notice& notice) {
  const std::string text = fmt::format("[{}{}{}] {}", site, site.empty() ? "" : " ", notice.rollout, notice.text);
  return fmt::format(R"({{"text":{},"site":{},"rollout":{},"kind":{}}})",
                     json_string(escaped_for_slack(printable(text))), json_string(site), json_string(notice.rollout),
                     json_string(name_of(notice.kind)));
}

/// The files are read for each notice, so a controller follows a change of them.
Result<io::HttpRequest, std::string> request_to(const Recipient& recipient) {
  constexpr std::size_t largest_file = std::size_t{4} << 20;
  try {
    const std::string text = recipient.url_file.empty() ? recipient.url : read_file(recipient.url_file, largest_file);
    const std::optional<Url> url = parse_url(trim(text));
    if (!url) return std::string{"its URL is not of the form https://HOST[:PORT]/PATH"};
    // Even empty, authorities of its own keep the devices' authorities and pins out of it.
    io::Route route{.authorities = "", .plain = url->plain};
    if (!recipient.ca_file.empty()) route.authorities = read_file(recipient.ca_file, largest_file);
    if (!recipient.ca_file.empty() && route.authorities->empty()) return recipient.ca_file.string() + " is empty";
    return io::HttpRequest{.address = url->address,
                           .method = io::Method::post,
                           .target = url->target,
                           .timeout = request_timeout,
                           .route = std::make_shared<const io::Route>(std::move(route))};
  } catch (const InputError& error) {
    return std::string{error.what()};
  }
}

bool may_pass(const io::HttpResult& result) {
  if (result) return result->status == 408 || result->status == 429 || result->status >= 500;
  return result.error().kind == io::Fault::Kind::unreachable || result.error().kind == io::Fault::Kind::lost;
}

std::string cause_of(const io::HttpResult& result, const Recipient& recipient, const Address& address) {
  // The reply is left out, since it may quote the path.
  if (result) return fmt::format("it answered with HTTP {}", result->status);
  if (recipient.url_file.empty()) return result.error().message;
  return replaced(replaced(result.error().message, to_string(address), "its host"), address.host, "its host");
}

}  // namespace

io::Task<DeliveryFailure> post_to_webhook(Peers& peers, const Recipient& recipient, const Notice& notice) {
  auto request = request_to(recipient);
  if (!request) co_return request.error();
  request->json = body_of(peers.fleet().name, notice);
  io::Runtime& runtime = peers.outside().runtime;
  Duration pause = first_pause * runtime.speed();
  for (int tries = 1;; ++tries, pause *= 2) {
    const io::HttpResult result = co_await peers.outside().http.send(*request);
    if (result && result->status >= 200 && result->status < 300) co_return std::nullopt;
    if (tries == most_tries || !may_pass(result)) co_return cause_of(result, recipient, request->address);
    co_await runtime.sleep_for(pause);
  }
}

std::string name_of_webhook(const Recipient& recipient) {
  if (!recipient.url_file.empty()) return "the webhook in " + recipient.url_file.string();
  const std::optional<Url> url = parse_url(recipient.url);
  return url ? "the webhook at " + to_string(url->address) : "a webhook";
}

}  // namespace podwave::adapters
