#pragma once

#include "cli/exit_code.hpp"
#include "cli/usage/outline.hpp"

namespace podwave::cli {

/// Parses the arguments, runs the command and reports whatever it throws.
ExitCode run(int argc, const char* const* argv);

Outline outline();

}  // namespace podwave::cli
