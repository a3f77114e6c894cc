#include "cli/render/history_words.hpp"

#include <fmt/core.h>

namespace podwave::cli {

std::string describe_cause(db::History& history, db::Catalogue& catalogue, const db::Cause& cause,
                           const db::Sighting& sighting) {
  using enum db::Origin;
  if (cause.origin == outside) return "a change outside podwave";
  if (cause.origin == swap) return "a swap";
  if (!cause.rollout) return "its first reading";
  const std::string_view name = history.name_of(cause.rollout);
  if (cause.origin == alongside) return fmt::format("another component's image in rollout {}, or a hand", name);
  const std::string_view person = catalogue.person_behind(cause, sighting);
  return fmt::format("{} {}{}{}", cause.origin == rollback ? "rollback of" : "rollout", name,
                     person.empty() ? "" : fmt::format(" ({})", person),
                     cause.origin == unread ? ", never read back" : "");
}

Tone tone_of(db::Origin origin) {
  return origin == db::Origin::outside || origin == db::Origin::swap || origin == db::Origin::unread ? Tone::warning
                                                                                                     : Tone::plain;
}

db::Cell if_read(const db::Run& run, db::Cell value) {
  return run.was_read() ? value : db::Cell{};
}

std::string describe_extent(const std::string& least, const std::string& most) {
  return least == most ? least : fmt::format("{} to {}", least, most);
}

}  // namespace podwave::cli
