#include "plans/calendar.hpp"

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr std::bitset<7> every_day{0b1111111};
constexpr std::bitset<7> saturday{0b0100000};
constexpr std::bitset<7> sunday{0b1000000};
constexpr auto new_york = "America/New_York";

Instant utc(const std::string& minute) {
  return parse_instant(minute + ":00Z").value();
}

std::string start(const Calendar& calendar, const std::string& from, Duration length,
                  Freezes freezing = Freezes::kept) {
  const auto found = calendar.earliest_start(utc(from), length, freezing);
  return found ? format_instant(*found).substr(0, 16) : "never";
}

TEST_CASE("work starts in a window only if it ends in it") {
  const Calendar nights{{{every_day, 22h, 6h, new_york}}};
  CHECK(start({}, "2026-01-14T12:00", 1000h) == "2026-01-14T12:00");
  CHECK(start(nights, "2026-01-14T12:00", 1h) == "2026-01-15T03:00");
  CHECK(start(nights, "2026-07-14T12:00", 1h) == "2026-07-15T02:00");
  CHECK(start(nights, "2026-01-15T10:00", 1h) == "2026-01-15T10:00");
  CHECK(start(nights, "2026-01-15T10:01", 1h) == "2026-01-16T03:00");
  CHECK(start(nights, "2026-01-15T11:00", 0h) == "2026-01-16T03:00");
  CHECK(start(nights, "2026-01-14T12:00", 10h) == "never");
}

TEST_CASE("a night is an hour shorter when clocks go forward, and longer when they go back") {
  const Calendar weekly{{{saturday, 22h, 6h, new_york}}};
  CHECK(start(weekly, "2026-03-07T12:00", 7h) == "2026-03-08T03:00");
  CHECK(start(weekly, "2026-03-07T12:00", 8h) == "2026-03-15T02:00");
  CHECK(start(weekly, "2025-11-03T12:00", 9h) == "2026-11-01T02:00");
}

TEST_CASE("a window opens when the clocks pass its start, and not at all if they skip it whole") {
  CHECK(start({{{sunday, 2h + 30min, 5h, new_york}}}, "2026-03-07T12:00", 1h) == "2026-03-08T07:00");
  CHECK(start({{{sunday, 2h, 3h, new_york}}}, "2026-03-01T12:00", 1min) == "2026-03-15T06:00");
}

TEST_CASE("windows that touch are one, across zones and clock changes") {
  const Calendar relay{{{every_day, 0h, 8h, "UTC"}, {every_day, 17h, 21h, "Asia/Tokyo"}}};
  CHECK(start(relay, "2026-01-14T00:01", 12h) == "2026-01-15T00:00");
  CHECK(start(relay, "2026-01-14T00:01", 12h + 1min) == "never");
  CHECK(start({{{every_day, 1h + 30min, 1h + 30min, new_york}}}, "2026-01-14T12:00", 24h * 400) == "2026-01-14T12:00");
}

TEST_CASE("work keeps clear of freezes, however long, unless it may cross them") {
  const Calendar calendar{{{every_day, 8h, 18h, "UTC"}},
                          {{"second", utc("2026-01-20T00:00"), utc("2029-01-01T17:30")},
                           {"first", utc("2026-01-14T12:00"), utc("2026-01-21T00:00")}}};
  CHECK(start(calendar, "2026-01-14T11:00", 1h) == "2026-01-14T11:00");
  CHECK(start(calendar, "2026-01-14T11:01", 1h) == "2029-01-02T08:00");
  CHECK(start(calendar, "2026-01-14T20:00", 1h, Freezes::crossed) == "2026-01-15T08:00");
  CHECK(calendar.freeze_during(utc("2026-01-14T12:00"), 0h)->name == "first");
  CHECK(calendar.freeze_during(utc("2029-01-01T17:30"), 1h) == nullptr);
}

TEST_CASE("the earliest start is the one that trying every hour finds") {
  rc::prop("for any windows and freeze", [] {
    constexpr int week = 7 * 24;
    const Instant monday = utc("2026-01-05T00:00");
    const auto hour_of = [&](int hours) { return monday + std::chrono::hours{hours}; };
    const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    const int frozen = below(week);
    const int thawed = frozen + 1 + below(week);
    Calendar calendar{.freezes = {{"freeze", hour_of(frozen), hour_of(thawed)}}};
    std::bitset<week> open;
    for (int count = below(4); count >= 0; --count) {
      const std::bitset<7> days(static_cast<unsigned>(1 + below(127)));
      const int from = below(24);
      const int hours = 1 + below(24);
      calendar.windows.push_back({days, 1h * from, 1h * ((from + hours) % 24), "UTC"});
      for (int hour = 0; hour < 7 * hours; ++hour) {
        const int day = hour / hours;
        if (days[static_cast<std::size_t>(day)])
          open.set(static_cast<std::size_t>((day * 24 + from + hour % hours) % week));
      }
    }
    const int from = below(week);
    const int length = 1 + below(40);
    std::optional<Instant> expected;
    for (int hour = from, run = 0; hour < 4 * week && !expected; ++hour) {
      run = open[static_cast<std::size_t>(hour % week)] && (hour < frozen || hour >= thawed) ? run + 1 : 0;
      if (run == length) expected = hour_of(hour + 1 - length);
    }
    RC_ASSERT((calendar.earliest_start(hour_of(from), 1h * length, Freezes::kept) == expected));
  });
}

}  // namespace
}  // namespace podwave::test
