#pragma once

#include <chrono>

#include "cli/app/interrupt.hpp"
#include "cli/render/console.hpp"
#include "db/failures.hpp"

namespace podwave::cli {

/// A controller that cannot commit is ended, and a new one begins from the database as after a crash: what the old one
/// had decided may be out of date by the time there is room. This is the wait between the two.
class WriteOutage {
 public:
  WriteOutage(const GentleInterrupt& interrupt, const Console& console) : interrupt_(interrupt), console_(console) {}

  /// Longer each time while the failures go on.
  void wait_after(const db::Unwritable& failure);

 private:
  const GentleInterrupt& interrupt_;
  const Console& console_;
  std::chrono::seconds pause_{};
  std::chrono::steady_clock::time_point last_try_;
};

}  // namespace podwave::cli
