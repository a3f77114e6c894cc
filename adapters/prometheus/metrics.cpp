#include "adapters/prometheus/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "adapters/io/runtime.hpp"
#include "adapters/prometheus/staleness.hpp"

namespace podwave::adapters::prometheus {
namespace {

constexpr std::chrono::seconds step{30};
/// Prometheus refuses more than 11,000.
constexpr std::size_t most_points_of_a_series = 10'000;
/// Keeps a reply with a series for each device well within what the transport takes.
constexpr std::size_t most_points_of_a_reply = 400'000;

/// All inquiries share one grid, so that they join without a gap.
Instant down_to_step(Instant instant) {
  return instant - instant.time_since_epoch() % step;
}

void require_numbers(const Answer& answer) {
  for (const Series& series : answer.series) {
    if (series.samples.empty())
      throw NoAnswer{"the answer is not a number: there is no value for " + describe_labels(series)};
    const double value = series.samples.front().value;
    if (std::isfinite(value)) continue;
    throw NoAnswer{fmt::format("the answer is not a number: it is {} for {}", std::isnan(value) ? "NaN" : "infinite",
                               describe_labels(series))};
  }
}

}  // namespace

Metrics::Metrics(const Fleet& fleet, const Outside& outside)
    : fleet_(fleet), runtime_(outside.runtime), client_(fleet.prometheus.value(), outside.http), subjects_(fleet) {}

io::Task<Finding> Metrics::read(CurrentValues question) {
  const Instant now = runtime_.now();
  Answer answer = co_await client_.query(question.query, now);
  if (answer.is_range) throw NoAnswer{"the query gives a range of values; wrap it in a function such as avg_over_time"};
  if (answer.series.empty()) throw NoAnswer{"the answer is empty: no series matches the query"};
  co_await require_fresh(client_, *fleet_.prometheus, question.query, now, answer);
  require_numbers(answer);
  for (Series& series : answer.series) subjects_.identify(series);
  co_return Finding{.series = std::move(answer.series), .output = std::move(answer.excerpt)};
}

io::Task<Finding> Metrics::read(PastValues question) {
  const auto points = static_cast<long>(
      std::clamp<std::size_t>(most_points_of_a_reply / (fleet_.devices().size() + 1), 1, most_points_of_a_series));
  const Instant end = down_to_step(runtime_.now());
  std::map<std::vector<Label>, std::vector<Sample>> joined;
  Finding finding;
  for (Instant first = down_to_step(question.since); first <= end; first += points * step) {
    const Instant last = std::min<Instant>(first + (points - 1) * step, end);
    Answer part = co_await client_.query_range(question.query, first, last, step);
    if (!part.series.empty()) finding.output = std::move(part.excerpt);
    for (Series& series : part.series) {
      std::ranges::copy_if(series.samples, std::back_inserter(joined[std::move(series.labels)]),
                           [](const Sample& sample) { return std::isfinite(sample.value); });
    }
  }
  for (auto& [labels, samples] : joined) {
    if (samples.empty()) continue;
    subjects_.identify(finding.series.emplace_back(Series{.labels = labels, .samples = std::move(samples)}));
  }
  co_return finding;
}

io::Task<> Metrics::ping() {
  const std::string query = "vector(1)";
  co_await client_.query(query, runtime_.now());
}

}  // namespace podwave::adapters::prometheus
