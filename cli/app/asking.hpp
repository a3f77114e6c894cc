#pragma once

#include "cli/app/site.hpp"

namespace podwave::cli {

/// Submits a request and waits for the controller's answer. With no controller it answers by itself, and acts on
/// nothing.
Answer ask(Site& site, std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker);

/// For the history of what a command does by itself, with no controller to ask. `history --action` must know `action`.
db::JournalEntry granted_request(Instant at, std::string action, std::string_view text, Asker asker);

}  // namespace podwave::cli
