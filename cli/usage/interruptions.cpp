#include "cli/commands/interruptions.hpp"

#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_interruptions(Command& root) {
  Command family = root.family("interruptions", "Job interruptions, for the gate and for reports of reliability");
  auto [load, loading] = family.add("import", "Read them from a CSV file", run_import_interruptions);
  load.text("FILE", loading.file, "With the columns time, device and, if known, job").required();
  load.rollout(loading.rollout, "Only for this one's gate (default: the unfinished ones')");
  load.text("--since", loading.since, "The file has all from then on (default: its first)").named("TIME");
  load.text("--until", loading.until, "And up to then (default: its last)").named("TIME");
  load.justification(loading.why);

  auto [fetch, fetching] = family.add("fetch", "Read them from Prometheus, for reports", run_fetch_interruptions);
  fetch.text("--since", fetching.since, "Such as 14d (default: where the last fetch ended)").named("TIME");
}

}  // namespace podwave::cli
