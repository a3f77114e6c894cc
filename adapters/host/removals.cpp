#include "adapters/host/removals.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::adapters::host {

std::string unless_covered(const Order& order, std::string_view command) {
  // An Order has refused every letter that means something to the shell, but for the `*` of a pattern.
  std::vector<std::string> names = order.settings.family;
  names.insert(names.end(), order.settings.matched.begin(), order.settings.matched.end());
  names.reserve(names.size() + order.packages.size());
  for (const Package& package : order.packages) names.push_back(package.name);
  // apt puts a foreign architecture after the name.
  return fmt::format("case $name: in {}:*) ;; *) {};; esac", join(names, ":*|"), command);
}

}  // namespace podwave::adapters::host
