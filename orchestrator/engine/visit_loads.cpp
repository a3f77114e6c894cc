#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave {
namespace {

constexpr Duration longest_wait_for_power = std::chrono::hours{2};
/// Loads that began together end this far apart at most.
constexpr Duration last_stretch = std::chrono::seconds{30};
constexpr std::string_view danger_mark = "danger";

/// Gives each visit its own place in the site's cycle of pulses. By the golden ratio, any run of visits is spread
/// evenly.
Duration pulse_delay(VisitId visit, Instant start, const StressRule& rule) {
  const Duration phase = scaled(rule.period, std::fmod(static_cast<double>(visit.index()) * std::numbers::phi, 1));
  return (rule.period + phase - (start + rule.sustained).time_since_epoch() % rule.period) % rule.period;
}

}  // namespace

const GpuSpec& Visit::tray_spec() const {
  return std::ranges::max_element(profile_.roles, {}, [](const RoleSpec& role) { return role.gpus.count; })->gpus;
}

PowerGrid::Demand Visit::power_demand() const {
  return {pod(), wanting_power_.size(), std::max(1.0, static_cast<double>(tray_spec().count) * tray_spec().watts),
          rollout_.policy().stress};
}

void Visit::note_drain() {
  if (reach_ == Disruption::none) return;
  grid_.note_drain(static_cast<double>(fleet_.gpus(pod())) * tray_spec().watts, rollout_.policy().stress);
}

std::optional<Hold> Visit::hold_for_power(StepId id) const {
  if (runner_.step(id).spec->gate != Gate::stress) return std::nullopt;
  PowerGrid::Demand demand = power_demand();
  demand.trays = runner_
                     .select([&](const Step& step, const StepProgress& progress) {
                       return step.spec == runner_.step(id).spec && progress.state == StepState::waiting;
                     })
                     .size();
  // The wait began as the last of the steps before it ended.
  Instant since = record_.opened;
  for (const StepId earlier : runner_.step(id).after)
    since = std::max(since, runner_.progress(earlier).ended.value_or(since));
  return Hold{.reason = "power: " + grid_.obstacle(demand), .since = since, .until = since + longest_wait_for_power};
}

void Visit::start_loads() {
  std::erase_if(wanting_power_, [&](StepId id) {
    return is_frozen_ || runner_.progress(id).state != StepState::waiting || runner_.is_blocked(id) ||
           is_draining_again(id);
  });
  while (!wanting_power_.empty() && danger_.empty()) {
    const std::size_t room = grid_.room_for(power_demand());
    if (room == 0) break;
    while (starting_loads_.size() < room)
      starting_loads_.push_back(wanting_power_.extract(wanting_power_.begin()).value());
    for (const StepId id : starting_loads_) start(id);
    starting_loads_.clear();
    wanting_power_since_ = out_.at;
  }
  if (!wanting_power_.empty() && (!danger_.empty() || out_.at >= wanting_power_since_ + longest_wait_for_power)) {
    const std::string cause = danger_.empty()
                                  ? fmt::format("it waited {} for {}", format_duration(longest_wait_for_power),
                                                grid_.obstacle(power_demand()))
                                  : danger_;
    for (const StepId id : std::exchange(wanting_power_, {})) ask_person(id, cause);
  }
  if (wanting_power_.empty()) grid_.dequeue(record_.id);
}

bool Visit::is_running_load(StepId id) const {
  return runner_.step(id).spec->gate == Gate::stress && runner_.progress(id).state == StepState::running;
}

void Visit::prepare_load(StepId id, Action& action) {
  if (action.end_load) return;
  // The policy may have been amended since the step was compiled.
  const StressRule& rule = rollout_.policy().stress;
  action.takes = rule.length();
  book_load(id);
  action.load = rule;
  action.pulse_delay = pulse_delay(record_.id, *runner_.progress(id).started, rule);
}

