#pragma once

#include "plans/base/text.hpp"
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

/// "none, standard, storm".
template <NamedEnum E>
std::string list_of_words() {
  const auto names = enum_names(E{});
  return join(std::vector<std::string>(names.begin(), names.end()));
}

}  // namespace podwave::cli
