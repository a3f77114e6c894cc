#include "plans/loader/release_names.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/spelling.hpp"

namespace podwave::loader {

std::vector<std::pair<const Profile*, Value>> read_platforms(const Value& map, const Profiles& profiles) {
  std::vector<std::pair<const Profile*, Value>> platforms;
  for (const Value& entry : map.some_entries()) {
    const Profile* profile = find_profile(profiles, entry.key());
    if (profile == nullptr) {
      entry.key_error(fmt::format("unknown platform `{}`; {}", entry.key(), suggest(entry.key(), keys_of(profiles))));
    } else if (std::ranges::any_of(platforms, [&](const auto& earlier) { return earlier.first == profile; })) {
      entry.key_error(fmt::format("{} is listed twice, under two of its names; keep one", profile->name));
    } else {
      platforms.emplace_back(profile, entry);
    }
  }
  return platforms;
}

const Component* find_component(std::string_view name, const Profile& profile, Wanted wanted, Source& source,
                                Position at) {
  std::vector<std::string_view> allowed;
  for (const Component& component : profile.components) {
    if (wanted == Wanted::installed && !profile.installs(component)) continue;
    if (component.name == name) return &component;
    allowed.emplace_back(component.name);
  }
  if (profile.component(name) != nullptr) {
    source.error(at, fmt::format("no step of {} installs `{}`; remove it here, or add such a step to the profile",
                                 profile.name, name));
  } else {
    source.error(at, fmt::format("{} has no component `{}`; {}", profile.name, name, suggest(name, allowed)));
  }
  return nullptr;
}

std::string place_of(const Source& source, Position at) {
  return fmt::format("{}:{}", source.file().string(), at.line);
}

}  // namespace podwave::loader
