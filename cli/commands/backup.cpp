#include "db/backup.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site_history.hpp"
#include "cli/commands/audit.hpp"
#include "db/audit/chain.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

ExitCode run_backup(const BackupOptions& options, const Console& console) {
  const auto history = require_history({}, console);
  require_free_for_history(options.file);
  db::write_copy(history->connection(), options.file, history->now());
  const db::ChainHead head = db::stored_head(history->connection());
  const std::string at = format_instant(history->now());
  if (console.wants_json()) {
    console.result(boost::json::object{{"file", options.file}, {"at", at}, {"events", head.id}, {"head", head.text()}});
  } else {
    console.result(Lines{{fmt::format("{} holds the history as of {}, with {}.", options.file, at,
                                      count_of(static_cast<std::size_t>(head.id), "event")),
                          Tone::good},
                         {"Head: " + head.text()}});
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
