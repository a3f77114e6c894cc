#pragma once

#include <functional>

#include "cli/render/console.hpp"
#include "plans/plan.hpp"

// For a plan that has no id yet. The old targets that no change names any more leave the plan too.
namespace podwave::cli {

/// Why an update must do without the change's way back. Empty if it need not.
using FindObjection = std::function<std::optional<std::string>(ChangeId)>;

/// A spare change is no device's. A visit adopts it if another rollout has brought a device to its way back meanwhile.
/// This drops those with an objection, and says so.
void drop_spare_changes(Plan& plan, const FindObjection& objection, const Console& console);

/// The devices' changes with an objection lose their way back, and keep the objection as the cause.
void drop_ways_back(Plan& plan, const FindObjection& objection);

}  // namespace podwave::cli
