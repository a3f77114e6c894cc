#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/report_view.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/policy_fit.hpp"

// Each of these commands is a request, which the controller answers.
namespace podwave::cli {
namespace {

using Verb = Steer::Verb;

class Steering {
 public:
  Steering(const SteerOptions& options, const Console& console) : options_(options), console_(console) {}

  /// The one named, or the only unfinished one that `fits`.
  std::optional<RolloutId> rollout(bool (*fits)(const RolloutRecord&) = [](const RolloutRecord&) { return true; }) {
    std::vector<std::string> names;
    std::optional<RolloutId> found;
    for (const auto& [record, pods, interruptions] : site_.rollouts(options_.rollout)) {
      if (record.ended && !options_.rollout.empty()) throw InputError{fmt::format("rollout {} has ended", record.name)};
      if (record.ended || (options_.rollout.empty() && !fits(record))) continue;
      names.push_back(record.name);
      found = record.id;
    }
    if (names.size() > 1) throw InputError{fmt::format("say which rollout with --rollout: {}", join(names))};
    return found;
  }

  RolloutId the_rollout() {
    if (const auto found = rollout()) return *found;
    throw InputError{"no rollout is under way"};
  }

  std::optional<RolloutId> named_rollout() { return options_.rollout.empty() ? std::nullopt : rollout(); }

  [[nodiscard]] std::vector<PodId> pods_or_all() const { return select_pods(site_.fleet(), options_.selector); }

  [[nodiscard]] std::vector<PodId> pods() const {
    if (options_.selector.empty()) throw InputError{"name the pods with --pod, --device, --platform or --label"};
    return pods_or_all();
  }

  [[nodiscard]] const Fleet& fleet() const { return site_.fleet(); }

  ExitCode ask(std::optional<RolloutId> rollout, const Wish& wish) {
    const Answer answer = cli::ask(site_, rollout, wish, asker_for(options_.why));
    if (answer.is_refusal) throw InputError{answer.text};
    console_.wants_json() ? console_.result(boost::json::object{{"done", answer.text}})
                          : console_.result(Lines{{answer.text}});
    if (site_.has_controller()) return ExitCode::done;
    for (const auto& [record, pods, interruptions] : site_.rollouts({})) {
      if (record.state != RolloutState::running) continue;
      console_.say(fmt::format("No controller is running. Continue with {}.", command_to_continue(record)),
                   Tone::warning);
    }
    return ExitCode::done;
  }

 private:
  Site site_{NamedFiles::unchecked};
  const SteerOptions& options_;
  const Console& console_;
};

ExitCode steer_rollout(Verb verb, const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  return steering.ask(steering.the_rollout(), Steer{verb});
}

ExitCode steer_pods(Verb verb, const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  return steering.ask(steering.named_rollout(), Steer{verb, steering.pods()});
}

}  // namespace

ExitCode run_pause(const SteerOptions& options, const Console& console) {
  return steer_rollout(Verb::pause, options, console);
}

ExitCode run_abort(const SteerOptions& options, const Console& console) {
  return steer_rollout(Verb::abort, options, console);
}

ExitCode run_retry(const SteerOptions& options, const Console& console) {
  return steer_pods(Verb::retry, options, console);
}

ExitCode run_skip(const SteerOptions& options, const Console& console) {
  return steer_pods(Verb::skip, options, console);
}

ExitCode run_hold(const SteerOptions& options, const Console& console) {
  return steer_pods(Verb::hold, options, console);
}

ExitCode run_unhold(const SteerOptions& options, const Console& console) {
  return steer_pods(Verb::unhold, options, console);
}

ExitCode run_stop(const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  return steering.ask(std::nullopt, Steer{Verb::stop, steering.pods_or_all()});
}

/// A rollout's name ends only its pause, and a selector only those pods' stop. With neither, it ends both.
ExitCode run_resume(const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  const auto is_paused = [](const RolloutRecord& record) { return record.state == RolloutState::paused; };
  const bool ends_pause = options.selector.empty() || !options.rollout.empty();
  const bool ends_stop = options.rollout.empty() || !options.selector.empty();
  return steering.ask(ends_pause ? steering.rollout(is_paused) : std::nullopt,
                      Steer{Verb::resume, ends_stop ? steering.pods_or_all() : std::vector<PodId>{}});
}

ExitCode run_approve(const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  return steering.ask(steering.the_rollout(), Approve{printable(options.subject)});
}

ExitCode run_amend(const SteerOptions& options, const Console& console) {
  Steering steering{options, console};
  const auto policy = std::make_shared<const Policy>(load_site_policy(options.subject));
  require_fit(steering.fleet(), *policy);
  require_queries(steering.fleet(), *policy);
  return steering.ask(steering.the_rollout(), Amend{policy});
}

ExitCode run_override(const SteerOptions& options, const Console& console) {
  const auto gate = parse_enum<Gate>(options.subject);
  const auto length = parse_duration(options.length);
  if (!gate) {
    throw InputError{
        fmt::format("there is no gate {}; name before, health, links, stress, performance, interruptions or site",
                    options.subject)};
  }
  if (!length) throw InputError{fmt::format("--for: {} is no duration; write it like 30m or 2h", options.length)};
  Steering steering{options, console};
  return steering.ask(steering.the_rollout(), Override{*gate, *length});
}

}  // namespace podwave::cli
