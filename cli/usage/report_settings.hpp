#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/usage/command.hpp"

namespace podwave::cli {

inline void add_report_settings(Command& command, ReportSettings& settings) {
  command.text("--by", settings.label, "Group pods by this label (default: building)").named("KEY");
  command.duration("--target-p90", settings.p90, "The P90 pod time to measure against (default: 2h)");
  command.number("--target-mtbi", settings.mtbi_gpu_hours, 1, 1'000'000'000, "The MTBI to measure against")
      .named("GPU-HOURS");
}

}  // namespace podwave::cli
