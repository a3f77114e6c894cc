#include "cli/commands/import.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/asking.hpp"
#include "cli/app/hardware_in_use.hpp"
#include "cli/app/netbox_source.hpp"
#include "cli/app/site.hpp"
#include "cli/render/import_view.hpp"
#include "cli/render/layout.hpp"
#include "db/site_lock.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "plans/import/table.hpp"

namespace podwave::cli {
namespace {

using importing::Listing;
using importing::Mapping;
using importing::Proposal;
using importing::SiteFiles;

/// A filter that matches less, or a token that sees less, looks just like hardware that has gone.
void refuse_shrinking(const Proposal& proposal) {
  const importing::Findings& findings = proposal.findings;
  if (findings.lacking.size() * 10 <= findings.in_reach) return;
  throw InputError{fmt::format(
      "the source lacks {} of {}, which is more than a tenth, so nothing was changed; if they are really gone, add "
      "--allow-shrink",
      with_commas(findings.lacking.size()), count_of(findings.in_reach, "device"))};
}

void refuse_disturbing(const Proposal& proposal, db::Database& database) {
  const importing::Remarks uses = hardware_in_use(proposal, database);
  if (uses.empty()) return;
  throw InputError{as_message(
      "this would change hardware that is in use, so nothing was imported:", describe_remarks(uses, Tone::plain),
      "Import again once that has ended. Until then, give hardware that is gone `state: absent`.")};
}

void store(const Proposal& proposal, const SiteFiles& files, const Justification& why) {
  if (!has_site_database() && why.reason.empty() && why.ticket.empty()) {
    files.replace_table(proposal.table_bytes);
    return;
  }
  db::Database database{site_database(), proposal.before};
  auto writing = database.transaction(db::Transaction::Mode::write);
  // A rollout may have begun while the question was open.
  refuse_disturbing(proposal, database);
  const std::string text =
      fmt::format("import from {} into {} (sha256 {}): {}", proposal.source, files.table_file().string(),
                  sha256(proposal.table_bytes), summarize_import(proposal));
  std::array entries{granted_request(proposal.before.clock.now(), "import", text, asker_for(why))};
  database.journal().append(entries);
  // Before the commit, so that a file that cannot be written leaves no record.
  files.replace_table(proposal.table_bytes);
  writing.commit();
}

Lines closing_words(const SiteFiles& files) {
  std::string wrote = "Wrote " + files.table_file().string();
  if (const auto former = files.former_table_file()) wrote += "; the former table is in " + former->string();
  Lines lines{{wrote + ".", Tone::good}};
  if (db::is_site_held(site_database())) {
    lines.push_back(
        {"The controller that is running keeps the former fleet until it is started again.", Tone::warning});
  }
  lines.push_back({files.gains_credentials()
                       ? "Put your own logins under `credentials` in fleet.yaml, then run `podwave "
                         "check` and `podwave scan`."
                       : "`podwave scan` compares it with the hardware."});
  return lines;
}

ExitCode run_import(const ImportOptions& options, const Console& console,
                    const std::function<Listing(const Mapping&)>& read) {
  const Mapping mapping{options.mapping};
  require_site_folder();
  const Profiles profiles = load_site_profiles();
  const SiteFiles files{fleet_file};
  Proposal proposal{files, profiles};
  proposal.take(read(mapping), mapping, options.prune);
  if (!proposal.findings.errors.empty()) {
    Lines causes = describe_remarks(proposal.findings.errors, Tone::plain);
    if (!proposal.findings.notes.empty()) causes.push_back({"Notes:"});
    append(causes, describe_remarks(proposal.findings.notes, Tone::plain));
    throw InputError{as_message(fmt::format("nothing was imported from {}:", proposal.source), causes)};
  }

  const auto tell = [&](const Lines& lines) { console.wants_json() ? console.say(lines) : console.result(lines); };
  tell(describe_import(proposal, files, options.prune));
  const bool has_changes = !proposal.difference.empty();
  if (has_changes && options.prune && !options.allow_shrink) refuse_shrinking(proposal);
  if (has_changes && has_site_database()) {
    db::Database database{site_database(), proposal.before};
    refuse_disturbing(proposal, database);
  }
  const bool writes = has_changes && !options.dry_run;
  if (writes) {
    if (!options.yes) console.confirm(fmt::format("Write {}?", files.table_file().string()));
    store(proposal, files, options.why);
    tell(closing_words(files));
  } else if (has_changes) {
    tell({{"This was a dry run; nothing was written."}});
  }
  if (console.wants_json()) console.result(import_json(proposal, files, writes));
  return ExitCode::done;
}

}  // namespace

ExitCode run_import_csv(const CsvImportOptions& options, const Console& console) {
  return run_import(options, console, [&](const Mapping& mapping) { return read_export(options.file, mapping); });
}

ExitCode run_import_netbox(const NetboxImportOptions& options, const Console& console) {
  return run_import(options, console, [&](const Mapping& mapping) { return read_netbox(options, mapping, console); });
}

ExitCode run_import_slurm(const SlurmImportOptions& options, const Console& console) {
  return run_import(options, console, [&](const Mapping& mapping) { return read_slurm(options.choice, mapping); });
}

}  // namespace podwave::cli
