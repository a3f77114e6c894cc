#include "cli/commands/commands.hpp"

namespace podwave::cli {

ExitCode run_quarantine_add(const QuarantineOptions& /*options*/, const Console& /*console*/) {
  return ExitCode::broken;
}

ExitCode run_quarantine_repair(const QuarantineOptions& /*options*/, const Console& /*console*/) {
  return ExitCode::broken;
}

ExitCode run_quarantine_release(const QuarantineOptions& /*options*/, const Console& /*console*/) {
  return ExitCode::broken;
}

}  // namespace podwave::cli
