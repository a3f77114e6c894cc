#pragma once

#include <string_view>

#include "plans/profile.hpp"

// The steps that every visit has around its profile's own.
namespace podwave::visit_steps {

const StepSpec& survey(Role role);
const StepSpec& drain();
const StepSpec& empty();
/// Joins a rollback's firmware to the rest of it.
const StepSpec& restored();
/// Once this is done the pod will return as it is, whatever happens to the rollout.
const StepSpec& validated();
const StepSpec& pod_return();
/// For a tray that the pod went on without.
const StepSpec& late_return(Role role);

/// One of the profile's steps or of these, or null.
const StepSpec* find(const Profile& profile, std::string_view name);

}  // namespace podwave::visit_steps
