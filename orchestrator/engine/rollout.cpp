#include "orchestrator/engine/rollout.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/planner/plan_checker.hpp"
#include "plans/planner/reach.hpp"
#include "plans/planner/waves.hpp"
#include "plans/ranges.hpp"

namespace podwave {
namespace {

constexpr Duration longest_stall = std::chrono::hours{1};

constexpr std::array unfinished_states{PodState::pending,     PodState::staging,  PodState::staged,
                                       PodState::draining,    PodState::updating, PodState::recalled,
                                       PodState::rolling_back};

/// A pod that is recalled had passed.
bool has_failed(const PodRecord& pod) {
  const bool has_gone_back = pod.state == PodState::rolling_back || pod.state == PodState::rolled_back;
  return pod.state == PodState::quarantined || (has_gone_back && !pod.recalled);
}

std::pair<bool, bool> gravity(const Halt& halt) {
  return {halt.blames_release, halt.recalls};
}

/// What is said of a visit to some trays must not be read as said of their pod.
std::string trays_of(const PlannedPod& pod) {
  if (!pod.is_partial) return {};
  std::vector<std::string> names;
  std::ranges::transform(pod.devices, std::back_inserter(names), &PlannedDevice::name);
  return fold_ranges(names) + " ";
}

std::string describe(const PodRecord& pod) {
  std::string text{name_of(pod.state)};
  std::ranges::replace(text, '-', ' ');
  if (is_final(pod.state) && pod.emptied && pod.returned && !pod.recalled)
    text += " in " + format_duration(*pod.returned - *pod.emptied);
  return pod.note.empty() ? text : text + ": " + pod.note;
}

}  // namespace

Rollout::Rollout(const Fleet& fleet, RolloutSnapshot snapshot, Decision& out)
    : out_(out), record_(std::move(snapshot.record)), pods_(std::move(snapshot.pods)), counts_(plan().waves.size()) {
  if (const auto misfits = find_misfits(plan(), fleet); !misfits.empty()) {
    throw InputError{
        fmt::format("rollout {} is unfinished, and no longer fits the fleet file: {}. Undo that change to the file "
                    "until the rollout has ended",
                    record_.name, printable(join(misfits, "; "), 500))};
  }
  for (const PodState state : unfinished_states) queues_[state];
  for (const PodRecord& pod : pods_) {
    const PlannedPod& planned = plan().pods[pod.position];
    pod_ids_.push_back(*fleet.find_pod(planned.name));
    positions_.emplace(pod_ids_.back(), pod.position);
    needs_drain_.push_back(planned_reach(fleet, plan(), policy(), planned) != Disruption::none);
    failure_rates_[planned.platform].add(pod.trays_passed, pod.trays_failed);
    index(pod, +1);
  }
}

RolloutSnapshot Rollout::make_records(RolloutId id, const StartRollout& start, Instant now) {
  RolloutSnapshot snapshot{{.id = id,
                            .name = start.name,
                            .plan = start.plan,
                            .started = now,
                            .policy = {start.plan, &start.plan->policy},
                            .manner = start.manner}};
  for (const PlannedPod& pod : start.plan->pods) {
    snapshot.pods.push_back({.rollout = id, .position = snapshot.pods.size(), .wave = pod.wave, .since = now});
  }
  return snapshot;
}

void Rollout::begin() {
  out_.changes.insert(out_.changes.end(), pods_.begin(), pods_.end());
  if (!pods_.empty()) open_wave();
}

bool Rollout::is_overridden(Gate gate) const {
  const auto found = record_.overrides.find(gate);
  return found != record_.overrides.end() && out_.at < found->second;
}

OnFail Rollout::on_fail(Gate gate) const {
  if (is_overridden(gate)) return OnFail::observe;
  // Whatever the policy, nothing leaves quarantine on a failed gate.
  if (plan().purpose == Purpose::repair) return OnFail::rollback;
  // A leak keeps a validation from starting too.
  return plan().only_validates() && gate != Gate::before ? OnFail::observe : policy().on_fail(gate);
}

std::optional<std::size_t> Rollout::position_of(PodId pod) const {
  const auto found = positions_.find(pod);
  return found == positions_.end() ? std::nullopt : std::optional{found->second};
}

std::size_t Rollout::count(std::size_t wave, PodState state) const {
  const auto found = counts_[wave].find(state);
  return found == counts_[wave].end() ? 0 : static_cast<std::size_t>(found->second);
}

void Rollout::index(const PodRecord& pod, int change) {
  counts_[pod.wave][pod.state] += change;
  if (is_final(pod.state)) return;
  if (pod.state == PodState::staged)
    change > 0 ? drain_queue_.add({pod.wave, pod.position}) : drain_queue_.remove({pod.wave, pod.position});
  if (change > 0) {
    queues_[pod.state].insert({pod.wave, pod.position});
  } else {
    queues_[pod.state].erase({pod.wave, pod.position});
  }
}

void Rollout::store(PodRecord pod) {
  PodRecord& held = pods_[pod.position];
  index(held, -1);
  held = std::move(pod);
  index(held, +1);
  out_.changes.emplace_back(held);
  progressed_ = true;
  ++revision_;
}

void Rollout::update(PodRecord pod) {
  if (pod.state == pods_[pod.position].state) return store(std::move(pod));

  const PlannedPod& planned = plan().pods[pod.position];
  if (pod.state == PodState::pending && halt_of(planned.platform) != nullptr) pod.state = PodState::not_started;
  pod.since = out_.at;
  if (pod.state != PodState::not_started) {
    out_.events.push_back({.kind = Event::Kind::pod,
                           .rollout = record_.id,
                           .pod = pod_ids_[pod.position],
                           .text = trays_of(planned) + describe(pod),
                           .outcome = name_of(pod.state)});
  }
  store(pod);
  const bool is_new_failure = has_failed(pod) && pod.state != PodState::rolled_back;
  if (is_new_failure && plan().purpose == Purpose::rollback) check_failed_pods();
  if (!plan().is_update()) return;
  if (is_new_failure) {
    check_failed_pods();
    check_canaries(planned.platform);
  }
  if (is_final(pod.state) && pod.state != PodState::updated)
    replace_canary(pod.position, changed_targets(plan(), planned));
  // It was past its gates when the release was blamed.
  if (const Halt* halt = halt_of(planned.platform);
      pod.state == PodState::updated && !pod.recalled && halt != nullptr && halt->recalls)
    recall(pod.position, "the release is blamed");
}

void Rollout::move(std::size_t position, PodState state, std::string note) {
  PodRecord pod = pods_[position];
  pod.state = state;
  pod.note = std::move(note);
  update(std::move(pod));
}

/// One canary may be lost to its hardware. A second is not put down to chance.
void Rollout::check_canaries(const std::string& platform) {
  if (has_canary_passed() || halt_of(platform) != nullptr) return;
  const auto failed = std::ranges::count_if(
      pods_, [&](const PodRecord& pod) { return has_failed(pod) && plan().pods[pod.position].platform == platform; });
  if (failed > 1)
    halt({.platform = plan().all_or_nothing ? "" : platform, .gate = "canary", .reason = "a second canary failed"});
}

void Rollout::replace_canary(std::size_t position, std::set<std::size_t> untried) {
  const PlannedPod& planned = plan().pods[position];
  if (untried.empty() || pods_[position].wave > 0 || has_canary_passed() || halt_of(planned.platform) != nullptr)
    return;
  std::vector<Turn> chosen;
  for (const Turn turn : in_state(PodState::pending)) {
    if (turn.wave == 0 || plan().pods[turn.position].keeps_wave) continue;
    std::size_t gain = 0;
    for (const std::size_t target : changed_targets(plan(), plan().pods[turn.position])) gain += untried.erase(target);
    if (gain > 0) chosen.push_back(turn);
    if (untried.empty()) break;
  }
  for (const Turn turn : chosen) {
    PodRecord stand_in = pods_[turn.position];
    stand_in.wave = 0;
    store(std::move(stand_in));
    announce(Event::Kind::wave,
             fmt::format("{} replaces {} as a canary", plan().pods[turn.position].name, planned.name));
  }
}

void Rollout::count_trays(std::size_t position, std::size_t passed, std::size_t failed) {
  PodRecord pod = pods_[position];
  pod.trays_passed += passed;
  pod.trays_failed += failed;
  store(std::move(pod));
  const std::string& platform = plan().pods[position].platform;
  FailureRateTest& test = failure_rates_[platform];
  test.add(passed, failed);
  if (failed > 0 && test.blames_release()) {
    blame(platform, "failure-rate",
          fmt::format("{} of {} trays failed, more than hardware faults explain", test.failed(), test.total()));
  }
}

void Rollout::visit_closed() {
  --open_visits_;
  progressed_ = true;
}

void Rollout::check_failed_pods() {
  const auto failed = static_cast<std::size_t>(std::ranges::count_if(pods_, has_failed));
  const std::size_t allowed = policy().failed_pods.of(pods_.size());
  const auto goes_on = [&](const PlannedPod& pod) { return halt_of(pod.platform) == nullptr; };
  if (failed <= allowed || std::ranges::none_of(plan().pods, goes_on)) return;
  halt({.gate = "failed_pods",
        .reason = fmt::format("{} failed, and failed_pods allows {}", count_of(failed, "pod"), allowed)});
}

void Rollout::blame(const std::string& platform, std::string gate, std::string reason, bool recalls) {
  // What goes back, or is repaired, has no release to blame.
  if (!plan().is_update()) return;
  Halt blamed{.platform = plan().all_or_nothing ? "" : platform,
              .gate = std::move(gate),
              .reason = std::move(reason),
              .blames_release = true,
              .recalls = recalls || policy().rollback == RollbackScope::platform};
  const Halt* earlier = halt_of(blamed.platform);
  if (earlier == nullptr || gravity(*earlier) < gravity(blamed)) halt(std::move(blamed));
}

void Rollout::halt(Halt halt) {
  halt.wave = plan().waves[record_.wave].name;
  record_.halts.push_back(halt);
  std::string_view reason = halt.reason;
  if (reason.starts_with(halt.gate + " failed")) reason.remove_prefix(halt.gate.size() + 1);
  announce(Event::Kind::halt,
           fmt::format("{} halted by {}: {}", halt.platform.empty() ? "rollout" : halt.platform, halt.gate, reason),
           Notice::Kind::halt);
  newly_stopped_ = true;
  for (const Turn turn : std::set{in_state(PodState::pending)}) {
    if (halt_of(plan().pods[turn.position].platform) != nullptr) move(turn.position, PodState::not_started);
  }
  for (std::size_t position = 0; halt.recalls && position < pods_.size(); ++position) {
    if (halt.platform.empty() || halt.platform == plan().pods[position].platform)
      recall(position, halt.gate == rollback_gate ? halt.reason : "the release is blamed");
  }
}

const Halt* Rollout::halt_of(const std::string& platform) const {
  const Halt* found = nullptr;
  for (const Halt& halt : record_.halts) {
    if ((halt.platform == platform || halt.platform.empty()) && (found == nullptr || gravity(halt) > gravity(*found)))
      found = &halt;
  }
  return found;
}

void Rollout::pause(std::string reason) {
  if (is_paused()) return;
  record_.state = RolloutState::paused;
  record_.pause_reason = std::move(reason);
  record_.stalled_since.reset();
  newly_stopped_ = true;
  announce(Event::Kind::pause, "paused: " + record_.pause_reason, Notice::Kind::pause);
}

void Rollout::pause_for_gate(const std::string& platform, std::string gate, std::string reason) {
  if (is_paused()) return;
  record_.paused_by_gate = Halt{platform, std::move(gate), plan().waves[record_.wave].name, reason};
  pause(std::move(reason));
}

void Rollout::set_standing(Standing standing) {
  // Pods may be waiting for a site's gate to pass.
  progressed_ |= standing.gate == Gate::site;
  const auto same = std::ranges::find_if(record_.standings, [&](const Standing& other) {
    return other.gate == standing.gate && other.name == standing.name && other.platform == standing.platform;
  });
  if (same == record_.standings.end()) {
    record_.standings.push_back(std::move(standing));
  } else {
    *same = std::move(standing);
  }
  out_.changes.emplace_back(record_);
}

void Rollout::add_busy_gpu_time(Duration time) {
  record_.busy_gpu_time += time;
  out_.changes.emplace_back(record_);
}

void Rollout::resume() {
  record_.paused_by_gate.reset();
  record_.state = RolloutState::running;
  record_.paused_by_person = false;
  record_.pause_reason.clear();
  save();
}

const WaveRule& Rollout::rule_of(std::size_t wave) const {
  static const WaveRule of_other_purposes;
  return plan().is_update() ? *policy().wave(plan().waves[wave].name) : of_other_purposes;
}

Duration Rollout::bake_of(std::size_t wave) const {
  if (!plan().is_update()) return {};
  // A bake guards the next wave, so the last has none.
  const Duration bake = wave + 1 == plan().waves.size() ? Duration{} : rule_of(wave).bake;
  return is_watched(wave) ? std::max(bake, policy().interruptions.watch) : bake;
}

bool Rollout::is_wave_done(std::size_t wave) const {
  return std::ranges::all_of(unfinished_states, [&](PodState state) { return count(wave, state) == 0; });
}

bool Rollout::has_canary_passed() const {
  return record_.wave > 0 || record_.bake_ends;
}

/// Whether the gates have any pod to judge that no halt has settled.
bool Rollout::has_watch_ahead() const {
  return is_judged() && std::ranges::any_of(pods_, [&](const PodRecord& pod) {
           return pod.state == PodState::updated && halt_of(plan().pods[pod.position].platform) == nullptr;
         });
}

bool Rollout::is_all_done() const {
  return std::ranges::all_of(queues_, [](const auto& queue) { return queue.second.empty(); });
}

bool Rollout::is_watched(std::size_t wave) const {
  const auto& waves = plan().waves;
  return wave + 1 == waves.size() ? waves[wave].name != holdback_wave : waves[wave + 1].name == holdback_wave;
}

void Rollout::advance(const std::function<std::optional<Hold>()>& close_wave) {
  if (record_.ended) return;
  if (is_all_done()) {
    const bool goes_on = has_watch_ahead();
    if (record_.bake_ends > out_.at && !(goes_on && is_watched(record_.wave))) {
      record_.bake_ends = out_.at;
      announce(Event::Kind::wave, "no pod is left to bake for");
    }
    if (!goes_on) return open_visits_ == 0 ? end() : void();
  }
  if (was_reopened()) return;
  // Only the canary waits for the trays that its pods went on without.
  while (!is_paused() && is_wave_done(record_.wave) && (has_canary_passed() || open_visits_ == 0)) {
    if (!record_.bake_ends) begin_bake();
    if (record_.bake_ends > out_.at || close_wave() || is_paused()) return;
    if (record_.wave + 1 == plan().waves.size()) return open_visits_ == 0 && is_all_done() ? end() : void();
    record_.bake_ends.reset();
    ++record_.wave;
    open_wave();
  }
}

void Rollout::begin_bake() {
  const std::size_t wave = record_.wave;
  const bool is_worth_it = is_watched(wave) ? has_watch_ahead() : !is_all_done() && count(wave, PodState::updated) > 0;
  const Duration bake = is_worth_it ? bake_of(wave) : Duration{};
  record_.bake_ends = out_.at + bake;
  record_.busy_gpu_time = {};
  if (bake == Duration{}) return save();
  const bool is_watch = is_watched(wave) && bake == policy().interruptions.watch;
  announce(Event::Kind::wave, fmt::format("wave {} is done and {} for {}", plan().waves[wave].name,
                                          is_watch ? "is watched" : "bakes", format_duration(bake)));
}

void Rollout::open_wave() {
  record_.wave_opened = out_.at;
  const std::string wave =
      fmt::format("wave {} of {}, {},", record_.wave + 1, plan().waves.size(), plan().waves[record_.wave].name);
  const auto approval = is_wave_done(record_.wave) ? std::nullopt : hold_for_approval(record_.wave);
  if (!approval) return announce(Event::Kind::wave, wave + " opens");
  announce(Event::Kind::wave, fmt::format("{} waits for approval: {}", wave, approval->command),
           Notice::Kind::approval);
}

void Rollout::end() {
  const bool is_aborted = std::ranges::count(record_.halts, abort_gate, &Halt::gate) > 0;
  record_.state = is_aborted ? RolloutState::aborted : RolloutState::halted;
  if (record_.halts.empty()) record_.state = RolloutState::completed;
  const auto was_recalled = [](const PodRecord& pod) { return pod.recalled.has_value(); };
  const bool is_taken_back =
      std::ranges::any_of(pods_, was_recalled) || std::ranges::count(record_.halts, rollback_gate, &Halt::gate) > 0;
  if (is_taken_back && std::ranges::count(pods_, PodState::updated, &PodRecord::state) == 0)
    record_.state = RolloutState::rolled_back;
  record_.ended = out_.at;
  record_.bake_ends.reset();
  record_.paused_by_gate.reset();
  record_.stalled_since.reset();
  record_.pause_reason.clear();
  const auto reached = std::ranges::count_if(pods_, [&](const PodRecord& pod) {
    return plan().purpose == Purpose::quarantine ? pod.state == PodState::quarantined : is_success(pod.state);
  });
  announce(
      Event::Kind::rollout,
      fmt::format("rollout {} {} after {}, with {} of {} as planned", record_.name, name_of(record_.state),
                  format_duration(out_.at - record_.started - record_.dormant), reached, count_of(pods_.size(), "pod")),
      Notice::Kind::end);
  out_.events.back().outcome = name_of(record_.state);
}

void Rollout::watch_stall(const std::optional<Hold>& cause) {
  if (cause.has_value() != record_.stalled_since.has_value()) {
    record_.stalled_since = cause ? std::optional{out_.at} : std::nullopt;
    announce(Event::Kind::trouble, cause ? "stalled, waiting for " + cause->reason : "no longer stalled");
  } else if (cause && out_.at >= *record_.stalled_since + longest_stall) {
    std::string reason = fmt::format("it waited {} for {}", format_duration(longest_stall), cause->reason);
    record_.stalled_since.reset();
    cause->stall == Hold::Stall::halts ? halt({.gate = "limits", .reason = std::move(reason)})
                                       : pause(std::move(reason));
  }
}

std::optional<Instant> Rollout::wake() const {
  if (is_paused()) return std::nullopt;
  if (record_.stalled_since) return *record_.stalled_since + longest_stall;
  return record_.bake_ends > out_.at ? record_.bake_ends : std::nullopt;
}

std::optional<Hold> Rollout::hold() const {
  if (is_paused()) return Hold{.reason = "a person, because " + record_.pause_reason, .command = command("resume")};
  if (!record_.bake_ends) return hold_for_approval(record_.wave);
  const std::string& wave = plan().waves[record_.wave].name;
  if (record_.bake_ends <= out_.at)
    return Hold{.reason = fmt::format("the gates of wave {}", wave), .since = record_.bake_ends};
  return Hold{.reason = fmt::format("wave {} to bake", wave),
              .since = *record_.bake_ends - bake_of(record_.wave),
              .until = record_.bake_ends};
}

std::optional<Hold> Rollout::hold_for_approval(std::size_t wave) const {
  const WaveRule& rule = rule_of(wave);
  if (rule.approval == Approval::none || record_.manner.approvals_given || record_.approved_waves.contains(rule.name)) {
    return std::nullopt;
  }
  const std::string by = rule.approval == Approval::second_person ? " by someone other than " + plan().author : "";
  return Hold{.reason = fmt::format("the approval of wave {}{}", rule.name, by),
              .command = command("approve " + rule.name)};
}

std::optional<Hold> Rollout::hold_on_staging(std::size_t wave) const {
  if (is_paused()) return hold();
  if (wave > 0 && !has_canary_passed()) return Hold{"the canary to pass"};
  for (std::size_t earlier = record_.wave; earlier <= wave; ++earlier) {
    if (auto approval = is_wave_done(earlier) ? std::nullopt : hold_for_approval(earlier)) return approval;
  }
  const Freeze* freeze = freezing() == Freezes::kept && plan().keeps_calendar()
                             ? policy().calendar.freeze_during(out_.at, Duration{1})
                             : nullptr;
  if (freeze != nullptr) return Hold{.reason = fmt::format("the freeze {} to end", freeze->name), .until = freeze->to};
  return std::nullopt;
}

std::optional<Hold> Rollout::hold_on_draining(std::size_t wave) const {
  if (auto own = hold()) return own;
  if (wave > record_.wave) return Hold{fmt::format("wave {} to finish", plan().waves[record_.wave].name)};
  return std::nullopt;
}

void Rollout::trade_waves(std::size_t first, std::size_t second) {
  PodRecord one = pods_[first];
  PodRecord other = pods_[second];
  std::swap(one.wave, other.wave);
  out_.events.push_back({.kind = Event::Kind::pod,
                         .rollout = record_.id,
                         .pod = pod_ids_[first],
                         .text = fmt::format("is free sooner than {}, and takes its place in wave {}",
                                             plan().pods[second].name, plan().waves[one.wave].name)});
  store(std::move(one));
  store(std::move(other));
}

void Rollout::save() {
  out_.changes.emplace_back(record_);
  ++revision_;
  progressed_ = true;
}

void Rollout::announce(Event::Kind kind, std::string text, std::optional<Notice::Kind> notice) {
  save();
  if (notice) out_.notices.push_back({*notice, record_.name, text});
  out_.events.push_back({.kind = kind, .rollout = record_.id, .text = std::move(text)});
}

}  // namespace podwave
