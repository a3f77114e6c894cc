#pragma once

#include "cli/app/report_settings.hpp"
#include "db/history.hpp"

namespace podwave::cli::web {

/// In Prometheus's text format. No label names a pod, a device or a person, so their number does not grow with the
/// fleet.
std::string metrics_of(db::History& history, const ReportSettings& settings, bool has_controller);

}  // namespace podwave::cli::web
