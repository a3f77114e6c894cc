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

std::string known_domain(std::string_view text) {
  constexpr std::size_t uuid_size = 36;
  const std::string uuid = lower_case(trim(text));
  const auto has_only = [&](const char* letters) { return uuid.find_first_not_of(letters) == std::string::npos; };
  const bool is_uuid = uuid.size() == uuid_size && has_only("0123456789abcdef-");
  return is_uuid && !has_only("0-") && !has_only("9-") ? uuid : "";
}

bool note_inactive(Observation& found, const std::string& id, const std::string& version) {
  const auto running = found.inventory.find(id);
  if (running != found.inventory.end() && running->second && same_version(*running->second, version)) return false;
  found.inactive[id] = version;
  return true;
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