/// The trays that run together share out the pod's shelves, so that each is read by one.
std::vector<DeviceId> Visit::share_out_watch(StepId id) {
  if (const auto known = watched_by_.find(id); known != watched_by_.end() && starting_loads_.empty())
    return known->second;
  std::vector<DeviceId> watched = peers_of(runner_.step(id));
  std::vector<StepId> together = starting_loads_;
  for (std::size_t index = 0; starting_loads_.empty() && index < runner_.graph().size(); ++index) {
    if (is_running_load(StepId{index})) together.emplace_back(index);
  }
  std::size_t turn = 0;
  for (const DeviceId device : fleet_[pod()].devices) {
    if (fleet_[device].gpus > 0 || !fleet_[device].bmc || !ledger_.is_usable(device)) continue;
    if (together[turn++ % together.size()] == id) watched.push_back(device);
  }
  return watched_by_[id] = std::move(watched);
}

/// The shelves that a tray was reading when its test ended early go to one whose load runs on.
void Visit::pass_on_watch(StepId ended) {
  const auto orphans = watched_by_.extract(ended);
  if (!orphans || orphans.mapped().empty()) return;
  for (auto& [heir, devices] : watched_by_) {
    if (!is_running(heir) || ending_loads_.contains(heir)) continue;
    if (*runner_.progress(heir).started + rollout_.policy().stress.length() < out_.at + last_stretch) continue;
    devices.insert(devices.end(), orphans.mapped().begin(), orphans.mapped().end());
    cancel(heir);
    return start(heir);
  }
}

void Visit::book_load(StepId id) {
  grid_.book(record_.id, id, pod(),
             {*runner_.progress(id).started, power_demand().watts_each, rollout_.policy().stress});
}

void Visit::take_up_loads() {
  for (std::size_t index = 0; index < runner_.graph().size(); ++index) {
    if (is_running_load(StepId{index}) && runner_.progress(StepId{index}).before) book_load(StepId{index});
  }
  for (const StepId id : runner_.select([](const Step&, const StepProgress& progress) {
         return progress.marks.contains(danger_mark) &&
                (progress.state == StepState::paused || progress.state == StepState::abandoned);
       })) {
    danger_ = runner_.progress(id).note;
  }
}

void Visit::end_loads() {
  watched_by_.clear();
  for (std::size_t index = 0; index < runner_.graph().size(); ++index) {
    const StepId id{index};
    if (!is_running_load(id) || ending_loads_.contains(id)) continue;
    cancel(id);
    if (runner_.progress(id).before) {
      ending_loads_.insert(id);
      start(id);
    } else {
      runner_.interrupt(id);
    }
  }
}

void Visit::load_ended(const Outcome& outcome) {
  const StepId id = outcome.action.step;
  const auto* failure = std::get_if<Failure>(&outcome.result);
  log(Event::Kind::trouble, id,
      failure == nullptr ? "the load is ended"
                         : "the load could not be ended, and ends by itself: " + failure->message);
  if (record_.retreat) return runner_.settle(id, StepState::abandoned);
  failure == nullptr ? runner_.reopen(id) : runner_.interrupt(id);
}

/// Whatever the policy says of the gate, no load runs on such a pod.
void Visit::heed_danger(StepId id, const Verdict& verdict) {
  // The pod serves, and each tray that is tested meanwhile fails alone.
  if (!record_.retreat && (planned_.is_partial || is_done(visit_steps::validated()))) {
    give_up(id, verdict.detail, {});
    return end_loads();
  }
  log(Event::Kind::trouble, id, "every load of the pod is ended: " + verdict.detail);
  danger_ = verdict.detail;
  runner_.record_marks(id, {{std::string{danger_mark}, 1}});
  if (record_.retreat || verdict.danger == Verdict::Danger::leak) {
    runner_.settle(id, StepState::abandoned, verdict.detail);
    // Nothing more is flashed or loaded on it, even to roll it back.
    record_.retreat.reset();
    retreat(Retreat::quarantine, verdict.detail);
  } else if (rollout_.on_fail(Gate::stress) == OnFail::rollback) {
    runner_.settle(id, StepState::abandoned, verdict.detail);
    if (record_.kind == VisitKind::update && rollout_.pod(record_.position).wave == 0)
      rollout_.blame(planned_.platform, "stress", verdict.detail);
    give_up_pod(verdict.detail);
  } else {
    ask_person(id, verdict.detail);
  }
  end_loads();
}

}  // namespace podwave
