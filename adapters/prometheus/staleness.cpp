#include "adapters/prometheus/staleness.hpp"

#include <set>

#include <fmt/core.h>

#include "adapters/prometheus/selectors.hpp"

namespace podwave::adapters::prometheus {
namespace {

class AgeCheck {
 public:
  AgeCheck(Client& client, const Prometheus& server, const SeriesSelector& selector, Instant now)
      : client_(client), server_(server), selector_(selector), now_(now) {}

  /// Sees only the series within the server's look-back, which is 5 minutes by default.
  io::Task<> require_recent_samples() {
    const Answer oldest = co_await ask(fmt::format("min(timestamp({}))", selector_.text));
    for (const Series& series : oldest.series) {
      for (const Sample& sample : series.samples) {
        const double age = to_seconds(now_.time_since_epoch()) - sample.value;
        if (age <= to_seconds(server_.stale_after)) continue;
        throw NoAnswer{fmt::format("the answer is stale: a series of {} is {:.0f}s old, and `stale_after` is {}",
                                   selector_.text, age, format_duration(server_.stale_after))};
      }
    }
  }

  io::Task<> leave_out_the_silent(Answer& answer) {
    const Answer all = co_await ask_for_silent("");
    if (!all.series.empty()) throw silence();
    const std::string label = subject_label(answer.series.front());
    if (label.empty()) co_return;
    const Answer some = co_await ask_for_silent(label);
    std::set<std::string_view> silent;
    for (const Series& series : some.series) silent.insert(label_of(series, label));
    const auto gone =
        std::erase_if(answer.series, [&](const Series& series) { return silent.contains(label_of(series, label)); });
    if (answer.series.empty()) throw silence();
    if (gone > 0) answer.excerpt = fmt::format("{} series left out as stale; {}", gone, answer.excerpt);
  }

 private:
  io::Task<Answer> ask(std::string query) {
    try {
      Answer answer = co_await client_.query(query, now_);
      co_return answer;
    } catch (const NoAnswer& cause) {
      throw NoAnswer{fmt::format("cannot tell the age of {}: {}", selector_.text, cause.what())};
    }
  }

  /// The values of the label that have samples in the selector's range, but none lately.
  io::Task<Answer> ask_for_silent(const std::string& label) {
    return ask(fmt::format(
        "count by ({0}) (count_over_time({1}[{2}])) unless count by ({0}) (count_over_time({1}[{3}s]))", label,
        selector_.text, selector_.range, std::chrono::ceil<std::chrono::seconds>(server_.stale_after).count()));
  }

  [[nodiscard]] std::string subject_label(const Series& series) const {
    if (!label_of(series, server_.node_label).empty()) return server_.node_label;
    return label_of(series, server_.pod_label).empty() ? "" : server_.pod_label;
  }

  [[nodiscard]] NoAnswer silence() const {
    return NoAnswer{fmt::format(
        "the answer is stale: it is made from samples of {} that are all older than `stale_after`, which is {}",
        selector_.text, format_duration(server_.stale_after))};
  }

  Client& client_;
  const Prometheus& server_;
  const SeriesSelector& selector_;
  Instant now_;
};

}  // namespace

io::Task<> require_fresh(Client& client, const Prometheus& server, std::string query, Instant now, Answer& answer) {
  const std::vector<SeriesSelector> selectors = find_selectors(query);
  for (const SeriesSelector& selector : selectors) {
    AgeCheck check{client, server, selector, now};
    co_await check.require_recent_samples();
    if (!selector.range.empty()) co_await check.leave_out_the_silent(answer);
  }
}

}  // namespace podwave::adapters::prometheus
