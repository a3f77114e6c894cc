#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site_history.hpp"
#include "cli/commands/queries.hpp"
#include "cli/render/analysis_view.hpp"
#include "cli/web/pages.hpp"
#include "plans/base/files.hpp"

namespace podwave::cli {
namespace {

/// A slip of the hand must not replace the database or the fleet file with a page.
void require_free_for_report(const std::filesystem::path& file) {
  if (file == "-" || !is_directory(absolute(file).parent_path()))
    throw InputError{fmt::format("--html: `{}` is no file in a folder that there is", file.string())};
  const std::string ending = file.extension().string();
  if (!exists(file) || (is_regular_file(file) && (ending == ".html" || ending == ".htm"))) return;
  throw InputError{fmt::format("{} is there already and is no .html file; name another", file.string())};
}

}  // namespace

ExitCode run_report(const ReportOptions& options, const Console& console) {
  if (!options.html.empty()) require_free_for_report(options.html);
  const auto history = open_history(options.database, console);
  const auto chosen =
      db::choose_rollouts(history ? history->rollouts() : std::vector<db::RolloutEntry>{}, options.rollout);
  if (chosen.empty())
    throw InputError{"this site has had no rollout to report on; `podwave plan RELEASE` shows what one would do"};
  const Analysis analysis = analyse(*history, chosen.back(), options.view);
  if (!options.html.empty()) {
    write_file(options.html, web::report_file(*history, analysis), Access::owner_only);
    console.say(fmt::format("Wrote {}.", options.html));
  }
  if (console.wants_json()) console.result(analysis_json(analysis));
  if (!console.wants_json() && options.html.empty()) console.result(describe_analysis(analysis));
  return ExitCode::done;
}

}  // namespace podwave::cli
