#include <boost/json/value.hpp>

#include "cli/app/asking.hpp"
#include "cli/app/interruption_file.hpp"
#include "cli/commands/commands.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

ExitCode run_import_interruptions(const ImportInterruptionsOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const ReportInterruptions report{read_interruptions(options.file, site.fleet(), site.now())};
  // An event says something of every update that was under way when it happened.
  std::vector<std::string> done;
  std::vector<std::string> refusals;
  for (const RolloutSnapshot& rollout : site.rollouts(options.rollout)) {
    if (rollout.record.ended || !rollout.record.plan->is_update()) continue;
    Answer answer = ask(site, rollout.record.id, report, asker_for(options.why));
    (answer.is_refusal ? refusals : done).push_back(std::move(answer.text));
  }
  if (done.empty() && !refusals.empty()) throw InputError{join(refusals, "; ")};
  if (done.empty()) {
    throw InputError{options.rollout.empty() ? "no update is under way, so there is nothing to weigh the events for"
                                             : "rollout " + options.rollout + " is no update under way"};
  }
  Lines lines;
  for (const std::string& text : done) lines.push_back({text});
  console.wants_json() ? console.result(boost::json::object{{"done", join(done, "; ")}}) : console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
