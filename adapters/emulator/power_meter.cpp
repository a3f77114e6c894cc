#include "adapters/emulator/power_meter.hpp"

namespace podwave::emulator {

std::int64_t PowerMeter::add(Instant now, std::int64_t watts) {
  if (now != changed_at_) {
    changed_at_ = now;
    while (!lows_.empty() && lows_.back().watts >= watts_) lows_.pop_back();
    while (!highs_.empty() && highs_.back().watts <= watts_) highs_.pop_back();
    for (std::deque<Level>* levels : {&lows_, &highs_}) {
      levels->push_back({now, watts_});
      while (levels->front().until <= now - std::chrono::minutes(1)) levels->pop_front();
    }
  }
  watts_ += watts;
  return watts > 0 ? watts_ - lows_.front().watts : highs_.front().watts - watts_;
}

}  // namespace podwave::emulator
