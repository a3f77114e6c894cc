#include "adapters/emulator/agenda.hpp"

#include <algorithm>
#include <tuple>

#include "adapters/io/runtime.hpp"

namespace podwave::emulator {
namespace {

constexpr auto is_later = [](const auto& left, const auto& right) {
  return std::tie(left.when, left.order) > std::tie(right.when, right.order);
};

io::Task<> ring(io::Runtime& runtime, Agenda& agenda, std::set<Instant>& alarms, Instant when) {
  co_await runtime.sleep_until(when);
  alarms.erase(when);
  agenda.catch_up();
}

}  // namespace

Agenda::Agenda(io::Runtime& runtime) : runtime_(runtime), now_(runtime.now()) {}

void Agenda::at(Instant when, std::function<void()> event) {
  heap_.push_back({std::max(when, now_), entries_made_++, std::move(event)});
  std::ranges::push_heap(heap_, is_later);
}

void Agenda::catch_up() {
  if (is_catching_up_) return;
  is_catching_up_ = true;
  const Instant present = std::max(now_, runtime_.now());
  while (!heap_.empty() && heap_.front().when <= present) {
    std::ranges::pop_heap(heap_, is_later);
    const Entry due = std::move(heap_.back());
    heap_.pop_back();
    now_ = due.when;
    due.event();
  }
  now_ = present;
  is_catching_up_ = false;

  if (heap_.empty()) return;
  const Instant next = heap_.front().when;
  if (!alarms_.empty() && *alarms_.begin() <= next) return;
  alarms_.insert(next);
  runtime_.spawn(ring(runtime_, *this, alarms_, next));
}

}  // namespace podwave::emulator
