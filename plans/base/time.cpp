#include "plans/base/time.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

#include <fmt/core.h>

#include "plans/base/host_clock.hpp"

namespace podwave {
namespace {

using namespace std::chrono_literals;

std::optional<Duration> unit_length(char unit) {
  switch (unit) {
    case 's':
      return 1s;
    case 'm':
      return 1min;
    case 'h':
      return 1h;
    case 'd':
      return 24h;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr Duration longest = 24h * 3650;
  if (text.empty()) return std::nullopt;
  Duration total{};
  while (!text.empty()) {
    double amount = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
    if (error != std::errc{} || end == text.end()) return std::nullopt;
    const auto unit = unit_length(*end);
    if (!unit || !std::isfinite(amount) || amount < 0) return std::nullopt;
    if (amount * to_seconds(*unit) > to_seconds(longest - total)) return std::nullopt;
    total += scaled(*unit, amount);
    text = {end + 1, text.end()};
    if (text.starts_with(' ')) text.remove_prefix(1);
  }
  return total;
}

std::string format_duration(Duration duration) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(std::max(duration, Duration{})).count();
  const auto pair = [](long large, char large_unit, long small, char small_unit) {
    return small == 0 ? fmt::format("{}{}", large, large_unit)
                      : fmt::format("{}{} {}{}", large, large_unit, small, small_unit);
  };
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return pair(seconds / 60, 'm', seconds % 60, 's');
  const auto minutes = (seconds + 30) / 60;
  if (minutes < 48L * 60) return pair(minutes / 60, 'h', minutes % 60, 'm');
  const auto hours = (minutes + 30) / 60;
  return pair(hours / 24, 'd', hours % 24, 'h');
}

std::optional<Instant> parse_instant(std::string_view text) {
  const std::string terminated{text};
  std::tm fields{};
  const char* end = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%SZ", &fields);
  if (end == nullptr || *end != '\0') return std::nullopt;
  return Instant{std::chrono::seconds{timegm(&fields)}};
}

std::string format_instant(Instant instant) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday,
                     fields.tm_hour, fields.tm_min, fields.tm_sec);
}

std::optional<Instant> parse_exact_instant(std::string_view text) {
  const auto instant = parse_instant(text);
  return instant && format_instant(*instant) == text ? instant : std::nullopt;
}

double to_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

Duration scaled(Duration duration, double factor) {
  return Duration{std::llround(static_cast<double>(duration.count()) * factor)};
}

Instant ClockRate::now() const {
  const auto elapsed = std::chrono::floor<std::chrono::microseconds>(steady_now() - epoch);
  return epoch + std::chrono::floor<Duration>(elapsed * speed);
}

}  // namespace podwave
