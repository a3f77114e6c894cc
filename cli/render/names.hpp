#pragma once

#include "plans/fleet.hpp"

namespace podwave::cli {

/// Of pods, or of devices.
template <class Ids>
std::vector<std::string> names_for(const Fleet& fleet, const Ids& ids) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const auto id : ids) names.push_back(fleet[id].name);
  return names;
}

}  // namespace podwave::cli
