#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

struct ServeOptions {
  std::optional<Duration> scan_interval;
  bool no_page = false;
  bool page_only = false;
  std::string database;
  std::string listen;
  std::string certificate;
  std::string key;
  std::string token_file;
  ReportSettings view;
};
ExitCode run_serve(const ServeOptions& options, const Console& console);

}  // namespace podwave::cli
