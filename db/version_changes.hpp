#pragma once

#include <vector>

#include "plans/inventory.hpp"

namespace podwave::db {

/// A version is "unknown" where the entry is listed without one, and "none" where it is not listed.
struct VersionChange {
  std::string entry;
  std::string from;
  std::string to;
};

std::vector<VersionChange> changes_between(const Inventory& before, const Inventory& after);
/// "GPU_[0-3]", or where that would be long, "ConnectX/* (4)". They are in order.
std::string brief_entries(const std::vector<std::string>& entries);
/// "GPU_[0-3] 1.0 -> 1.1; driver 570 -> 580".
std::string describe(const std::vector<VersionChange>& changes);

}  // namespace podwave::db
