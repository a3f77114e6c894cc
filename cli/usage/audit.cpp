#include "cli/commands/audit.hpp"

#include "cli/usage/usage.hpp"
#include "plans/base/numbers.hpp"

namespace podwave::cli {
namespace {

void declare_history(Command& root) {
  auto [history, options] =
      root.add("history", "Ask what ran where and when, who approved it, and on what evidence", run_history);
  history.choice<Topic>("TOPIC", options.topic, "What to list (default: events)");
  history.selector(options.selector);
  history.texts("--serial", options.serials, "Only this hardware, wherever it has been").named("SERIAL");
  history.rollout(options.rollout, "Only in this one");
  history.texts("--component", options.components, "Only this component or inventory entry").named("NAME");
  history.texts("--version", options.versions, "Who ran it, and for how long").named("VERSION");
  history.texts("--person", options.people, "Only what this person asked for").named("LOGIN");
  history.texts("--outcome", options.outcomes, "Such as rolled-back, fail, refused or outside").named("WORD");
  history.texts("--kind", options.kinds, "Only events of this kind, such as halt").named("WORD");
  history.texts("--step", options.steps, "Only this step, such as compute.boot").named("NAME");
  history.texts("--action", options.actions, "Only such requests, such as approve or override").named("WORD");
  history.choice<Gate>("--gate", options.gate, "Only this gate's verdicts");
  history.text("--since", options.since, "Such as 7d, 2026-03-01 or 2026-03-01T12:00+01:00").named("TIME");
  history.text("--until", options.until, "Up to then").named("TIME");
  history.text("--at", options.at, "What ran at that moment").named("TIME").excludes("--since").excludes("--until");
  history.text("--tz", options.zone, "Read and show times in this zone (default: UTC)").named("ZONE");
  history.flag("--detail", options.detail, "Also each step's events");
  history.flag("--csv", options.csv, "Print the result as CSV");
  history.flag("--evidence", options.evidence, "Each verdict's figures, limits and tool output").excludes("--csv");
  const auto read_limit = [&limit = options.limit](const std::string& text) {
    limit = integer_from<std::size_t>(text);
    return limit.has_value() && text.size() < 12;
  };
  history.parsed("--limit", "50", read_limit, "Only the last so many rows, or 0 for all (a table's default: 200)")
      .named("N");
  const auto read_query = [&sql = options.sql](const std::string& text) { return !sql.emplace(text).empty(); };
  history.parsed("--sql", "SELECT * FROM audit_pods", read_query, "Run a SELECT, on the audit_ views").named("QUERY");
  history.database(options.database);
}

}  // namespace

void declare_audit(Command& root) {
  declare_history(root);

  Command audit = root.family("audit", "Check that the history is as it was written");
  auto [verify, verifying] = audit.add("verify", "Check the hash chain, and print its head", run_audit_verify);
  verify.texts("--head", verifying.heads, "One that it printed earlier, which must still be part of it").named("HEAD");
  verify.database(verifying.database);

  auto [backup, copying] =
      root.add("backup", "Copy the history as it is at one moment, even during a rollout", run_backup);
  backup.text("FILE", copying.file, "A new file").required();
}

}  // namespace podwave::cli
