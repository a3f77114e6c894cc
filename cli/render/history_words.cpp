#include "cli/render/history_words.hpp"

#include <fmt/core.h>

namespace podwave::cli {

std::string describe_cause(db::History& history, db::Catalogue& catalogue, const db::Sighting& sighting) {
  const db::Origin origin = sighting.cause.origin;
  if (origin == db::Origin::outside) return "a change outside podwave";
  if (origin == db::Origin::swap) return "a swap";
  if (!sighting.cause.rollout) return "its first reading";
  const std::string_view person = catalogue.person_behind(sighting);
  return fmt::format("{} {}{}", origin == db::Origin::rollback ? "rollback of" : "rollout",
                     history.name_of(sighting.cause.rollout), person.empty() ? "" : fmt::format(" ({})", person));
}

Tone tone_of(db::Origin origin) {
  return origin == db::Origin::outside || origin == db::Origin::swap ? Tone::warning : Tone::plain;
}

std::string describe_extent(const std::string& least, const std::string& most) {
  return least == most ? least : fmt::format("{} to {}", least, most);
}

}  // namespace podwave::cli
