#include "tests/support/captured_tree.hpp"

#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::test {

std::optional<std::string> captured_body(const std::filesystem::path& folder, std::string_view target) {
  constexpr std::string_view root = "/redfish/v1";
  if (!target.starts_with(root)) return std::nullopt;
  std::vector<std::string> segments;
  for (const std::string_view segment : split(target.substr(root.size(), target.find('?') - root.size()), '/')) {
    if (!segment.empty()) segments.emplace_back(segment);
  }
  if (segments.empty()) segments.emplace_back("ServiceRoot");
  // Some captures are trees, and some are flat.
  for (const std::string_view separator : {"/", "--"}) {
    const std::filesystem::path file = folder / (join(segments, separator) + ".json");
    if (std::filesystem::exists(file)) return read_file(file);
  }
  return std::nullopt;
}

}  // namespace podwave::test
