#include "orchestrator/engine/sentinel_post.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/gates/interruption_tally.hpp"
#include "orchestrator/gates/statistical_rules.hpp"

namespace podwave::sentinel {

std::string title_of(const Standing& standing) {
  if (standing.gate == Gate::site) return "the site's gate " + standing.name;
  return fmt::format("{} on {}", name_of(standing.gate), standing.platform);
}

std::optional<Instant> Poll::next(Duration interval) const {
  return open_ || !asked_ ? std::nullopt : std::optional{*asked_ + interval};
}

void Poll::ask(Inquirer& inquirer, decltype(Inquiry::question) question, Instant now) {
  open_ = inquirer.ask(std::move(question));
  asked_ = now;
}

bool Poll::accept(const Finding& finding) {
  if (open_ != finding.id) return false;
  open_.reset();
  answered_ = asked_;
  return true;
}

Post::Post(Sentinel::Site surroundings, Rollout& watched) : site(surroundings), rollout(watched) {
  const auto& pods = rollout.plan().pods;
  for (std::size_t position = 0; position < pods.size(); ++position) {
    auto cohort = std::ranges::find(cohorts_, pods[position].platform, &Cohort::platform);
    if (cohort == cohorts_.end()) cohort = cohorts_.insert(cohort, {pods[position].platform});
    cohort->positions.push_back(position);
  }
  count();
}

void Post::count() {
  if (std::exchange(policy_, rollout.record().policy) != rollout.record().policy)
    false_halt_chance_ = podwave::false_halt_chance(rollout.plan(), *policy_);
  for (Cohort& cohort : cohorts_) {
    cohort = {std::move(cohort.platform), std::move(cohort.positions)};
    for (const std::size_t position : cohort.positions) {
      const PodRecord& pod = rollout.pod(position);
      const Service service = Service::of(pod);
      if (has_served_updated(pod)) cohort.returned.push_back(position);
      cohort.has_updated_pods |= runs_release(position);
      cohort.has_pods_to_go |= pod.state < PodState::draining;
      cohort.compared_from = std::min(cohort.compared_from, service.updated_from);
      cohort.compared_until = std::max(cohort.compared_until, service.untouched_until);
    }
    // A retry wipes a pod's course, but not what the gates have made of it.
    cohort.has_served = !cohort.returned.empty() ||
                        std::ranges::count(rollout.record().standings, cohort.platform, &Standing::platform) > 0;
    std::ranges::stable_sort(cohort.returned, {},
                             [&](std::size_t position) { return *rollout.pod(position).returned; });
  }
  ++edition_;
  revision_ = rollout.revision();
  updated_ = count_updated();
  counted_at_ = now();
}

std::size_t Post::count_updated() const {
  std::size_t updated = 0;
  for (std::size_t wave = 0; wave < rollout.plan().waves.size(); ++wave)
    updated += rollout.count(wave, PodState::updated);
  return updated;
}

void Post::recount() {
  if (revision_ != rollout.revision()) count();
}

void Post::recount_if_due() {
  if (revision_ == rollout.revision()) return;
  const bool is_amended = policy_ != rollout.record().policy;
  const bool is_stale = updated_ > 0 && now() >= counted_at_ + poll_interval;
  if (is_amended || is_stale || count_updated() > updated_ + updated_ / 100) count();
}

std::optional<Instant> Post::next_recount() const {
  if (revision_ == rollout.revision() || count_updated() == updated_) return std::nullopt;
  return counted_at_ + poll_interval;
}

bool Post::runs_release(std::size_t position) const {
  return rollout.pod(position).state == PodState::updated && !site.ledger.is_quarantined(rollout.pod_id(position));
}

bool Post::has_updated_pods() const {
  return std::ranges::any_of(cohorts_,
                             [&](const Cohort& cohort) { return cohort.has_updated_pods && is_judged(cohort); });
}

std::vector<std::size_t> Post::updated_pods() const {
  std::vector<std::size_t> updated;
  for (const Cohort& cohort : cohorts_) {
    if (!is_judged(cohort)) continue;
    std::ranges::copy_if(cohort.returned, std::back_inserter(updated),
                         [&](std::size_t position) { return runs_release(position); });
  }
  return updated;
}

std::vector<DeviceId> Post::serving_nodes(std::size_t position) const {
  const PodId pod = rollout.pod_id(position);
  std::vector<DeviceId> nodes;
  if (site.ledger.is_quarantined(pod)) return nodes;
  std::ranges::copy_if(site.fleet[pod].devices, std::back_inserter(nodes), [&](DeviceId device) {
    return site.fleet[device].gpus > 0 && site.ledger.is_usable(device) &&
           std::ranges::count(rollout.plan().pods[position].left_behind, site.fleet[device].name) == 0;
  });
  return nodes;
}

Instant Post::answer_deadline(const Poll& poll, std::chrono::seconds timeout) const {
  return (poll.is_open() ? *poll.asked() : now()) + timeout * site.fleet.clock.speed;
}

const Standing* Post::standing(Gate gate, const std::string& name, const std::string& platform) const {
  const auto& standings = rollout.record().standings;
  const auto found = std::ranges::find_if(standings, [&](const Standing& each) {
    return each.gate == gate && each.name == name && each.platform == platform;
  });
  return found == standings.end() ? nullptr : &*found;
}

void Post::publish(const Standing& fresh, const std::string& output) {
  const Standing* old = standing(fresh.gate, fresh.name, fresh.platform);
  const bool is_turn = old == nullptr || old->verdict.kind != fresh.verdict.kind;
  if (!is_turn && old->verdict.detail == fresh.verdict.detail) return;
  rollout.set_standing(fresh);
  if (!is_turn) return;
  keep_for_good(fresh, output);
  if (fresh.verdict.kind == Verdict::Kind::fail)
    announce(Event::Kind::trouble, fmt::format("{} fails: {}", title_of(fresh), fresh.verdict.detail));
}

void Post::keep_for_good(const Standing& standing, const std::string& output) {
  site.out.changes.emplace_back(VerdictGiven{.rollout = rollout.record().id,
                                             .gate = standing.gate,
                                             .step = standing.name,
                                             .platform = standing.platform,
                                             .verdict = standing.verdict,
                                             .output = output});
}

void Post::announce(Event::Kind kind, std::string text) {
  site.out.events.push_back({.kind = kind, .rollout = rollout.record().id, .text = std::move(text)});
}

bool Post::only_observes(Gate gate, OnFail on_fail) const {
  return on_fail == OnFail::observe || rollout.is_overridden(gate);
}

void Post::enforce(Gate gate, OnFail on_fail, const std::string& platform, const std::string& reason) {
  if (only_observes(gate, on_fail)) return;
  if (on_fail == OnFail::rollback) return rollout.blame(platform, std::string{name_of(gate)}, reason, true);
  pause(gate, platform, reason);
}

void Post::pause(Gate gate, const std::string& platform, const std::string& reason, std::string_view remedy) {
  if (rollout.is_paused()) return;
  rollout.pause_for_gate(
      platform, std::string{name_of(gate)},
      fmt::format("{}. Ways on: {}{}`{}` and resume; `{}`; or `{}`", reason, remedy, remedy.empty() ? "" : "; ",
                  override_command(gate), rollout.command("abort"), rollout.command("rollback --all")));
}

std::string Post::override_command(Gate gate) const {
  return rollout.command(fmt::format("override {} --for TIME", name_of(gate)));
}

}  // namespace podwave::sentinel
