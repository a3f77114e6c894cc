#include "cli/commands/commands.hpp"

namespace podwave::cli {

ExitCode run_rollback(const RollbackOptions& /*options*/, const Console& /*console*/) {
  return ExitCode::broken;
}

}  // namespace podwave::cli
