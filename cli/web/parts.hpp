#pragma once

#include "cli/app/report_settings.hpp"
#include "cli/web/html.hpp"
#include "db/history.hpp"

// What the report and the live pages share.
namespace podwave::cli::web {

/// The title, and beside it the site, the time and `more`.
Html page_header(db::History& history, const Html& title, const Html& more = {});

/// The main figures, the waves, the gates, and what has gone wrong.
Html rollout_overview(const RolloutSnapshot& rollout, Instant now, const ReportSettings& settings);

/// Side by side, where there is room.
Html pair(const Html& sections);

}  // namespace podwave::cli::web
