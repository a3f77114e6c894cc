#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/rollout.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave {
namespace {

bool takes_the_same_pods(const WaveRule& one, const WaveRule& other) {
  const auto size = [](const WaveRule& wave) {
    return std::tuple{wave.name, wave.pods, wave.per_platform, wave.up_to.value_or(Share{}).basis_points, wave.select};
  };
  return size(one) == size(other);
}

std::string said_by(const Asker& asker) {
  return asker.person + " asked for it" + (asker.reason.empty() ? "" : ": " + asker.reason);
}

}  // namespace

std::string Rollout::command(std::string_view verb) const {
  return fmt::format("podwave {} --rollout {}", verb, record_.name);
}

Answer Rollout::pause_for(const Asker& asker) {
  record_.paused_by_person = true;
  pause(said_by(asker));
  save();
  return {fmt::format("rollout {} is paused; pods half-way finish, and no other is taken", record_.name)};
}

Answer Rollout::abort(const Asker& asker) {
  if (std::ranges::count(record_.halts, abort_gate, &Halt::gate) > 0) return refusal("it is being aborted already");
  resume();
  halt({.gate = std::string{abort_gate}, .reason = said_by(asker)});
  std::vector<std::string> staged;
  for (const PodRecord& pod : pods_) {
    if (pod.staged && !pod.touched) staged.push_back(plan().pods[pod.position].name);
  }
  std::ranges::sort(staged);
  const std::string left = staged.empty() ? "nothing is left staged"
                                          : fmt::format("images are left staged on {}, where no reboot activates them",
                                                        printable(fold_ranges(staged), 500));
  return {fmt::format("rollout {} is aborted; pods half-way finish, and {}", record_.name, left)};
}

Answer Rollout::approve(const std::string& wave, const Asker& asker) {
  const WaveRule* rule = policy().wave(wave);
  if (rule == nullptr || std::ranges::count(plan().waves, wave, &Wave::name) == 0) {
    std::vector<std::string> names;
    std::ranges::transform(plan().waves, std::back_inserter(names), &Wave::name);
    return refusal(fmt::format("rollout {} has no wave {}; it has {}", record_.name, wave, join(names)));
  }
  if (rule->approval == Approval::none) return refusal(fmt::format("wave {} needs no approval", wave));
  if (rule->approval == Approval::second_person && asker.person == plan().author) {
    return refusal(
        fmt::format("wave {} must be approved by someone other than the plan's author, {}", wave, plan().author));
  }
  record_.approved_waves.insert(wave);
  save();
  return {fmt::format("wave {} of rollout {} is approved", wave, record_.name)};
}

Answer Rollout::amend(std::shared_ptr<const Policy> amended, const Asker& asker) {
  const Policy& old = policy();
  if (!std::ranges::equal(old.waves, amended->waves, takes_the_same_pods) || old.exclude != amended->exclude ||
      old.interruptions.holdback.basis_points != amended->interruptions.holdback.basis_points) {
    return refusal(
        "the pods of each wave are frozen in the plan, so only a wave's bake and approval can be amended; to change "
        "more, abort and plan again");
  }
  if (old.update_under_jobs != amended->update_under_jobs)
    return refusal("what is updated under jobs is frozen in the plan; to change it, abort and plan again");
  for (const WaveRule& rule : old.waves) {
    const bool is_waived =
        rule.approval == Approval::second_person && amended->wave(rule.name)->approval != rule.approval;
    if (is_waived && asker.person == plan().author) {
      return refusal(fmt::format("the plan's author cannot waive the second person's approval of wave {}", rule.name));
    }
  }
  // An approval that was given under a laxer rule does not meet a stricter one.
  std::erase_if(record_.approved_waves,
                [&](const std::string& wave) { return amended->wave(wave)->approval > old.wave(wave)->approval; });
  const Duration old_bake = bake_of(record_.wave);
  record_.policy = std::move(amended);
  if (record_.bake_ends) *record_.bake_ends += bake_of(record_.wave) - old_bake;
  save();
  return {fmt::format("rollout {} follows the new policy", record_.name)};
}

Answer Rollout::override_gate(Gate gate, Duration length) {
  if (gate == Gate::versions) return refusal("the versions gate cannot be overridden");
  record_.overrides[gate] = out_.at + length;
  save();
  return {fmt::format("the {} gate of rollout {} only observes until {}", name_of(gate), record_.name,
                      format_instant(out_.at + length))};
}

void Rollout::reopen() {
  record_.dormant += std::max(out_.at - *std::exchange(record_.ended, std::nullopt), Duration{1});
  record_.state = RolloutState::running;
  save();
}

bool Rollout::recall(std::size_t position, std::string note) {
  PodRecord pod = pods_[position];
  if (pod.state != PodState::updated) return false;
  pod.state = PodState::recalled;
  pod.recalled = out_.at;
  pod.note = std::move(note);
  update(std::move(pod));
  return true;
}

void Rollout::recall_all(const Asker& asker) {
  resume();
  halt({.gate = std::string{rollback_gate}, .reason = said_by(asker), .blames_release = true, .recalls = true});
}

void Rollout::set_stepwise(bool stepwise) {
  record_.manner.stepwise = stepwise;
  save();
}

bool Rollout::retry(std::size_t position) {
  const PodRecord& old = pods_[position];
  const bool may_retry =
      old.state == PodState::skipped || old.state == PodState::rolled_back || old.state == PodState::unhealthy;
  if (!may_retry || was_reopened() || halt_of(plan().pods[position].platform) != nullptr) return false;
  // After the last wave, the pod opens it again.
  if (record_.wave + 1 == plan().waves.size() && std::exchange(record_.bake_ends, std::nullopt)) save();
  const std::size_t open = record_.bake_ends ? record_.wave + 1 : record_.wave;
  const bool was_out = old.drained && old.emptied && old.returned;
  update({.rollout = old.rollout,
          .position = position,
          .wave = std::max(old.wave, open),
          .touched = old.touched,
          .trays_passed = old.trays_passed,
          .trays_failed = old.trays_failed,
          .devices_quarantined = old.devices_quarantined,
          .staged = old.staged,
          .performance_before = old.performance_before,
          .performance_after = old.performance_after,
          .recall_time = old.recall_time,
          .earlier_time_out = old.earlier_time_out + (was_out ? *old.returned - *old.emptied : Duration{})});
  return true;
}

}  // namespace podwave
