#pragma once

#include "cli/app/site.hpp"

namespace podwave::cli {

/// Submits a request and waits for the controller's answer. With no controller it answers by itself, and acts on
/// nothing.
Answer ask(Site& site, std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker);

}  // namespace podwave::cli
