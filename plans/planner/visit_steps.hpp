#pragma once

#include <string_view>

#include "plans/fleet.hpp"
#include "plans/profile.hpp"

// The steps that every visit has around its profile's own.
namespace podwave::visit_steps {

const StepSpec& survey(Role role);
/// Done once the visit may take its pod.
const StepSpec& admitted();
const StepSpec& drain();
const StepSpec& empty();
/// Does nothing. It marks a visit that drains only the trays that it has steps for.
const StepSpec& trays_only();
/// Drains what was quarantined by a visit that had not drained it.
const StepSpec& keep_out();
/// Joins a rollback's firmware to the rest of it.
const StepSpec& restored();
/// Joins one leg of a way to the next. It waits for every device.
const StepSpec& stepped();
/// Once this is done the pod will return as it is, whatever happens to the rollout.
const StepSpec& validated();
/// With a role, these are for a tray that the pod went on without.
const StepSpec& giving_back(std::optional<Role> role = std::nullopt);
const StepSpec& hook(Moment moment, std::optional<Role> role = std::nullopt);

/// Whether the step is part of taking a pod from the scheduler, or of giving it back.
bool takes_pod(const StepSpec& step);
bool gives_back(const StepSpec& step);

/// One of the profile's steps or of these, or null.
const StepSpec* find(const Profile& profile, std::string_view name);

}  // namespace podwave::visit_steps
