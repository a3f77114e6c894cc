#pragma once

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

struct ImportInterruptionsOptions {
  std::string file;
  std::string rollout;
  /// The time for which the file is whole.
  std::string since;
  std::string until;
  Justification why;
};
ExitCode run_import_interruptions(const ImportInterruptionsOptions& options, const Console& console);

struct FetchInterruptionsOptions {
  std::string since;
};
ExitCode run_fetch_interruptions(const FetchInterruptionsOptions& options, const Console& console);

}  // namespace podwave::cli
