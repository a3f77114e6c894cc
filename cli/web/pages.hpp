#pragma once

#include "cli/app/analysis.hpp"

// Whole pages, for a file and for `serve`.
namespace podwave::cli::web {

/// With the timelines of all of its pods in it.
std::string report_file(db::History& history, const Analysis& analysis);

/// What only the site itself can tell, and how the page is shown.
struct Liveness {
  bool has_controller = false;
  /// What `podwave why` would print.
  Lines waits;
  bool reloads = true;
};

std::string fleet_page(db::History& history, const ReportSettings& settings, const Liveness& live);
/// The pod is in the roster.
std::string pod_page(db::History& history, const std::string& pod, const Liveness& live);
std::string report_page(db::History& history, const Analysis& analysis);

}  // namespace podwave::cli::web
