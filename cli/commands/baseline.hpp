#pragma once

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/selector.hpp"

namespace podwave::cli {

struct BaselineShowOptions {
  Selector selector;
};
ExitCode run_baseline_show(const BaselineShowOptions& options, const Console& console);

struct BaselineAdoptOptions {
  std::string release;
  Selector selector;
  std::string policy;
  bool no_scan = false;
  bool yes = false;
  Justification why;
};
ExitCode run_baseline_adopt(const BaselineAdoptOptions& options, const Console& console);

struct BaselinePlanOptions {
  Selector selector;
  std::string policy;
  std::string out;
  bool no_scan = false;
};
ExitCode run_baseline_plan(const BaselinePlanOptions& options, const Console& console);

}  // namespace podwave::cli
