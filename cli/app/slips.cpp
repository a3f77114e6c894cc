#include "cli/app/slips.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {

std::string hint_at_hardware(const Fleet& fleet, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(fleet.pods().size() + fleet.devices().size());
  for (const Pod& pod : fleet.pods()) names.emplace_back(pod.name);
  for (const Device& device : fleet.devices()) names.emplace_back(device.name);
  const auto meant = nearest(name, names);
  return meant ? fmt::format("; did you mean `{}`?", *meant) : "";
}

std::string hint_at_release(const std::string& file) {
  const std::filesystem::path typed = file;
  std::vector<std::string> known;
  for (const std::filesystem::path& release : site_release_files()) {
    if (release.filename() == typed.filename() || release.stem() == typed.filename())
      return fmt::format("; did you mean `{}`?", release.string());
    known.push_back(release.string());
  }
  return known.empty() ? "" : "; " + suggest(file, std::vector<std::string_view>(known.begin(), known.end()));
}

}  // namespace podwave::cli
