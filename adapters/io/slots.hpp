#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>

#include "adapters/io/runtime.hpp"

namespace podwave::io {

/// Lets a number of tasks go on at once, and the others in the order they came.
class Slots {
  struct GiveBack {
    void operator()(Slots* slots) const { slots->give_back(); }
  };

 public:
  using Held = std::unique_ptr<Slots, GiveBack>;

  explicit Slots(std::size_t count) : free_(std::max<std::size_t>(count, 1)) {}

  Task<Held> take() {
    if (free_ > 0) {
      --free_;
    } else {
      co_await queue_.emplace_back().wait();
    }
    co_return Held{this};
  }

 private:
  void give_back() {
    if (queue_.empty()) {
      ++free_;
      return;
    }
    queue_.front().notify_all();
    queue_.pop_front();
  }

  std::size_t free_;
  std::list<Signal> queue_;
};

}  // namespace podwave::io
