#pragma once

#include <map>
#include <optional>
#include <set>

#include "plans/domains.hpp"

namespace podwave {

/// A pod's turn in a rollout.
struct Turn {
  std::size_t wave = 0;
  std::size_t position = 0;

  auto operator<=>(const Turn&) const = default;
};

/// A rollout's staged pods. One that a full domain holds back is parked there, and not looked at until that has room.
class DrainQueue {
 public:
  void add(Turn turn) { open_.insert(turn); }
  void remove(Turn turn);

  /// The first that is not parked, or the first after another.
  [[nodiscard]] std::optional<Turn> next(std::optional<Turn> after = std::nullopt) const;
  void park(Turn turn, const Domain& full);
  void unpark(const Domain& eased);
  /// For when the domains are gone.
  void unpark_all();

 private:
  std::set<Turn> open_;
  std::map<const Domain*, std::set<Turn>> parked_;
  std::map<Turn, const Domain*> places_;
};

}  // namespace podwave
