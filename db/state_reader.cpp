#include <fmt/core.h>

#include "db/database.hpp"
#include "db/encodings.hpp"
#include "db/rollout_reader.hpp"
#include "plans/planner/visit_steps.hpp"

namespace podwave::db {

SiteState Database::load() {
  const Transaction reading{connection_, Transaction::Mode::read};
  SiteState state{.quarantines = quarantines(), .restraints = restraints(), .baselines = baselines()};
  if (std::string content; connection_.query("SELECT content FROM workload").next(content))
    state.workload = decode_workload(content, fleet_);
  for (const RolloutListing& listing : rollouts()) {
    if (listing.state && !listing.has_ended()) state.rollouts.push_back(*rollout(listing.id));
  }
  connection_.query("SELECT coalesce(max(id), 0) + 1 FROM visits").next(state.next_visit);
  auto rows = connection_.query("SELECT * FROM visits WHERE closed_at IS NULL ORDER BY id");
  std::string asking;
  std::string permitted;
  for (VisitRecord visit; rows.next(visit.id, visit.rollout, visit.position, visit.kind, visit.opened, visit.admitted,
                                    visit.retreat, visit.closed, asking, permitted);) {
    visit.asking = decode_names(asking);
    visit.permitted = decode_names(permitted);
    state.visits.push_back(load_visit(visit));
  }
  return state;
}

std::optional<RolloutSnapshot> Database::rollout(RolloutId id) {
  const Transaction reading{connection_, Transaction::Mode::read};
  auto snapshot = read_rollout(connection_, id, [&] { return plan_of(id); });
  if (!snapshot) return std::nullopt;
  auto events = connection_.query("SELECT * FROM interruptions WHERE rollout = ? ORDER BY rowid", id);
  WeighedInterruption weighed;
  for (std::string name; events.next(weighed.rollout, name, weighed.event.at, weighed.event.job, weighed.hit_updated,
                                     weighed.updated_share);) {
    const auto device = fleet_.find_device(name);
    if (!device) continue;
    weighed.event.device = *device;
    snapshot->interruptions.push_back(weighed);
  }
  return snapshot;
}

VisitSnapshot Database::load_visit(const VisitRecord& record) {
  const Plan& plan = *plan_of(record.rollout);
  const PlannedPod& pod = plan.pods.at(record.position);
  VisitSnapshot visit{record};
  auto rows = connection_.query(
      "SELECT name, device, change, takes_ms, follows, state, attempt, failures, had_effect, started_at, ended_at, "
      "until, seen_before, fault, note, marks FROM steps WHERE id >= ?1 << 24 AND id < (?1 + 1) << 24 ORDER BY id",
      record.id);
  std::string name;
  std::string follows;
  std::string marks;
  std::optional<std::string> device;
  std::optional<std::string> before;
  Step step;
  StepProgress progress;
  while (rows.next(name, device, step.change, step.takes, follows, progress.state, progress.attempt, progress.failures,
                   progress.had_effect, progress.started, progress.ended, progress.until, before, progress.fault,
                   progress.note, marks)) {
    progress.marks = decode_marks(marks);
    step.spec = visit_steps::find(plan.profile_of(pod), name);
    if (step.spec == nullptr) throw connection_.damage(fmt::format("pod {} has an unknown step, {}", pod.name, name));
    step.device = device ? fleet_.find_device(*device) : std::nullopt;
    if (device && !step.device) {
      throw InputError{
          fmt::format("{} is part of an unfinished rollout, and is no longer in the fleet file; "
                      "put it back, with `state: absent` if it is gone",
                      *device)};
    }
    step.after = decode_steps(follows);
    progress.before = before ? std::optional{decode_reading(*before)} : std::nullopt;
    visit.graph.push_back(step);
    visit.progress.push_back(progress);
  }
  return visit;
}

std::vector<Quarantine> Database::quarantines() {
  auto rows = connection_.query(
      "SELECT pod, device, since, reason, told FROM quarantines WHERE lifted_at IS NULL ORDER BY rowid");
  std::vector<Quarantine> found;
  std::string pod_name;
  std::optional<std::string> device_name;
  for (Quarantine entry; rows.next(pod_name, device_name, entry.since, entry.reason, entry.was_told);) {
    entry.device = device_name ? fleet_.find_device(*device_name) : std::nullopt;
    if (device_name && !entry.device) continue;
    const auto pod = entry.device ? fleet_[*entry.device].pod : fleet_.find_pod(pod_name);
    if (!pod) continue;
    entry.pod = *pod;
    found.push_back(entry);
  }
  return found;
}

std::vector<Baseline> Database::baselines() {
  auto rows = connection_.query("SELECT * FROM baselines ORDER BY pod, component, rollout");
  std::vector<Baseline> found;
  Baseline entry;
  for (std::string name; rows.next(name, entry.component, entry.rollout);) {
    if (const auto pod = fleet_.find_pod(name)) found.push_back({*pod, entry.component, entry.rollout});
  }
  return found;
}

std::vector<Restraint> Database::restraints() {
  auto rows = connection_.query("SELECT * FROM restraints ORDER BY rowid");
  std::vector<Restraint> found;
  Restraint entry;
  for (std::string name; rows.next(entry.kind, name, entry.since, entry.origin);) {
    if (const auto pod = fleet_.find_pod(name)) found.push_back({entry.kind, *pod, entry.since, entry.origin});
  }
  return found;
}

}  // namespace podwave::db
