#include "adapters/prometheus/client.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/url.hpp"
#include "adapters/adapters.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::prometheus {
namespace {

// In real time. The server gives up first, and so can say why.
constexpr std::chrono::seconds query_timeout{50};
constexpr std::chrono::seconds request_timeout{60};

std::string seconds_of(Instant instant) {
  return fmt::format("{:.3f}", to_seconds(instant.time_since_epoch()));
}

/// Empty only if `file` is.
std::string read_if_named(const std::filesystem::path& file) {
  if (file.empty()) return "";
  std::string text{trim(read_file(file, std::size_t{4} << 20))};
  if (text.empty()) throw InputError{file.string() + " is empty"};
  return text;
}

std::string without_secrets(const std::string& text, const io::HttpRequest& request) {
  return replaced(text, (request.login ? request.login->password : request.token).reveal(), "(secret)");
}

}  // namespace

io::Task<Answer> Client::query(const std::string& promql, Instant at) {
  return get(fmt::format("query?query={}&time={}", percent_encoded(promql), seconds_of(at)));
}

io::Task<Answer> Client::query_range(const std::string& promql, Instant first, Instant last,
                                     std::chrono::seconds step) {
  return get(fmt::format("query_range?query={}&start={}&end={}&step={}", percent_encoded(promql), seconds_of(first),
                         seconds_of(last), step.count()));
}

io::Task<Answer> Client::get(std::string call) {
  const io::HttpRequest request = request_for(call);
  const io::HttpResult result = co_await http_.send(request);
  if (!result) throw NoAnswer{"Prometheus gave no answer: " + result.error().message};
  try {
    Answer answer = read_answer(*result);
    answer.excerpt = without_secrets(answer.excerpt, request);
    co_return answer;
  } catch (const NoAnswer& cause) {
    throw NoAnswer{without_secrets(cause.what(), request)};
  }
}

/// The files are read for each request, so a controller follows a token that is rotated.
io::HttpRequest Client::request_for(const std::string& call) {
  std::optional<Url> url = parse_url(server_.url);
  if (!url) throw NoAnswer{"`prometheus.url` is not of the form https://HOST[:PORT][/PATH]"};
  if (url->target.ends_with('/')) url->target.pop_back();
  io::HttpRequest request{.address = url->address,
                          .target = fmt::format("{}/api/v1/{}&timeout={}s", url->target, call, query_timeout.count()),
                          .timeout = request_timeout};
  try {
    // Even empty, authorities of its own keep the devices' authorities and pins out of it.
    io::Route route{.authorities = read_if_named(server_.ca_file), .plain = url->plain, .plain_anywhere = true};
    if (!route_ || route_->authorities != route.authorities)
      route_ = std::make_shared<const io::Route>(std::move(route));
    request.token = Secret{read_if_named(server_.token_file)};
    if (!server_.user.empty())
      request.login = io::Login{server_.user, read_password({server_.user, server_.password_file})};
  } catch (const InputError& error) {
    throw NoAnswer{fmt::format("cannot ask Prometheus: {}", error.what())};
  }
  request.route = route_;
  return request;
}

}  // namespace podwave::adapters::prometheus
