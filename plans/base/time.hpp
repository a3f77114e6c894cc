#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace podwave {

/// Site time: the wall clock on a real site, sped up in a lab, virtual in a rehearsal.
using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;

/// Reads "90s", "7m", "1h30m" or "2d". A number without a unit is no duration.
std::optional<Duration> parse_duration(std::string_view text);
/// The two largest units: "45s", "53m 10s", "8h 12m".
std::string format_duration(Duration duration);

/// Reads and writes "2026-03-01T12:00:00Z".
std::optional<Instant> parse_instant(std::string_view text);
std::string format_instant(Instant instant);
/// For what a person wrote: no 30 February, and no digit left out.
std::optional<Instant> parse_exact_instant(std::string_view text);

double to_seconds(Duration duration);
Duration scaled(Duration duration, double factor);

/// How a site's time relates to the wall clock. Every process of the site computes the same time from it.
struct ClockRate {
  int speed = 1;
  /// The moment at which site time and the wall clock agreed.
  Instant epoch;

  [[nodiscard]] Instant now() const;
};

}  // namespace podwave
