#pragma once

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

struct ReleaseNewOptions {
  std::string file;
  std::string name;
  std::string from;
  std::vector<std::string> platforms;
  std::vector<std::string> pods;
  std::vector<std::string> previous;
  bool no_scan = false;
};
ExitCode run_release_new(const ReleaseNewOptions& options, const Console& console);

struct ReleaseDiffOptions {
  std::string from;
  std::string to;
};
ExitCode run_release_diff(const ReleaseDiffOptions& options, const Console& console);

struct ReleaseInspectOptions {
  std::string file;
};
ExitCode run_release_inspect(const ReleaseInspectOptions& options, const Console& console);

}  // namespace podwave::cli
