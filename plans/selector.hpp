#pragma once

#include <string>
#include <vector>

#include "plans/base/ids.hpp"

namespace podwave {

class Fleet;

/// Values of one kind add up; different kinds, and labels of different keys, narrow each other.
struct Selector {
  /// Names, which may hold ranges.
  std::vector<std::string> pods;
  std::vector<std::string> devices;
  std::vector<std::string> platforms;
  /// "KEY=VALUE".
  std::vector<std::string> labels;

  bool operator==(const Selector&) const = default;
  [[nodiscard]] bool empty() const { return *this == Selector{}; }
};

/// In fleet order, without what is `absent`. Throws InputError if a value, or the whole, matches nothing.
std::vector<DeviceId> select_devices(const Fleet& fleet, const Selector& selector);
/// The pods of those devices.
std::vector<PodId> select_pods(const Fleet& fleet, const Selector& selector);

}  // namespace podwave
