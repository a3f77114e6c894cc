#pragma once

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

struct ReleaseInspectOptions {
  std::string file;
};
ExitCode run_release_inspect(const ReleaseInspectOptions& options, const Console& console);

}  // namespace podwave::cli
