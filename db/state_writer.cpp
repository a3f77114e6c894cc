#include "db/database.hpp"
#include "db/encodings.hpp"
#include "db/installs.hpp"
#include "db/service_record.hpp"
#include "db/step_kind.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

struct ChangeWriter {
  Connection& connection;
  Sightings& sightings;
  Verdicts& verdicts;
  const Fleet& fleet;
  Instant at;

  [[nodiscard]] std::optional<std::string_view> name_of_device(std::optional<DeviceId> device) const {
    return device ? std::optional<std::string_view>{fleet[*device].name} : std::nullopt;
  }

  void operator()(const RolloutRecord& rollout) const {
    const auto& gate_pause = rollout.paused_by_gate;
    const bool is_amended = rollout.policy.get() != &rollout.plan->policy;
    connection.run("REPLACE INTO rollouts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   rollout.id, rollout.state, rollout.started, rollout.ended, rollout.wave, rollout.wave_opened,
                   rollout.bake_ends, rollout.stalled_since, rollout.pause_reason, rollout.paused_by_person,
                   rollout.manner.urgent, rollout.manner.stepwise, rollout.manner.approvals_given,
                   encode(rollout.approved_waves), is_amended ? std::optional{rollout.policy->source} : std::nullopt,
                   encode(rollout.standings), rollout.busy_gpu_time,
                   gate_pause ? std::optional{gate_pause->gate} : std::nullopt, gate_pause ? gate_pause->platform : "",
                   rollout.dormant);
    for (const auto& [gate, until] : rollout.overrides)
      connection.run("REPLACE INTO overrides VALUES (?, ?, ?)", rollout.id, gate, until);
    for (std::size_t number = 0; const Halt& halt : rollout.halts) {
      connection.run("REPLACE INTO halts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rollout.id, number++, halt.platform,
                     halt.gate, halt.wave, halt.reason, halt.blames_release, halt.recalls);
    }
  }

  void operator()(const PodRecord& pod) const {
    connection.run(
        "REPLACE INTO rollout_pods VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        pod.rollout, pod.position, pod.wave, pod.state, pod.since, pod.touched, pod.staging_time, pod.drained,
        pod.emptied, pod.returned, pod.trays_passed, pod.trays_failed, pod.devices_quarantined, pod.note, pod.staged,
        pod.expected, pod.performance_before, pod.performance_after, pod.recalled, pod.recall_time,
        encode(pod.replanned), encode(pod.configurations), pod.earlier_time_out);
  }

  void operator()(const VisitRecord& visit) const {
    connection.run("REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", visit.id, visit.rollout, visit.position,
                   visit.kind, visit.opened, visit.admitted, visit.retreat, visit.closed, encode(visit.asking),
                   encode(visit.permitted));
  }

  void operator()(const StepsAdded& added) const {
    for (std::size_t number = added.first.index(); const Step& step : added.steps) {
      connection.run(
          "INSERT INTO steps (id, name, kind, device, change, takes_ms, follows) VALUES (? << 24 | ?, ?, ?, ?, ?, ?, "
          "?)",
          added.visit, number++, step.spec->name, kind_of(*step.spec), name_of_device(step.device), step.change,
          step.takes, encode(step.after));
    }
  }

  void operator()(const StepUpdate& update) const {
    const StepProgress& step = update.progress;
    connection.run(
        "UPDATE steps SET state = ?, attempt = ?, failures = ?, had_effect = ?, started_at = ?, ended_at = ?, "
        "until = ?, seen_before = ?, fault = ?, note = ?, marks = ? WHERE id = ? << 24 | ?",
        step.state, step.attempt, step.failures, step.had_effect, step.started, step.ended, step.until,
        step.before ? std::optional{encode(*step.before)} : std::nullopt, step.fault, step.note, encode(step.marks),
        update.visit, update.step);
    if (step.state == StepState::running && step.before) note_effect(connection, update.visit, update.step, at);
  }

