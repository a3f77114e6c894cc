#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "plans/base/ids.hpp"

namespace podwave {

/// Some of one visit's steps, a bit for each.
class StepSet {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(StepId id) const { return word(id) < words_.size() && (words_[word(id)] & bit(id)) != 0; }

  void insert(StepId id) {
    if (contains(id)) return;
    if (word(id) >= words_.size()) words_.resize(word(id) + 1);
    words_[word(id)] |= bit(id);
    ++size_;
  }

  /// Returns whether it was there.
  bool erase(StepId id) {
    if (!contains(id)) return false;
    words_[word(id)] &= ~bit(id);
    --size_;
    return true;
  }

  std::optional<StepId> take_first() {
    if (size_ == 0) return std::nullopt;
    std::size_t first = 0;
    while (words_[first] == 0) ++first;
    const StepId id{first * word_size + static_cast<std::size_t>(std::countr_zero(words_[first]))};
    erase(id);
    return id;
  }

 private:
  static constexpr std::size_t word_size = 64;
  static std::size_t word(StepId id) { return id.index() / word_size; }
  static std::uint64_t bit(StepId id) { return std::uint64_t{1} << (id.index() % word_size); }

  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

}  // namespace podwave
