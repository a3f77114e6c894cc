#include "cli/app/times.hpp"

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/zones.hpp"

namespace podwave::cli {
namespace {

using namespace std::chrono_literals;

/// As if it were UTC, unless it has an offset.
std::optional<Instant> parse_as(const std::string& text, std::initializer_list<const char*> forms) {
  for (const char* form : forms) {
    if (Instant at; cctz::parse(form, text, cctz::utc_time_zone(), &at)) return at;
  }
  return std::nullopt;
}

cctz::time_zone::civil_lookup on_the_wall(const cctz::time_zone& zone, Instant as_if_utc) {
  return zone.lookup(cctz::convert(as_if_utc, cctz::utc_time_zone()));
}

Instant start_of_day(const cctz::time_zone& zone, Instant as_if_utc) {
  return cctz::convert(cctz::convert(as_if_utc, cctz::utc_time_zone()), zone);
}

}  // namespace

Times::Times(const std::string& zone, Instant now) : now_(now) {
  if (zone.empty() || zone == "UTC") return;
  zone_ = find_zone(zone);
  if (zone_ == nullptr)
    throw InputError{fmt::format("--tz: there is no time zone `{}`; name one such as Europe/Berlin", printable(zone))};
}

std::pair<Instant, Instant> Times::read(std::string_view flag, const std::string& text) const {
  const auto refuse = [&](std::string_view cause) {
    return InputError{fmt::format("{}: `{}` {}", flag, printable(text, 100), cause)};
  };
  if (const auto ago = text == "now" ? Duration{} : parse_duration(text)) return {now_ - *ago, now_ - *ago};
  const cctz::time_zone zone = zone_ != nullptr ? *zone_ : cctz::utc_time_zone();
  std::string iso{trim(text)};
  if (const auto space = iso.find(' '); space != std::string::npos) iso[space] = 'T';
  // The library would also take "infinite-future", and years before our era.
  const bool has_year = iso.size() > 4 && iso.find_first_not_of("0123456789") == 4;
  const Duration rest_of_second = iso.find('.') == std::string::npos ? 999ms : 0ms;
  if (const auto day = has_year ? parse_as(iso, {"%E4Y-%m-%d"}) : std::nullopt)
    return {start_of_day(zone, *day), start_of_day(zone, *day + 24h) - 1ms};
  if (const auto at = has_year ? parse_as(iso, {"%E4Y-%m-%dT%H:%M:%E*S%Ez", "%E4Y-%m-%dT%H:%M%Ez"}) : std::nullopt)
    return {*at, *at + rest_of_second};
  const auto local = has_year ? parse_as(iso, {"%E4Y-%m-%dT%H:%M:%E*S", "%E4Y-%m-%dT%H:%M"}) : std::nullopt;
  if (!local) throw refuse("is no time; write it like 7d, 2026-03-01, 2026-03-01T12:00 or 2026-03-01T12:00:00+01:00");
  const auto found = on_the_wall(zone, *local);
  if (found.kind != cctz::time_zone::civil_lookup::UNIQUE) {
    throw refuse(fmt::format("{} in {}, as the clocks change then; add an offset, such as +01:00",
                             found.kind == cctz::time_zone::civil_lookup::SKIPPED ? "never comes" : "comes twice",
                             zone.name()));
  }
  const Instant at = found.pre + local->time_since_epoch() % 1s;
  return {at, at + rest_of_second};
}

Instant Times::start_of(std::string_view flag, const std::string& text) const {
  return read(flag, text).first;
}

Instant Times::end_of(std::string_view flag, const std::string& text) const {
  return read(flag, text).second;
}

std::string Times::to_the_second(Instant instant) const {
  return zone_ == nullptr ? format_instant(instant) : cctz::format("%Y-%m-%dT%H:%M:%S%Ez", instant, *zone_);
}

std::string Times::to_the_millisecond(Instant instant) const {
  return zone_ == nullptr ? cctz::format("%Y-%m-%dT%H:%M:%E3SZ", instant, cctz::utc_time_zone())
                          : cctz::format("%Y-%m-%dT%H:%M:%E3S%Ez", instant, *zone_);
}

}  // namespace podwave::cli
