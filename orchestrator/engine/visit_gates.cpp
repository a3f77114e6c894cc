#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/visit.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

constexpr std::string_view gpus_mark = "gpus";

std::optional<double> mark_of(const StepProgress& progress, std::string_view name) {
  const auto found = progress.marks.find(name);
  return found == progress.marks.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace

void Visit::take_measurement(StepId id, const Success& success) {
  const Step& step = runner_.step(id);
  const Gate gate = *step.spec->gate;
  std::vector<const Target*> targets;
  Standard standard{.gpus = tray_spec(), .stress = rollout_.policy().stress, .fleet = &fleet_};
  if (step.device) {
    standard.gpus = profile_.role(fleet_[*step.device].role)->gpus;
    if (gate == Gate::versions) standard.targets = targets = targets_to_confirm(id);
    standard.has_every_variant = plan_.purpose == Purpose::repair && !end_of_leg(id);
    if (const auto* configuration = std::get_if<ConfigurationMeasurement>(&success.measurement)) {
      if (gate == Gate::before) note_configuration(*step.device, configuration->values);
      const auto& noted = rollout_.pod(record_.position).configurations;
      if (const auto found = noted.find(fleet_[*step.device].name); found != noted.end())
        standard.configuration = found->second;
    }
    for (const StepId own : runner_.steps_of(step.device)) {
      if (own > id) break;
      for (const auto& [name, value] : runner_.progress(own).marks) standard.earlier[name] = value;
    }
  } else {
    standard.pod_gpus = static_cast<std::size_t>(mark_of(runner_.progress(id), gpus_mark).value_or(0));
  }
  Verdict verdict = judge(gate, success.measurement, standard);
  if (const auto* seen = std::get_if<Observation>(&success.measurement);
      seen != nullptr && verdict.kind == Verdict::Kind::undecided && restores_more_after(id) &&
      std::ranges::all_of(targets, [&](const Target* target) { return target->is_met_by(seen->inventory); })) {
    // Its host may be down until then.
    verdict = {Verdict::Kind::pass, {}, "what was restored so far runs; " + verdict.detail};
  }
  verdict.detail = printable(verdict.detail);
  // All of the pod's trays load a shelf or a switch, not only the one that reads it.
  if (const auto* stress = std::get_if<StressMeasurement>(&success.measurement)) {
    const auto is_shared = [&](const Alarm& alarm) { return alarm.device != step.device; };
    if (std::ranges::any_of(stress->hazards.alarms, is_shared))
      verdict.danger = std::max(verdict.danger, Verdict::Danger::supply);
  }
  runner_.record_marks(id, std::exchange(verdict.marks, {}));
  record_verdict(id, verdict, success.output);
  if (verdict.kind != Verdict::Kind::pass) return reject(id, verdict);
  runner_.settle(id, StepState::done);
}

/// A pattern is met by any number of entries, so a card that does not come back would go unnoticed.
void Visit::note_entries(StepId survey, const Observation& seen) {
  Marks marks;
  for (const ChangeId change : surveyed_.at(*runner_.step(survey).device)) {
    for (const Expectation& expected : plan_.target_of(change).expect) {
      const std::size_t entries = entries_matching(expected.pattern, seen.inventory).size();
      if (entries > 1) marks[entries_mark(expected.pattern)] = static_cast<double>(entries);
    }
  }
  runner_.record_marks(survey, std::move(marks));
}

void Visit::note_configuration(DeviceId device, const Traits& values) {
  PodRecord course = rollout_.pod(record_.position);
  for (const auto& [name, value] : values) {
    Traits& noted = course.configurations[fleet_[device].name];
    // What a failed update has left is no standard.
    if (record_.kind != VisitKind::rollback || !noted.contains(name)) noted[name] = value;
  }
  if (!values.empty()) rollout_.update(std::move(course));
}

void Visit::note_test_size(StepId id, const std::vector<DeviceId>& members) {
  double gpus = 0;
  for (const DeviceId member : members) gpus += fleet_[member].gpus;
  runner_.record_marks(id, {{std::string{gpus_mark}, gpus}});
}

std::vector<const Target*> Visit::targets_to_confirm(StepId id) const {
  if (record_.kind == VisitKind::rollback && plan_.is_update() && !end_of_leg(id)) {
    // All must be as it was found, also what the journal has no install of: the database may be an older backup.
    std::vector<const Target*> targets = changes_around(id);
    const PlannedDevice& planned =
        *std::ranges::find(planned_.devices, fleet_[*runner_.step(id).device].name, &PlannedDevice::name);
    for (const ChangeId change : changes_of_update(planned)) {
      const Target* way_back = plan_.way_back_of(change);
      if (way_back != nullptr && std::ranges::count(targets, way_back->component, &Target::component) == 0)
        targets.push_back(way_back);
    }
    return targets;
  }
  if (plan_.purpose != Purpose::repair || end_of_leg(id)) return changes_around(id);
  // Nobody knows what was done to it while it was out.
  std::vector<const Target*> targets;
  for (const std::size_t position : planned_.targets) {
    const Target& target = plan_.targets[position];
    if (profile_.component(target.component)->role == runner_.step(id).spec->role) targets.push_back(&target);
  }
  return targets;
}

void Visit::record_verdict(StepId id, Verdict verdict, std::string output) {
  const Step& step = runner_.step(id);
  log(Event::Kind::verdict, id, fmt::format("{}: {}", name_of(verdict.kind), verdict.detail));
  out_.events.back().outcome = name_of(verdict.kind);
  out_.changes.emplace_back(VerdictGiven{record_.rollout, *step.spec->gate, step.spec->name, planned_.platform, pod(),
                                         step.device, std::move(verdict), std::move(output)});
}

void Visit::reject(StepId id, const Verdict& verdict) {
  const Step& step = runner_.step(id);
  const Gate gate = *step.spec->gate;
  if (gate == Gate::before && step.device) return runner_.settle(id, StepState::done, verdict.detail, verdict.fault);
  if (verdict.kind == Verdict::Kind::undecided) return fail(id, {Failure::Kind::passing, verdict.detail});
  if (gate == Gate::stress && verdict.danger != Verdict::Danger::none) return heed_danger(id, verdict);

  // A measured failure stands, unless the profile names a remedy.
  if (step.spec->retry_from && try_again(id, verdict.detail, Failure::Kind::passing)) return;
  const bool is_observed = rollout_.on_fail(gate) == OnFail::observe;
  log(Event::Kind::trouble, id, (is_observed ? "failed, and is only observed: " : "failed: ") + verdict.detail);
  out_.events.back().outcome = name_of(StepState::failed);
  if (is_observed) return runner_.settle(id, StepState::done, verdict.detail);
  if (record_.retreat) return runner_.settle(id, StepState::abandoned, verdict.detail);
  if (gate == Gate::before) return refuse_to_start(id, verdict.detail);
  if (step.device) return act_on_failure(id, verdict.detail, verdict.fault);
  // The trays' own checks come next, and may show which link is weak.
  runner_.settle(id, StepState::done, verdict.detail, verdict.fault);
}

void Visit::act_on_failure(StepId id, const std::string& detail, const std::string& fault) {
  const Step& step = runner_.step(id);
  if (rollout_.on_fail(*step.spec->gate) == OnFail::pause) return ask_person(id, detail);
  give_up(id, detail, was_seen_before(step, fault) ? std::string{} : fmt::format("{}: {}", step.spec->name, fault));
}

void Visit::refuse_to_start(StepId id, const std::string& cause) {
  const OnFail on_fail = rollout_.on_fail(Gate::before);
  if (on_fail == OnFail::observe) return runner_.settle(id, StepState::done, "undecided: " + cause);
  if (on_fail == OnFail::pause) return ask_person(id, cause);
  runner_.settle(id, StepState::failed, cause);
  give_up_pod("it may not start: " + cause);
}

std::optional<StepId> Visit::pod_wide_test(Gate gate) const {
  std::optional<StepId> last;
  for (const StepId id : runner_.steps_of(std::nullopt)) {
    if (runner_.step(id).spec->gate == gate) last = id;
  }
  return last;
}

/// A failed pod-wide test is run again without the trays that have failed since. If none has, it fails the pod.
bool Visit::heed_pod_wide_test(StepId join) {
  const auto test = pod_wide_test(Gate::links);
  if (!test || *test > join) return false;
  const StepProgress outcome = runner_.progress(*test);
  if (!is_settled(outcome.state)) return true;
  if (outcome.state != StepState::done || outcome.fault.empty()) return false;
  const auto culprits = runner_.select([&](const Step& step, const StepProgress& progress) {
    return step.device && progress.state == StepState::failed && progress.ended > outcome.started &&
           step.spec->gate == Gate::links;
  });
  if (culprits.empty()) {
    act_on_failure(*test, outcome.note, outcome.fault);
  } else {
    log(Event::Kind::trouble, *test, "is run again without " + subject(culprits.front()));
    runner_.reopen(*test);
  }
  return true;
}

void Visit::note_performance(PodRecord& course) const {
  const auto before = pod_wide_test(Gate::performance);
  const auto after = pod_wide_test(Gate::links);
  if (!before || !after) return;
  // Tests of different sizes cannot be compared.
  if (mark_of(runner_.progress(*before), gpus_mark) != mark_of(runner_.progress(*after), gpus_mark)) return;
  course.performance_before = mark_of(runner_.progress(*before), bandwidth_mark);
  course.performance_after = mark_of(runner_.progress(*after), bandwidth_mark);
}

bool Visit::was_seen_before(const Step& step, const std::string& fault) const {
  if (!step.device) {
    const auto before = pod_wide_test(Gate::performance);
    const auto bandwidth = before ? mark_of(runner_.progress(*before), bandwidth_mark) : std::nullopt;
    return bandwidth && *bandwidth < tray_spec().least_bus_gigabytes_per_second;
  }
  return !runner_
              .select([&](const Step& other, const StepProgress& progress) {
                return other.device == step.device && other.spec->gate == Gate::before && progress.fault == fault;
              })
              .empty();
}

}  // namespace podwave
