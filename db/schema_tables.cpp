#include "db/schema_parts.hpp"

namespace podwave::db {

const std::string_view first_tables = R"sql(
-- The roster: what the fleet file has said, so that the history can be read without it.
CREATE TABLE site (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  clock_speed INTEGER NOT NULL,
  clock_epoch INTEGER NOT NULL,
  roster_digest TEXT NOT NULL,
  is_rehearsal INTEGER NOT NULL DEFAULT 0,
  -- Set in a copy that nothing is added to.
  as_of INTEGER,
  scheduled_scan_at INTEGER,
  -- Where `db migrate` has taken this history.
  moved_to TEXT
) STRICT;

CREATE TABLE fleet_files (
  path TEXT PRIMARY KEY,
  sha256 TEXT NOT NULL
) STRICT;

CREATE TABLE pods (
  name TEXT PRIMARY KEY,
  platform TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  state TEXT NOT NULL,
  listed_at INTEGER NOT NULL,
  dropped_at INTEGER
) STRICT, WITHOUT ROWID;

-- While the fleet file had a pod in repair or absent.
CREATE TABLE absences (
  pod TEXT NOT NULL,
  since INTEGER,
  until INTEGER
) STRICT;

CREATE TABLE labels (
  pod TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (pod, key, value)
) STRICT, WITHOUT ROWID;

-- A row for each pod that a device has been in.
CREATE TABLE devices (
  name TEXT NOT NULL,
  pod TEXT NOT NULL,
  role TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  is_listed INTEGER NOT NULL,
  PRIMARY KEY (name, pod)
) STRICT, WITHOUT ROWID;
CREATE INDEX devices_by_pod ON devices (pod);

CREATE TABLE platform_aliases (
  platform TEXT NOT NULL,
  alias TEXT NOT NULL,
  PRIMARY KEY (platform, alias)
) STRICT, WITHOUT ROWID;

-- The inventory entries that profiles and plans have counted to each component.
CREATE TABLE component_entries (
  platform TEXT NOT NULL,
  component TEXT NOT NULL,
  pattern TEXT NOT NULL,
  PRIMARY KEY (platform, component, pattern)
) STRICT, WITHOUT ROWID;

CREATE TABLE plans (
  rollout INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  digest TEXT NOT NULL UNIQUE,
  release TEXT NOT NULL,
  purpose TEXT NOT NULL,
  author TEXT NOT NULL,
  applied_by TEXT NOT NULL,
  outline TEXT NOT NULL,
  content TEXT NOT NULL
) STRICT;

-- The names behind the numbers by which other tables point into a plan.
CREATE TABLE planned_pods (
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  pod TEXT NOT NULL,
  platform TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  -- If the plan is for some of its devices alone: those, with commas between them.
  only_devices TEXT NOT NULL,
  PRIMARY KEY (rollout, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX planned_pods_by_pod ON planned_pods (pod);

CREATE TABLE planned_waves (
  rollout INTEGER NOT NULL,
  wave INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (rollout, wave)
) STRICT, WITHOUT ROWID;

CREATE TABLE planned_changes (
  rollout INTEGER NOT NULL,
  change INTEGER NOT NULL,
  component TEXT NOT NULL,
  PRIMARY KEY (rollout, change)
) STRICT, WITHOUT ROWID;

CREATE TABLE planned_versions (
  rollout INTEGER NOT NULL,
  change INTEGER NOT NULL,
  is_way_back INTEGER NOT NULL,
  pattern TEXT NOT NULL,
  version TEXT NOT NULL
) STRICT;
CREATE INDEX planned_versions_by_change ON planned_versions (rollout, change);

-- A step that was under way at such a moment may have ended long before it was seen to.
CREATE TABLE controller_starts (
  at INTEGER PRIMARY KEY
) STRICT;

CREATE TABLE requests (
  id INTEGER PRIMARY KEY,
  rollout INTEGER REFERENCES plans,
  wish TEXT NOT NULL,
  person TEXT NOT NULL,
  reason TEXT NOT NULL,
  ticket TEXT NOT NULL,
  done_at INTEGER,
  answer TEXT,
  refused INTEGER
) STRICT;
CREATE INDEX open_requests ON requests (id) WHERE done_at IS NULL;

CREATE TABLE rollouts (
  id INTEGER PRIMARY KEY REFERENCES plans,
  state TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  wave INTEGER NOT NULL,
  wave_opened_at INTEGER NOT NULL,
  bake_ends_at INTEGER,
  stalled_since INTEGER,
  pause_reason TEXT NOT NULL,
  paused_by_person INTEGER NOT NULL,
  urgent INTEGER NOT NULL,
  stepwise INTEGER NOT NULL,
  approvals_given INTEGER NOT NULL,
  approved_waves TEXT NOT NULL,
  amended_policy TEXT,
  standings TEXT NOT NULL,
  busy_gpu_ms INTEGER NOT NULL,
  paused_by_gate TEXT,
  paused_platform TEXT NOT NULL,
  dormant_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE overrides (
  rollout INTEGER NOT NULL,
  gate TEXT NOT NULL,
  until INTEGER NOT NULL,
  PRIMARY KEY (rollout, gate)
) STRICT;

CREATE TABLE halts (
  rollout INTEGER NOT NULL,
  number INTEGER NOT NULL,
  platform TEXT NOT NULL,
  gate TEXT NOT NULL,
  wave TEXT NOT NULL,
  reason TEXT NOT NULL,
  blames_release INTEGER NOT NULL,
  recalls INTEGER NOT NULL,
  PRIMARY KEY (rollout, number)
) STRICT;

CREATE TABLE rollout_pods (
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  wave INTEGER NOT NULL,
  state TEXT NOT NULL,
  since INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  staging_ms INTEGER NOT NULL,
  drained_at INTEGER,
  emptied_at INTEGER,
  returned_at INTEGER,
  trays_passed INTEGER NOT NULL,
  trays_failed INTEGER NOT NULL,
  devices_quarantined INTEGER NOT NULL,
  note TEXT NOT NULL,
  staged INTEGER NOT NULL,
  expected_ms INTEGER NOT NULL,
  performance_before REAL,
  performance_after REAL,
  recalled_at INTEGER,
  recall_ms INTEGER NOT NULL,
  replanned TEXT NOT NULL,
  configurations TEXT NOT NULL,
  earlier_out_ms INTEGER NOT NULL,
  PRIMARY KEY (rollout, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE visits (
  id INTEGER PRIMARY KEY,
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  admitted INTEGER NOT NULL,
  retreat TEXT,
  closed_at INTEGER,
  asking TEXT NOT NULL,
  permitted TEXT NOT NULL
) STRICT;
CREATE INDEX open_visits ON visits (id) WHERE closed_at IS NULL;
CREATE INDEX visits_by_pod ON visits (rollout, position);

-- A visit's steps are the range of ids from `visit << 24`. One integer is the quickest key, and they change often.
CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  device TEXT,
  change INTEGER,
  takes_ms INTEGER NOT NULL,
  follows TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  attempt INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  had_effect INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER,
  ended_at INTEGER,
  until INTEGER,
  seen_before TEXT,
  fault TEXT NOT NULL DEFAULT '',
  note TEXT NOT NULL DEFAULT '',
  marks TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE quarantines (
  pod TEXT NOT NULL,
  device TEXT,
  since INTEGER NOT NULL,
  reason TEXT NOT NULL,
  serial TEXT NOT NULL,
  told INTEGER NOT NULL DEFAULT 0,
  lifted_at INTEGER,
  validated INTEGER
) STRICT;

CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  rollout INTEGER NOT NULL,
  gate TEXT NOT NULL,
  step TEXT NOT NULL,
  platform TEXT NOT NULL,
  pod TEXT NOT NULL,
  device TEXT NOT NULL,
  serial TEXT NOT NULL,
  kind TEXT NOT NULL,
  fault TEXT NOT NULL,
  detail TEXT NOT NULL,
  -- A JSON array of [name, value, least, most]. A limit that there is not is null, or left off the end.
  figures TEXT NOT NULL,
  -- Sums of some of the figures, so that worn memory is found without parsing them.
  remapped_rows REAL,
  uncorrected_errors REAL,
  host_errors REAL,
  -- Likewise, what a device's GPUs drew together under stress.
  held_watts REAL,
  -- Compressed with zstd, or empty.
  output BLOB NOT NULL
) STRICT;
CREATE INDEX verdicts_by_device ON verdicts (device) WHERE device != '';
CREATE INDEX verdicts_by_pod ON verdicts (pod) WHERE device = '';
CREATE INDEX verdicts_by_rollout ON verdicts (rollout);
CREATE INDEX memory_readings ON verdicts (id, at, rollout, serial, device, remapped_rows, uncorrected_errors, host_errors)
  WHERE coalesce(remapped_rows, uncorrected_errors, host_errors) IS NOT NULL;
CREATE INDEX stress_readings ON verdicts (rollout, at, pod, held_watts) WHERE held_watts IS NOT NULL;

-- Those that a rollout's gate has weighed.
CREATE TABLE interruptions (
  rollout INTEGER NOT NULL,
  device TEXT NOT NULL,
  at INTEGER NOT NULL,
  job TEXT NOT NULL,
  hit_updated INTEGER NOT NULL,
  updated_share REAL,
  UNIQUE (rollout, device)
) STRICT;

-- All that the site's records had, for the times in `watches`.
CREATE TABLE interruption_log (
  at INTEGER NOT NULL,
  device TEXT NOT NULL,
  pod TEXT NOT NULL,
  job TEXT NOT NULL,
  PRIMARY KEY (at, device)
) STRICT, WITHOUT ROWID;

CREATE TABLE watches (
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  noted_at INTEGER NOT NULL,
  source TEXT NOT NULL
) STRICT;

CREATE TABLE restraints (
  kind TEXT NOT NULL,
  pod TEXT NOT NULL,
  since INTEGER NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (kind, pod)
) STRICT;

CREATE TABLE baselines (
  pod TEXT NOT NULL,
  component TEXT NOT NULL,
  rollout INTEGER NOT NULL,
  PRIMARY KEY (pod, component, rollout)
) STRICT, WITHOUT ROWID;

-- What the schedulers last said, in one row.
CREATE TABLE workload (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  content TEXT NOT NULL
) STRICT;

CREATE TABLE pins (
  address TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  pinned_at INTEGER NOT NULL
) STRICT;

-- Most devices run the same versions, so each distinct inventory is stored once.
CREATE TABLE inventories (
  id INTEGER PRIMARY KEY,
  entries TEXT NOT NULL,
  traits TEXT NOT NULL,
  obstacles TEXT NOT NULL,
  inactive TEXT NOT NULL,
  staged TEXT NOT NULL,
  software_ids TEXT NOT NULL
) STRICT;

CREATE TABLE sightings (
  id INTEGER PRIMARY KEY,
  device TEXT NOT NULL,
  serial TEXT NOT NULL,
  inventory INTEGER NOT NULL REFERENCES inventories,
  first_seen_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL,
  domain TEXT NOT NULL,
  -- A later scan did not hear the device name it.
  is_domain_doubted INTEGER NOT NULL,
  pod TEXT NOT NULL,
  origin TEXT NOT NULL,
  rollout INTEGER,
  -- It came to be so between this and first_seen_at.
  changed_after INTEGER,
  -- What podwave had begun to install before that, and what it has since, of which no reading has told.
  installed TEXT NOT NULL,
  installing TEXT NOT NULL,
  installing_since INTEGER
) STRICT;
CREATE INDEX sightings_by_device ON sightings (device, id);
CREATE INDEX sightings_by_serial ON sightings (serial) WHERE serial != '';

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  rollout INTEGER,
  pod TEXT NOT NULL,
  device TEXT NOT NULL,
  step TEXT NOT NULL,
  component TEXT NOT NULL,
  text TEXT NOT NULL,
  person TEXT NOT NULL,
  reason TEXT NOT NULL,
  ticket TEXT NOT NULL,
  outcome TEXT NOT NULL,
  -- With commas between them.
  named_pods TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;
-- Not with NOT IN, for which SQLite builds a table at every insertion.
CREATE INDEX headlines ON events (id) WHERE kind != 'intent' AND kind != 'step' AND kind != 'verdict' AND kind != 'seen';
CREATE INDEX events_by_pod ON events (pod);
CREATE INDEX events_by_time ON events (at);
)sql";

}  // namespace podwave::db
