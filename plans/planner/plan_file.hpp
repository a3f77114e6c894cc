#pragma once

#include <string>
#include <string_view>

#include "plans/plan.hpp"

namespace podwave {

/// The id that a plan with this content has.
std::string digest_of(const Plan& plan);

std::string write_plan(const Plan& plan);
/// Whether `write_plan` may have written this, in any format.
bool looks_like_plan(std::string_view text);
/// Throws InputError, naming `origin`, if the text is no plan, was altered, or is unsound.
Plan read_plan(std::string_view text, const std::string& origin);

/// What is needed to show a rollout, and is read in a hundredth of the time: no devices, changes, targets or profiles.
/// Nothing can be carried out from it.
std::string write_outline(const Plan& plan);
Plan read_outline(std::string_view text);

}  // namespace podwave
