#pragma once

#include "plans/operations.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave::db {

/// What a step is for. It is stored with the step, so that the history is understood without the profile.
enum class StepKind {
  stage,
  install,
  /// Such as a restart, a power cycle, or a wait for one.
  activate,
  check,
  /// Takes the pod from the scheduler, or gives it back.
  handover,
  join,
};
constexpr auto enum_names(StepKind /*tag*/) {
  return words("stage", "install", "activate", "check", "handover", "join");
}

inline StepKind kind_of(const StepSpec& step) {
  if (step.op.empty()) return StepKind::join;
  if (step.gate || step.op == operations::inventory) return StepKind::check;
  if (!step.each.empty()) return step.installs() ? StepKind::install : StepKind::stage;
  return visit_steps::takes_pod(step) || visit_steps::gives_back(step) ? StepKind::handover : StepKind::activate;
}

}  // namespace podwave::db
