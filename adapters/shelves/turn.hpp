#pragma once

#include <memory>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::shelves {

/// One shelf's share of its rack's redundancy. While it is held, the others count that shelf as down and leave it
/// alone: they could not tell that it is about to be flashed, and a restarting one would reject their logins.
class Turn {
 public:
  explicit Turn(Attempt& attempt) : attempt_(attempt) {}

  [[nodiscard]] bool is_held() const { return flag_ != nullptr; }
  /// Takes it once the step's `at_once` leaves room beside the members that are down for any reason.
  io::Task<> await();
  /// For a flash that may already be under way.
  void take();

 private:
  Attempt& attempt_;
  std::shared_ptr<const void> flag_;
};

}  // namespace podwave::adapters::shelves
