#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

// The commands that say where rollouts stand and how they went. An empty `database` is the site's own.
namespace podwave::cli {

struct StatusOptions {
  std::string rollout;
  bool watch = false;
  std::string database;
};
ExitCode run_status(const StatusOptions& options, const Console& console);

struct WhyOptions {
  std::string name;
  std::string rollout;
};
ExitCode run_why(const WhyOptions& options, const Console& console);

struct ReportOptions {
  std::string rollout;
  std::string database;
  std::string html;
  ReportSettings view;
};
ExitCode run_report(const ReportOptions& options, const Console& console);

}  // namespace podwave::cli
