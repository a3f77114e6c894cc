#include "plans/base/time.hpp"

#include <catch2/catch.hpp>

namespace podwave {
namespace {

using namespace std::chrono_literals;

TEST_CASE("durations are read with their units") {
  CHECK(parse_duration("90s") == 90s);
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_duration("53m 10s") == 53min + 10s);
  CHECK(parse_duration("0.5s") == 500ms);
  CHECK(parse_duration("2d") == 48h);
}

TEST_CASE("text that is no duration gives none") {
  const std::string text = GENERATE("", "30", "m", "1h30", "-5m", "5ms", "5 m", "1e3s", "infs", "nans", "99999999999d");
  CAPTURE(text);
  CHECK_FALSE(parse_duration(text).has_value());
}

TEST_CASE("a duration is written in its two largest units") {
  CHECK(format_duration(45s) == "45s");
  CHECK(format_duration(59'600ms) == "1m");
  CHECK(format_duration(53min + 10s) == "53m 10s");
  CHECK(format_duration(8h + 11min + 40s) == "8h 12m");
  CHECK(format_duration(50h) == "2d 2h");
  CHECK(format_duration(-5s) == "0s");
}

TEST_CASE("instants are read and written in UTC") {
  CHECK(parse_instant("2001-09-09T01:46:40Z") == Instant{1'000'000'000s});
  CHECK(format_instant(Instant{1'000'000'000'999ms}) == "2001-09-09T01:46:40Z");
  CHECK_FALSE(parse_instant("2026-03-01 12:00:00").has_value());
  CHECK_FALSE(parse_instant("2026-03-01T12:00:00Z and more").has_value());
}

TEST_CASE("an exact instant has all of its digits, and a day that exists") {
  CHECK(parse_exact_instant("2001-09-09T01:46:40Z") == Instant{1'000'000'000s});
  CHECK_FALSE(parse_exact_instant("2026-02-30T12:00:00Z").has_value());
  CHECK_FALSE(parse_exact_instant("2026-3-01T12:00:00Z").has_value());
}

TEST_CASE("site time runs from its epoch at its speed") {
  const auto wall = [] { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); };
  const Instant before = wall();
  const ClockRate rate{.speed = 200, .epoch = before - 1h};
  const Instant site = rate.now();
  const Instant after = wall() + 1ms;
  CHECK(site >= rate.epoch + 200h);
  CHECK(site <= rate.epoch + 200 * (after - rate.epoch));
}

}  // namespace
}  // namespace podwave
