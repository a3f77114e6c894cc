#include "cli/commands/commands.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_recovery(Command& root) {
  auto [rollback, options] =
      root.add("rollback", "Take updated pods back, also after a rollout has ended", run_rollback);
  rollback.selector(options.selector);
  rollback.flag("--all", options.all, "Every pod that the rollout has updated; this also halts it");
  rollback.rollout(options.rollout, "Which one (default: the latest update)");
  rollback.text("--to", options.to, "Go to this release, not to what the pods were found with").named("RELEASE");
  rollback.policy(options.policy);
  rollback.yes(options.yes);
  rollback.justification(options.why);

  Command quarantine = root.family("quarantine", "Hardware that is kept out of service until it passes validation");
  auto [list, listing] = quarantine.add("list", "Show what is out, and what should be retired", run_quarantine_list);
  list.selector(listing.selector);
  const auto add_order = [&](const char* name, const char* help, auto* run_it) {
    auto [command, order] = quarantine.add(name, help, run_it);
    command.selector(order.selector);
    command.yes(order.yes);
    command.justification(order.why);
    return std::pair<Command, QuarantineOptions&>{command, order};
  };
  add_order("add", "Drain trays or pods, and keep them out of service", run_quarantine_add);
  auto [repair, repairing] =
      add_order("repair", "Bring hardware to its baseline, validate it and return it", run_quarantine_repair);
  repair.text("--release", repairing.release, "Go by this release where no baseline is known").named("RELEASE");
  repair.policy(repairing.policy);
  add_order("release", "Override: return hardware untested, with a --reason", run_quarantine_release);

  auto [evidence, wanted] =
      root.add("evidence", "Bundle a device's logs, task messages and verdicts for a ticket", run_evidence);
  evidence.text("DEVICE", wanted.device, "The device's name").required();
  evidence.text("-o,--out", wanted.out, "The .tar.gz file to write").named("FILE");
  evidence.flag("--offline", wanted.offline, "Use the history alone, and read nothing from the device");
}

}  // namespace podwave::cli