  void operator()(const Quarantine& quarantine) const {
    connection.run("INSERT INTO quarantines (pod, device, since, reason, serial) VALUES (?, ?, ?, ?, ?)",
                   fleet[quarantine.pod].name, name_of_device(quarantine.device), quarantine.since, quarantine.reason,
                   quarantine.device ? latest_serial(connection, fleet[*quarantine.device].name) : "");
  }

  // A device is found by its own name, as it may have moved to another pod.
  void operator()(const QuarantineTold& told) const {
    connection.run(
        "UPDATE quarantines SET told = 1 WHERE lifted_at IS NULL AND (device = ? OR (device IS NULL AND pod = ?))",
        name_of_device(told.device), told.device ? "" : fleet[told.pod].name);
  }

  void operator()(const QuarantineLifted& lifted) const {
    connection.run(
        "UPDATE quarantines SET lifted_at = ?, validated = ? "
        "WHERE lifted_at IS NULL AND (device = ? OR (device IS NULL AND pod = ?))",
        at, lifted.was_validated, name_of_device(lifted.device), lifted.device ? "" : fleet[lifted.pod].name);
  }

  void operator()(const VerdictGiven& given) const { verdicts.record(given, at); }

  void operator()(const WeighedInterruption& weighed) const {
    connection.run("REPLACE INTO interruptions VALUES (?, ?, ?, ?, ?, ?)", weighed.rollout,
                   fleet[weighed.event.device].name, weighed.event.at, weighed.event.job, weighed.hit_updated,
                   weighed.updated_share);
  }

  void operator()(const DeviceSeen& seen) const { sightings.record(fleet[seen.device].name, seen.observation, at); }

  void operator()(const RequestDone& request) const {
    connection.run("UPDATE requests SET done_at = ?, answer = ?, refused = ? WHERE id = ?", at, request.answer.text,
                   request.answer.is_refusal, request.id);
  }

  void operator()(const Restraint& restraint) const {
    connection.run("REPLACE INTO restraints VALUES (?, ?, ?, ?)", restraint.kind, fleet[restraint.pod].name,
                   restraint.since, restraint.origin);
  }

  void operator()(const RestraintLifted& lifted) const {
    connection.run("DELETE FROM restraints WHERE kind = ? AND pod = ?", lifted.kind, fleet[lifted.pod].name);
  }

  void operator()(const Baseline& baseline) const {
    connection.run("REPLACE INTO baselines VALUES (?, ?, ?)", fleet[baseline.pod].name, baseline.component,
                   baseline.rollout);
  }

  void operator()(const BaselinesDropped& dropped) const {
    connection.run("DELETE FROM baselines WHERE pod = ? AND rollout = ?", fleet[dropped.pod].name, dropped.rollout);
  }

  void operator()(const Workload& workload) const {
    connection.run("REPLACE INTO workload VALUES (1, ?)", encode(workload, fleet));
  }
};

std::string list_of(const std::vector<PodId>& pods, const Fleet& fleet) {
  std::string list;
  for (const PodId pod : pods) list.append(list.empty() ? "" : ",").append(fleet[pod].name);
  return list;
}

}  // namespace

void Database::commit(const Decision& decision) {
  Transaction writing{connection_, Transaction::Mode::write};
  const ChangeWriter write{connection_, sightings_, verdicts_, fleet_, decision.at};
  for (const StateChange& change : decision.changes) std::visit(write, change);

  std::vector<JournalEntry> entries;
  entries.reserve(decision.events.size());
  for (const Event& event : decision.events) {
    entries.push_back({.at = decision.at,
                       .kind = event.kind,
                       .rollout = event.rollout,
                       .pod = event.pod ? fleet_[*event.pod].name : std::string{},
                       .device = event.device ? fleet_[*event.device].name : std::string{},
                       .step = std::string{event.step},
                       .component = std::string{event.component},
                       .text = printable(event.text),
                       .asker = event.asker.value_or(Asker{}),
                       .outcome = std::string{event.outcome},
                       .named_pods = list_of(event.named_pods, fleet_)});
  }
  journal_.append(entries);
  writing.commit();
}

}  // namespace podwave::db
