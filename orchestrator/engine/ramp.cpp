#include "orchestrator/engine/ramp.hpp"

#include <algorithm>

namespace podwave {
namespace {

using namespace std::chrono_literals;

constexpr Duration window = 60s;
constexpr Duration tick = 2s;
/// From the intent's commit until the GPUs draw.
constexpr Duration start_up = 10s;
constexpr Duration uncertainty = Ramp::lateness + start_up;

Duration::rep tick_of(Instant when) {
  return when.time_since_epoch() / tick;
}

double depth_of(const StressRule& rule) {
  return rule.pulse > Duration{} ? rule.depth.fraction() : 0;
}

}  // namespace

template <class Use>
void Ramp::for_each_window(const Load& load, Use use) {
  const Instant pulses = load.start + load.rule.sustained;
  const Instant end = load.start + load.rule.length();
  const auto last = tick_of(end + uncertainty);
  for (auto begins = tick_of(load.start - window); begins <= last; ++begins) {
    const double pulsing = begins >= tick_of(pulses - window) ? load.watts * depth_of(load.rule) : 0;
    use(begins, Swing{begins <= tick_of(load.start + uncertainty) ? load.watts : pulsing,
                      begins >= tick_of(end - window) ? load.watts : pulsing});
  }
}

bool Ramp::has_room(const Load& load, Power limit) const {
  bool fits = true;
  for_each_window(load, [&](Duration::rep begins, Swing own) {
    const auto index = static_cast<std::size_t>(begins - first_);
    const Swing booked = begins >= first_ && index < windows_.size() ? windows_[index] : Swing{};
    fits &= std::max(booked.rise + own.rise, booked.drop + own.drop) <= limit.watts;
  });
  return fits;
}

void Ramp::book(const Load& load) {
  for_each_window(load, [&](Duration::rep begins, Swing own) {
    if (windows_.empty()) first_ = begins;
    for (; begins < first_; --first_) windows_.emplace_front();
    const auto index = static_cast<std::size_t>(begins - first_);
    if (index >= windows_.size()) windows_.resize(index + 1);
    windows_[index].rise += own.rise;
    windows_[index].drop += own.drop;
  });
}

void Ramp::forget_before(Instant now) {
  for (; !windows_.empty() && first_ < tick_of(now - window); ++first_) windows_.pop_front();
}

Duration Ramp::spacing(double watts, const StressRule& rule, Power limit) {
  const Duration whole = window + uncertainty + tick;
  return scaled(whole + scaled(rule.pulse + whole, depth_of(rule)), watts / limit.watts);
}

}  // namespace podwave
