#include "cli/commands/commands.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {
namespace {

enum class Scope { rollout, pods };

std::pair<Command, SteerOptions&> add_steer(Command& root, const char* name, const char* help,
                                            ExitCode (*run_it)(const SteerOptions&, const Console&),
                                            std::initializer_list<Scope> scopes) {
  auto [command, options] = root.add(name, help, run_it);
  command.group("Steering");
  for (const Scope scope : scopes) {
    scope == Scope::pods ? command.selector(options.selector)
                         : command.rollout(options.rollout, "Which one, if there are several");
  }
  command.justification(options.why);
  return {command, options};
}

}  // namespace

void declare_steering(Command& root) {
  add_steer(root, "pause", "Take no more pods; those half-way finish", run_pause, {Scope::rollout});
  add_steer(root, "resume", "End a pause or a stop", run_resume, {Scope::rollout, Scope::pods});
  auto [approve, approval] = add_steer(root, "approve", "Let a wave begin", run_approve, {Scope::rollout});
  approve.text("WAVE", approval.subject, "The wave's name").required();
  add_steer(root, "abort", "End a rollout; pods half-way finish", run_abort, {Scope::rollout});
  auto [amend, amendment] = add_steer(root, "amend", "Change a running rollout's policy", run_amend, {Scope::rollout});
  amend.text("--policy", amendment.subject, "The new policy").named("FILE").required();
  auto [overrule, overruling] =
      add_steer(root, "override", "Have a gate only observe, for a time", run_override, {Scope::rollout});
  overrule.text("GATE", overruling.subject, "before, health, links, stress, performance, interruptions or site")
      .required();
  overrule.text("--for", overruling.length, "How long, such as 2h").named("TIME").required();
  add_steer(root, "stop", "Emergency: send nothing more, until `resume`", run_stop, {Scope::pods});
  add_steer(root, "retry", "Try paused, skipped or rolled-back pods again", run_retry, {Scope::rollout, Scope::pods});
  add_steer(root, "skip", "Leave pods out of a running rollout", run_skip, {Scope::rollout, Scope::pods});
  add_steer(root, "hold", "Keep every rollout's hands off pods", run_hold, {Scope::pods});
  add_steer(root, "unhold", "End a hold", run_unhold, {Scope::pods});

  auto [trust, trust_options] = root.add("trust", "Accept devices' new certificates or host keys", run_trust);
  trust.group("Steering");
  trust.selector(trust_options.selector);
  trust.yes(trust_options.yes);
  trust.justification(trust_options.why);
}

}  // namespace podwave::cli
