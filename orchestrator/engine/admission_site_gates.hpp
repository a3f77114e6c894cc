#pragma once

#include "orchestrator/engine/rollout.hpp"

namespace podwave {

/// The stored standing of an enforced site gate that has failed and has not passed since, or null.
const Standing* open_failure_of(const Rollout& rollout, const SiteGate& gate);
/// While there is one, the update takes no pod.
std::optional<Hold> hold_for_site_gates(const Rollout& rollout);

}  // namespace podwave
