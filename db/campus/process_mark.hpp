#pragma once

#include <cstdint>
#include <string>

namespace podwave::db {

/// Tells a process from every other that has run anywhere.
struct ProcessMark {
  std::string host;
  std::int64_t pid = 0;
  /// The machine's id, the boot's id, the namespace of the pid, and when the process started.
  std::string mark;

  static ProcessMark own();
  /// Whether this process can see that the other one is gone. That is so only on the same host.
  [[nodiscard]] bool has_outlived(const ProcessMark& other, bool has_its_lease_lapsed) const;
};

}  // namespace podwave::db
