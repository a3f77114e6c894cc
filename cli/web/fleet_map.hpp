#pragma once

#include "cli/web/html.hpp"
#include "db/history.hpp"

namespace podwave::cli::web {

enum class MapOf {
  /// Every pod of the site as it is now, leading to the pod's own page.
  fleet,
  /// The rollout's pods as it left them, leading there too.
  rollout,
  /// The same, leading to a part of the same page.
  rollout_in_file,
};

/// Pods grouped by a label, each with a colour and a sign for its state.
Html fleet_map(db::History& history, std::span<const RolloutSnapshot> rollouts, const std::string& label_key,
               MapOf scope);

}  // namespace podwave::cli::web
