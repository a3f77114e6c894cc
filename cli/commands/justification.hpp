#pragma once

#include <string>

namespace podwave::cli {

/// Kept in the history, with the person who asked.
struct Justification {
  std::string reason;
  std::string ticket;
};

}  // namespace podwave::cli
