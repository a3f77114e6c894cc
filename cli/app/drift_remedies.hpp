#pragma once

#include "cli/app/drift_survey.hpp"
#include "cli/commands/drift.hpp"

namespace podwave::cli {

struct Remedy {
  /// "To repair 2 stragglers".
  std::string purpose;
  /// Ready for a shell, but for a RELEASE to fill in.
  std::string command;
};

/// What to run next. Those that plan for the stragglers come last.
std::vector<Remedy> find_remedies(Site& site, const drift::Report& report, const DriftOptions& options);

/// " --pod 'p[001-003]'".
std::string flag_for_pods(const Fleet& fleet, const std::vector<PodId>& pods);

}  // namespace podwave::cli
