#include "adapters/access/versions.hpp"

#include <algorithm>

#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {

std::optional<std::string> known_version(std::string_view text) {
  constexpr auto placeholders = words("", "-", "-*", "na", "n/a", "none", "null", "unknown", "undefined", "not present",
                                      "not available", "version not available");
  text = trim(text);
  if (std::ranges::any_of(placeholders, [&](std::string_view word) { return equal_ignoring_case(word, text); })) {
    return std::nullopt;
  }
  return printable(text, 200);
}

bool belong_to(const Inventory& images, const Target& target) {
  Target concerned{.expect = target.expect};
  std::erase_if(concerned.expect, [&](const Expectation& expectation) {
    return std::ranges::none_of(images,
                                [&](const auto& image) { return matches_pattern(expectation.pattern, image.first); });
  });
  return !concerned.expect.empty() && concerned.is_met_by(images);
}

}  // namespace podwave::adapters
