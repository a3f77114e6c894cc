#include "db/rollout_reader.hpp"

#include <fmt/core.h>

#include "db/encodings.hpp"

namespace podwave::db {

std::optional<RolloutSnapshot> read_rollout(Connection& connection, RolloutId id,
                                            const std::function<std::shared_ptr<const Plan>()>& plan_of) {
  RolloutSnapshot snapshot;
  RolloutRecord& record = snapshot.record;
  std::string approved;
  std::string standings;
  std::string paused_platform;
  std::optional<std::string> amended;
  std::optional<std::string> paused_by_gate;
  if (!connection.query("SELECT name, rollouts.* FROM rollouts JOIN plans ON id = rollout WHERE id = ?", id)
           .next(record.name, record.id, record.state, record.started, record.ended, record.wave, record.wave_opened,
                 record.bake_ends, record.stalled_since, record.pause_reason, record.paused_by_person,
                 record.manner.urgent, record.manner.stepwise, record.manner.approvals_given, approved, amended,
                 standings, record.busy_gpu_time, paused_by_gate, paused_platform, record.dormant)) {
    return std::nullopt;
  }
  record.plan = plan_of();
  record.policy = amended ? decode_policy(*amended) : std::shared_ptr<const Policy>{record.plan, &record.plan->policy};
  record.approved_waves = decode_names(approved);
  record.standings = decode_standings(standings);
  if (paused_by_gate)
    record.paused_by_gate =
        Halt{paused_platform, *paused_by_gate, record.plan->waves.at(record.wave).name, record.pause_reason};
  auto overrides = connection.query("SELECT gate, until FROM overrides WHERE rollout = ?", id);
  for (std::pair<Gate, Instant> entry; overrides.next(entry.first, entry.second);) record.overrides.insert(entry);

  auto halts = connection.query(
      "SELECT platform, gate, wave, reason, blames_release, recalls FROM halts WHERE rollout = ? ORDER BY number", id);
  for (Halt halt; halts.next(halt.platform, halt.gate, halt.wave, halt.reason, halt.blames_release, halt.recalls);) {
    record.halts.push_back(halt);
  }
  auto pods = connection.query("SELECT * FROM rollout_pods WHERE rollout = ? ORDER BY position", id);
  std::string replanned;
  std::string configurations;
  for (PodRecord pod;
       pods.next(pod.rollout, pod.position, pod.wave, pod.state, pod.since, pod.touched, pod.staging_time, pod.drained,
                 pod.emptied, pod.returned, pod.trays_passed, pod.trays_failed, pod.devices_quarantined, pod.note,
                 pod.staged, pod.expected, pod.performance_before, pod.performance_after, pod.recalled, pod.recall_time,
                 replanned, configurations, pod.earlier_time_out);) {
    pod.configurations = decode_configurations(configurations);
    pod.replanned = decode_replanned(replanned);
    snapshot.pods.push_back(pod);
  }
  if (snapshot.pods.size() != record.plan->pods.size()) {
    throw connection.damage(fmt::format("rollout {} has other pods than its plan", record.name));
  }
  return snapshot;
}

}  // namespace podwave::db
