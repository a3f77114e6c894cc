#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <vector>

#include "plans/base/time.hpp"

namespace podwave::io {
class Runtime;
}

namespace podwave::emulator {

/// All that the devices will do by themselves, in order. An event sees its own time however late the runtime gets to
/// it, so a sped-up site on a busy machine keeps the same durations as a virtual one.
class Agenda {
 public:
  explicit Agenda(io::Runtime& runtime);

  [[nodiscard]] Instant now() const { return now_; }
  void at(Instant when, std::function<void()> event);
  void after(Duration delay, std::function<void()> event) { at(now_ + delay, std::move(event)); }
  /// For an event that nobody waits for. It happens in its turn, but only once time has passed for another reason.
  void quietly_at(Instant when, std::function<void()> event);

  /// Runs what is due, and has the runtime call again for the next event. Whoever comes from outside calls this
  /// before looking at a device, and again after changing one.
  void catch_up();

 private:
  struct Entry {
    Instant when;
    std::uint64_t order;
    std::function<void()> event;
  };

  void add(std::vector<Entry>& heap, Instant when, std::function<void()> event);
  /// Returns false if none is due by then.
  bool run_next(Instant present);

  io::Runtime& runtime_;
  Instant now_;
  /// Most events are for the moment in which they are made. They come in order, so they need no heap.
  std::deque<Entry> at_once_;
  std::vector<Entry> heap_;
  std::vector<Entry> quiet_heap_;
  std::uint64_t entries_made_ = 0;
  std::set<Instant> alarms_;
  bool is_catching_up_ = false;
};

}  // namespace podwave::emulator
