#pragma once

#include <string>

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

struct ReleaseDiffOptions {
  std::string from;
  std::string to;
};
ExitCode run_release_diff(const ReleaseDiffOptions& options, const Console& console);

}  // namespace podwave::cli
