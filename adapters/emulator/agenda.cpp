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

void Agenda::add(std::vector<Entry>& heap, Instant when, std::function<void()> event) {
  heap.push_back({std::max(when, now_), entries_made_++, std::move(event)});
  std::ranges::push_heap(heap, is_later);
}

void Agenda::at(Instant when, std::function<void()> event) {
  if (when > now_) return add(heap_, when, std::move(event));
  at_once_.push_back({now_, entries_made_++, std::move(event)});
}

void Agenda::quietly_at(Instant when, std::function<void()> event) {
  add(quiet_heap_, when, std::move(event));
}

bool Agenda::run_next(Instant present) {
  const bool is_quiet = !quiet_heap_.empty() && (heap_.empty() || is_later(heap_.front(), quiet_heap_.front()));
  std::vector<Entry>& heap = is_quiet ? quiet_heap_ : heap_;
  Entry due{};
  if (!at_once_.empty() && (heap.empty() || is_later(heap.front(), at_once_.front()))) {
    due = std::move(at_once_.front());
    at_once_.pop_front();
  } else {
    if (heap.empty() || heap.front().when > present) return false;
    std::ranges::pop_heap(heap, is_later);
    due = std::move(heap.back());
    heap.pop_back();
  }
  now_ = due.when;
  due.event();
  return true;
}

void Agenda::catch_up() {
  if (is_catching_up_) return;
  is_catching_up_ = true;
  const Instant present = std::max(now_, runtime_.now());
  while (run_next(present)) {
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
