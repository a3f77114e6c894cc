#include "plans/calendar.hpp"

#include <algorithm>

#include "plans/base/error.hpp"
#include "plans/zones.hpp"

namespace podwave {
namespace {

/// Clock changes come round yearly, so what does not fit in this time never does.
constexpr std::chrono::days longest_cycle{380};
/// A clock change can swallow one week's opening whole.
constexpr int most_days_between_openings = 15;
constexpr Duration a_moment{1};

struct Opening {
  Instant from = Instant::max();
  Instant to = Instant::max();
};

/// The first that ends after `moment`. It begins and ends when the zone's clocks first reach or pass those times.
Opening next_opening(const Window& window, Instant moment) {
  const cctz::time_zone* zone = find_zone(window.zone);
  if (zone == nullptr) throw InputError{"unknown time zone `" + window.zone + "`"};
  const auto at = [&](cctz::civil_day day, std::chrono::minutes time) -> Instant {
    return cctz::convert(cctz::civil_minute{day} + time.count(), *zone);
  };
  const cctz::civil_day today{cctz::convert(std::chrono::floor<std::chrono::seconds>(moment), *zone)};
  for (cctz::civil_day day = today - 1; day <= today + most_days_between_openings; ++day) {
    if (!window.days[static_cast<std::size_t>(cctz::get_weekday(day))]) continue;
    const Opening opening{at(day, window.from), at(window.to > window.from ? day : day + 1, window.to)};
    if (opening.to > std::max(moment, opening.from)) return opening;
  }
  return {};
}

/// If the windows leave a gap between the two times, when the first gap ends.
std::optional<Instant> end_of_gap(const std::vector<Window>& windows, Instant from, Instant to) {
  if (windows.empty()) return std::nullopt;
  while (from < to) {
    Opening earliest;
    for (const Window& window : windows) {
      earliest = std::ranges::min(earliest, next_opening(window, from), {}, &Opening::from);
    }
    if (earliest.from > from) return earliest.from;
    from = earliest.to;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Instant> Calendar::earliest_start(Instant from, Duration length, Freezes freezing) const {
  Instant horizon = from + longest_cycle;
  for (Instant start = from; start <= horizon;) {
    if (const Freeze* freeze = freezing == Freezes::kept ? freeze_during(start, length) : nullptr) {
      start = freeze->to;
      horizon = start + longest_cycle;
    } else if (const auto reopens = end_of_gap(windows, start, start + std::max(length, a_moment))) {
      start = *reopens;
    } else {
      return start;
    }
  }
  return std::nullopt;
}

const Freeze* Calendar::freeze_during(Instant from, Duration length) const {
  const Instant to = from + std::max(length, a_moment);
  const auto found =
      std::ranges::find_if(freezes, [&](const Freeze& freeze) { return freeze.from < to && from < freeze.to; });
  return found == freezes.end() ? nullptr : &*found;
}

}  // namespace podwave
