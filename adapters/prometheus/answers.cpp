#include "adapters/prometheus/answers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::prometheus {
namespace {

NoAnswer garbled() {
  return NoAnswer{"the reply is not a Prometheus query's; see that `prometheus.url` names the server"};
}

void require_success(int status, const Json& reply) {
  if (status == 401 || status == 403) {
    throw NoAnswer{fmt::format(
        "Prometheus refused the login with HTTP {}; see `token_file`, or `user` and `password_file`", status)};
  }
  if (reply["status"].text() == "error") {
    throw NoAnswer{fmt::format("Prometheus gave an error ({}): {}", reply["errorType"].text(), reply["error"].text())};
  }
  // The body is left out: a proxy's page may quote the request's headers.
  if (status != 200) {
    throw NoAnswer{fmt::format("Prometheus answered with HTTP {}{}", status,
                               status < 500 ? "; see that `prometheus.url` names the server" : "")};
  }
  if (reply["status"].text() != "success") throw garbled();
}

void require_whole(const Json& reply) {
  if (reply["isPartial"].flag() == true) throw NoAnswer{"the answer is partial: the server says so"};
  for (const Json& warning : reply["warnings"].items()) {
    // Some versions put their remarks on a query's style among the warnings.
    if (!warning.text().starts_with("PromQL info")) {
      throw NoAnswer{fmt::format("the answer is partial: {}", warning.text())};
    }
  }
}

/// `[SECONDS, "VALUE"]`.
Sample read_sample(const Json& pair) {
  const std::vector<Json> both = pair.items();
  const auto seconds = both.size() == 2 ? both[0].number() : std::nullopt;
  if (!seconds || std::abs(*seconds) > 1e12) throw garbled();
  std::string_view text = both[1].text();
  if (text.starts_with('+')) text.remove_prefix(1);
  Sample sample{Instant{Duration{std::llround(*seconds * 1000)}}};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), sample.value);
  if (error != std::errc{} || end != text.end()) throw garbled();
  return sample;
}

Series read_series(const Json& item) {
  Series series;
  for (const auto& [key, value] : item["metric"].fields()) {
    series.labels.push_back({std::string{key}, std::string{value.text()}});
  }
  std::ranges::sort(series.labels);
  if (item["value"]) series.samples.push_back(read_sample(item["value"]));
  for (const Json& pair : item["values"].items()) series.samples.push_back(read_sample(pair));
  return series;
}

}  // namespace

Answer read_answer(const io::HttpResponse& response) {
  const Json reply = Json::parse(response.body);
  require_success(response.status, reply);
  require_whole(reply);
  const Json result = reply["data"]["result"];
  const Json type = reply["data"]["resultType"];
  Answer answer{.is_range = type.text() == "matrix",
                .excerpt = printable(std::string_view{response.body}.substr(0, 4000))};
  if (type.text() == "string") throw NoAnswer{"the answer is not a number: the query gives a string"};
  if (type.text() == "scalar") {
    answer.series.push_back({.samples = {read_sample(result)}});
  } else if (result.is_array() && (answer.is_range || type.text() == "vector")) {
    for (const Json& item : result.items()) answer.series.push_back(read_series(item));
  } else {
    throw garbled();
  }
  return answer;
}

std::string_view label_of(const Series& series, std::string_view key) {
  const auto found = std::ranges::find(series.labels, key, &Label::key);
  return found == series.labels.end() ? std::string_view{} : std::string_view{found->value};
}

std::string describe_labels(const Series& series) {
  std::vector<std::string> pairs;
  pairs.reserve(series.labels.size());
  for (const Label& label : series.labels) pairs.push_back(fmt::format("{}=\"{}\"", label.key, label.value));
  return "{" + printable(join(pairs), 300) + "}";
}

}  // namespace podwave::adapters::prometheus
