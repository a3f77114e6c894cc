#include "adapters/emulator/devices/services/metrics_server.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/lab_queries.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

/// For how long the exporter counts an Xid.
constexpr Duration xid_window = 5min;
/// For how long Prometheus takes a sample as the current one.
constexpr Duration lookback = 5min;
constexpr Duration scrape_interval = 15s;
constexpr std::int64_t most_points = 11'000;

Reply bad_data(std::string_view cause) {
  return {400, fmt::format(R"({{"status":"error","errorType":"bad_data","error":{}}})", json_string(printable(cause)))};
}

Reply bad_parameter(std::string_view name, std::string_view cause) {
  return bad_data(fmt::format("invalid parameter \"{}\": {}", name, cause));
}

std::optional<std::string> parameter(const Request& request, std::string_view name) {
  for (const std::string_view pair : split(request.query, '&')) {
    if (!pair.starts_with(name) || !pair.substr(name.size()).starts_with('=')) continue;
    std::string value(pair.substr(name.size() + 1));
    std::ranges::replace(value, '+', ' ');
    return value;
  }
  return {};
}

std::optional<Instant> to_instant(const std::string& text) {
  const auto seconds = to_number<double>(text);
  if (!seconds) return parse_instant(text);
  if (std::isnan(*seconds) || std::abs(*seconds) > 1e12) return {};
  return Instant(Duration(std::llround(*seconds * 1000)));
}

std::string seconds_of(Instant when) {
  return fmt::format("{}", static_cast<double>(when.time_since_epoch().count()) / 1000);
}

/// The moments that are asked about, and the series that answer for them.
class Evaluation {
 public:
  Evaluation(const Interruptions& site, Instant now, std::vector<Instant> moments, bool is_range)
      : site_(site), now_(now), moments_(std::move(moments)), is_range_(is_range) {}

  /// False if the query is not known.
  bool evaluate(std::string_view query) {
    if (query == "vector(1)") {
      add_series("", [](Instant) { return "1"; });
      return true;
    }
    std::erase_if(moments_, [this](Instant when) { return when > now_ + lookback; });
    if (query == lab_queries::interruptions) {
      add_interruptions();
    } else if (query == lab_queries::busy) {
      for (const ComputeTray* tray : site_.trays()) {
        add_series(label_of(*tray), [tray](Instant when) { return tray->was_busy_at(when) ? "1" : "0"; });
      }
    } else if (query == "min(timestamp(DCGM_EXP_XID_ERRORS_COUNT))" ||
               query == "min(timestamp(DCGM_FI_DEV_GPU_UTIL))") {
      add_series("", [this](Instant when) {
        const Instant seen = std::min(when, now_);
        return seconds_of(seen - seen.time_since_epoch() % scrape_interval);
      });
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Reply reply() const {
    return {.body = fmt::format(R"({{"status":"success","data":{{"resultType":"{}","result":[{}]}}}})",
                                is_range_ ? "matrix" : "vector", series_)};
  }

 private:
  static std::string label_of(const ComputeTray& tray) {
    return fmt::format(R"("{}":{})", lab_queries::node_label, json_string(tray.name()));
  }

  void add_interruptions() {
    if (moments_.empty()) return;
    std::map<std::string, std::vector<Instant>> by_label;
    for (const auto& [when, tray] : site_.between(moments_.front() - xid_window, moments_.back())) {
      by_label[label_of(*tray)].push_back(when);
    }
    for (const auto& node : by_label) {
      add_series(node.first, [&node](Instant when) {
        const auto count =
            std::ranges::upper_bound(node.second, when) - std::ranges::upper_bound(node.second, when - xid_window);
        return count == 0 ? std::string() : std::to_string(count);
      });
    }
  }

  /// An empty value is no point, and no points are no series.
  void add_series(std::string_view labels, const std::function<std::string(Instant)>& value_at) {
    std::string points;
    for (const Instant when : moments_) {
      const std::string value = value_at(when);
      if (!value.empty()) add_item(points, fmt::format(R"([{},"{}"])", seconds_of(when), value));
    }
    if (points.empty()) return;
    add_item(series_, is_range_ ? fmt::format(R"({{"metric":{{{}}},"values":[{}]}})", labels, points)
                                : fmt::format(R"({{"metric":{{{}}},"value":{}}})", labels, points));
  }

  const Interruptions& site_;
  Instant now_;
  std::vector<Instant> moments_;
  bool is_range_;
  std::string series_;
};

Result<std::vector<Instant>, Reply> moments_of_range(const Request& request) {
  const auto start = to_instant(parameter(request, "start").value_or(""));
  const auto end = to_instant(parameter(request, "end").value_or(""));
  const auto step = shell::to_duration(parameter(request, "step").value_or(""));
  if (!start || !end) return bad_parameter(start ? "end" : "start", "cannot parse it to a valid timestamp");
  if (*end < *start) return bad_parameter("end", "end timestamp must not be before start time");
  if (!step || *step <= Duration::zero()) return bad_parameter("step", "it must be a positive duration");
  if ((*end - *start) / *step > most_points) {
    return bad_data("exceeded maximum resolution of 11,000 points per timeseries");
  }
  std::vector<Instant> moments;
  for (Instant when = *start; when <= *end; when += *step) moments.push_back(when);
  return moments;
}

Result<std::vector<Instant>, Reply> moment_of_query(const Request& request, Instant now) {
  const auto given = parameter(request, "time");
  const auto when = given ? to_instant(*given) : now;
  if (!when) return bad_parameter("time", "cannot parse it to a valid timestamp");
  return std::vector{*when};
}

}  // namespace

std::optional<Reply> MetricsServer::answer(const Request& request) {
  const bool is_range = request.path == "/api/v1/query_range";
  if (!is_range && request.path != "/api/v1/query") return Reply{404};
  if (!request.is_get()) return Reply{405};
  auto moments = is_range ? moments_of_range(request) : moment_of_query(request, world_.now());
  if (!moments) return moments.error();
  const std::string query = parameter(request, "query").value_or("");
  Evaluation evaluation(interruptions_, world_.now(), std::move(*moments), is_range);
  if (!evaluation.evaluate(trim(query))) return bad_parameter("query", "it is not emulated: " + query);
  return evaluation.reply();
}

}  // namespace podwave::emulator
