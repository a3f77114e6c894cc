#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/web/server.hpp"

namespace podwave::cli::web {

/// The routes of `serve`, over that database, or the site's own if none is named. They read it on connections of their
/// own, so no controller waits for a visitor. Throws InputError if the settings do not fit the site.
Handler make_live_site(const std::string& database, const ReportSettings& settings);

}  // namespace podwave::cli::web
