#pragma once

#include <vector>

#include "adapters/emulator/shell/syntax.hpp"

namespace podwave::emulator::shell {

/// Collects the lists of a script, which are finished innermost first, and keeps each in the script's arena.
class Lists {
 public:
  explicit Lists(std::pmr::memory_resource& arena) : arena_(arena) {}

  template <class Item>
  class Open {
   public:
    explicit Open(Lists& lists) : arena_(lists.arena_), stack_(stack()), first_(stack_.size()) {}
    ~Open() { stack_.resize(first_); }
    Open(const Open&) = delete;
    Open& operator=(const Open&) = delete;

    void add(const Item& item) { stack_.push_back(item); }
    [[nodiscard]] std::span<const Item> items() const { return std::span(stack_).subspan(first_); }
    [[nodiscard]] std::span<const Item> keep() const { return kept(arena_, items()); }

   private:
    static std::vector<Item>& stack() {
      thread_local std::vector<Item> shared;
      return shared;
    }

    std::pmr::memory_resource& arena_;
    std::vector<Item>& stack_;
    std::size_t first_;
  };

  Command parent_of(Command::Kind kind, std::initializer_list<Command> children) {
    return {.kind = kind, .children = kept<Command>(arena_, children)};
  }

 private:
  template <class Item>
  static std::span<const Item> kept(std::pmr::memory_resource& arena, std::span<const Item> items) {
    if (items.empty()) return {};
    auto* const place = static_cast<Item*>(arena.allocate(items.size_bytes(), alignof(Item)));
    std::uninitialized_copy(items.begin(), items.end(), place);
    return {place, items.size()};
  }

  std::pmr::memory_resource& arena_;
};

}  // namespace podwave::emulator::shell
