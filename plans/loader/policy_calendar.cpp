#include "plans/loader/policy_calendar.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/weekdays.hpp"
#include "plans/zones.hpp"

namespace podwave::loader {
namespace {

using namespace std::chrono_literals;

enum class Edge { start, end };

/// Always one that exists.
std::string read_zone(const Value& value) {
  const auto name = value.text();
  if (name && find_zone(*name) != nullptr) return *name;
  if (name) {
    value.error(fmt::format(
        "unknown time zone `{}`; write one such as America/New_York or UTC, and see that tzdata is installed", *name));
  }
  return "UTC";
}

std::size_t day_number(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(day_names, trim(name)) - day_names.begin());
}

std::bitset<7> read_days(const Value& value) {
  std::bitset<7> days;
  if (!value) return days.set();
  for (const Value& item : value.one_or_more()) {
    const auto text = item.text();
    if (!text) continue;
    const std::string lowered = lower_case(*text);
    const auto ends = split(lowered, '-');
    const std::size_t first = day_number(ends.front());
    const std::size_t last = day_number(ends.back());
    if (ends.size() > 2 || std::max(first, last) >= days.size()) {
      item.error(fmt::format(
          "`{}` is not a day; write mon, tue, wed, thu, fri, sat or sun, or a run of them such as mon-fri", *text));
      continue;
    }
    for (std::size_t day = first; day != last; day = (day + 1) % days.size()) days.set(day);
    days.set(last);
  }
  return days;
}

std::optional<Instant> parse_as_utc(std::string_view day, std::string_view time) {
  return parse_exact_instant(fmt::format("{}T{}:00Z", day, time));
}

std::chrono::minutes read_time_of_day(const Value& value, Edge edge) {
  const auto text = value.text();
  if (!text) return {};
  if (edge == Edge::end && text == "24:00") return 24h;
  if (const auto time = parse_as_utc("1970-01-01", *text)) {
    return std::chrono::floor<std::chrono::minutes>(time->time_since_epoch());
  }
  value.error(fmt::format("`{}` takes a time of day such as \"06:00\" or \"22:30\", not `{}`", value.key(), *text));
  return {};
}

Window read_window(const Value& value) {
  const Fields fields = value.fields(words("days", "from", "to", "zone"));
  return {.days = read_days(fields["days"]),
          .from = read_time_of_day(fields.required("from"), Edge::start),
          .to = read_time_of_day(fields.required("to"), Edge::end),
          .zone = read_zone(fields["zone"])};
}

std::optional<Instant> read_local_time(const Value& value, const std::string& zone, Edge edge) {
  const auto text = value.text();
  if (!text) return std::nullopt;
  const auto parts = split(*text, ' ');
  const bool whole_day = parts.size() == 1;
  const auto written = parse_as_utc(parts.front(), whole_day ? "00:00" : parts.back());
  if (!written || parts.size() > 2) {
    value.error(fmt::format("`{}` takes a date such as 2026-12-20, or a time such as \"2026-12-20 18:00\", not `{}`",
                            value.key(), *text));
    return std::nullopt;
  }
  const auto local = std::chrono::floor<std::chrono::seconds>(*written) + (whole_day && edge == Edge::end ? 24h : 0h);
  const cctz::civil_second civil = cctz::convert(local, cctz::utc_time_zone());
  // Some zones skip midnight, and their day begins all the same.
  if (whole_day) return cctz::convert(civil, *find_zone(zone));
  const auto found = find_zone(zone)->lookup(civil);
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) {
    value.error(fmt::format("the clocks of {} skip {}; write a time before or after the change", zone, *text));
    return std::nullopt;
  }
  // Of a time that comes twice, the one that makes the freeze longer.
  return edge == Edge::start ? found.pre : found.post;
}

Freeze read_freeze(const Value& value) {
  const Fields fields = value.fields(words("name", "from", "to", "zone"));
  const std::string zone = read_zone(fields["zone"]);
  const auto from = read_local_time(fields.required("from"), zone, Edge::start);
  const auto to = read_local_time(fields.required("to"), zone, Edge::end);
  if (from && to && *to <= *from) fields["to"].error("a freeze must end after it begins");
  return {fields.required("name").text().value_or(""), from.value_or(Instant{}), to.value_or(Instant{})};
}

}  // namespace

Calendar read_calendar(const Value& windows, const Value& freezes) {
  Calendar calendar;
  if (windows.is_empty(Node::Kind::list)) windows.error("`windows` needs at least one; remove it to allow any time");
  for (const Value& item : windows.list()) calendar.windows.push_back(read_window(item));
  for (const Value& item : freezes.list()) calendar.freezes.push_back(read_freeze(item));
  return calendar;
}

}  // namespace podwave::loader
