#include "db/schema_parts.hpp"

namespace podwave::db {

const std::string_view first_views = R"sql(
CREATE VIEW audit_devices AS
SELECT devices.name AS device, pod, role, platform, devices.gpus, is_listed
FROM devices JOIN pods ON pods.name = pod;

CREATE VIEW audit_labels AS
SELECT pod, key, value FROM labels;

CREATE VIEW audit_rollouts AS
SELECT name AS rollout, release, purpose, digest AS plan, author, applied_by, state AS outcome,
  strftime('%Y-%m-%dT%H:%M:%fZ', started_at / 1e3, 'unixepoch') AS started_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', ended_at / 1e3, 'unixepoch') AS ended_at
FROM plans JOIN rollouts ON id = plans.rollout;

CREATE VIEW audit_pods AS
SELECT plans.name AS rollout, pod, platform, gpus, planned_waves.name AS wave, state AS outcome, touched,
  strftime('%Y-%m-%dT%H:%M:%fZ', drained_at / 1e3, 'unixepoch') AS drained_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', emptied_at / 1e3, 'unixepoch') AS emptied_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', returned_at / 1e3, 'unixepoch') AS returned_at,
  (returned_at - emptied_at) / 1e3 AS pod_time_s, staging_ms / 1e3 AS staging_s, note
FROM rollout_pods JOIN planned_pods USING (rollout, position) JOIN planned_waves USING (rollout, wave)
  JOIN plans USING (rollout);

CREATE VIEW audit_steps AS
SELECT plans.name AS rollout, pod, visits.id AS visit, visits.kind AS visit_kind, device, steps.name AS step,
  steps.kind, component, state AS outcome, attempt AS attempts,
  strftime('%Y-%m-%dT%H:%M:%fZ', started_at / 1e3, 'unixepoch') AS started_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', ended_at / 1e3, 'unixepoch') AS ended_at,
  (ended_at - started_at) / 1e3 AS took_s, takes_ms / 1e3 AS usual_s, note
FROM visits JOIN planned_pods USING (rollout, position) JOIN plans USING (rollout)
  CROSS JOIN steps
  LEFT JOIN planned_changes ON planned_changes.rollout = visits.rollout AND planned_changes.change = steps.change
WHERE steps.id >= visits.id << 24 AND steps.id < (visits.id + 1) << 24;

CREATE VIEW audit_events AS
SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, kind, plans.name AS rollout, pod, device,
  step, component, outcome, text, person, reason, ticket, named_pods, hash
FROM events LEFT JOIN plans USING (rollout);

CREATE VIEW audit_versions AS
SELECT device, pod, serial, entry.key AS entry, entry.value AS version,
  strftime('%Y-%m-%dT%H:%M:%fZ', first_seen_at / 1e3, 'unixepoch') AS first_seen_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', last_seen_at / 1e3, 'unixepoch') AS last_seen_at,
  origin, plans.name AS rollout
FROM sightings JOIN inventories ON inventories.id = inventory CROSS JOIN json_each(entries) AS entry
  LEFT JOIN plans USING (rollout);

CREATE VIEW audit_verdicts AS
SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, plans.name AS rollout, gate, step, platform,
  pod, device, serial, kind AS outcome, fault, detail
FROM verdicts LEFT JOIN plans USING (rollout);

CREATE VIEW audit_quarantines AS
SELECT pod, coalesce(device, '') AS device, serial, reason,
  strftime('%Y-%m-%dT%H:%M:%fZ', since / 1e3, 'unixepoch') AS since,
  strftime('%Y-%m-%dT%H:%M:%fZ', lifted_at / 1e3, 'unixepoch') AS lifted_at, validated
FROM quarantines;

CREATE VIEW audit_interruptions AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, pod, device, job FROM interruption_log;
)sql";

}  // namespace podwave::db
