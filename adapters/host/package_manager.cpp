#include "adapters/host/package_manager.hpp"

#include <fmt/core.h>

#include "adapters/host/quoting.hpp"

namespace podwave::adapters::host {

std::string quoted_names(std::span<const Package> packages) {
  std::vector<std::string> words;
  words.reserve(packages.size());
  for (const Package& package : packages) words.push_back(package.name);
  return command_line(words);
}

std::string quoted_versions(std::span<const Package> packages, char joint) {
  std::vector<std::string> words;
  words.reserve(packages.size());
  for (const Package& package : packages) words.push_back(fmt::format("{}{}{}", package.name, joint, package.version));
  return command_line(words);
}

}  // namespace podwave::adapters::host
