#pragma once

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/base/time.hpp"
#include "plans/selector.hpp"

namespace podwave::cli {

constexpr Duration usual_max_age = std::chrono::days{1};

struct DriftOptions {
  /// A release file. Empty for the pods' baselines.
  std::string release;
  Selector selector;
  std::string policy;
  bool no_scan = false;
  /// Without a scan, an older reading shows no compliance.
  Duration max_age = usual_max_age;
  /// Keys of labels. Empty for all.
  std::vector<std::string> by;
};
ExitCode run_drift(const DriftOptions& options, const Console& console);

}  // namespace podwave::cli
