#include "db/schema.hpp"

#include <array>

#include <fmt/core.h>

namespace podwave::db {
namespace {

constexpr int application_id = 0x706f6477;  // "podw"

constexpr std::string_view first_schema = R"sql(
CREATE TABLE plans (
  rollout INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  digest TEXT NOT NULL UNIQUE,
  content TEXT NOT NULL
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

-- A visit's steps are the range of ids from `visit << 24`. One integer is the quickest key, and they change often.
CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  visit INTEGER AS (id >> 24),
  number INTEGER AS (id & 0xffffff),
  name TEXT NOT NULL,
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
  -- Compressed with zstd, or empty.
  output BLOB NOT NULL
) STRICT;
CREATE INDEX verdicts_by_device ON verdicts (device) WHERE device != '';
CREATE INDEX verdicts_by_pod ON verdicts (pod) WHERE device = '';
CREATE INDEX verdicts_by_rollout ON verdicts (rollout);
CREATE INDEX memory_readings ON verdicts (id, at, rollout, serial, device, remapped_rows, uncorrected_errors, host_errors)
  WHERE coalesce(remapped_rows, uncorrected_errors, host_errors) IS NOT NULL;
CREATE TRIGGER verdicts_are_not_changed BEFORE UPDATE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER verdicts_are_not_deleted BEFORE DELETE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;

CREATE TABLE interruptions (
  rollout INTEGER NOT NULL,
  device TEXT NOT NULL,
  at INTEGER NOT NULL,
  job TEXT NOT NULL,
  hit_updated INTEGER NOT NULL,
  updated_share REAL,
  UNIQUE (rollout, device)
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
  software_ids TEXT NOT NULL,
  UNIQUE (entries, traits, obstacles, inactive, staged, software_ids)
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
  is_domain_doubted INTEGER NOT NULL
) STRICT;
CREATE INDEX sightings_by_device ON sightings (device, id);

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
  hash TEXT NOT NULL
) STRICT;
-- Not with NOT IN, for which SQLite builds a table at every insertion.
CREATE INDEX headlines ON events (id) WHERE kind != 'intent' AND kind != 'step' AND kind != 'verdict';
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
)sql";

std::size_t checked_version(Connection& connection, std::size_t newest) {
  std::size_t version = 0;
  int owner = 0;
  bool has_tables = false;
  connection
      .query(
          "SELECT user_version, application_id, EXISTS (SELECT 1 FROM sqlite_schema) "
          "FROM pragma_user_version, pragma_application_id")
      .next(version, owner, has_tables);
  if (has_tables && owner != application_id) throw connection.error("this is not a podwave database");
  if (version > newest) {
    throw connection.error(
        fmt::format("a newer podwave wrote it (schema {}; this one knows {}), so use that one", version, newest));
  }
  return version;
}

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr std::array all{first_schema};
  return all;
}

void migrate(Connection& connection, std::span<const std::string_view> scripts) {
  const bool is_current = checked_version(connection, scripts.size()) == scripts.size();
  // A page of steps is written many times, and a long log lets a checkpoint copy it once.
  // The cache is small because SQLite 3.40 walks all of it at each commit that has split a page.
  connection.run_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -8192; "
      "PRAGMA wal_autocheckpoint = 8000");
  if (is_current) return;

  Transaction transaction{connection, Transaction::Mode::write};
  // Read again, as another process may have got here first.
  for (const std::string_view script : scripts.subspan(checked_version(connection, scripts.size()))) {
    connection.run_script(std::string{script});
  }
  connection.run_script(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, scripts.size()));
  transaction.commit();
}

}  // namespace podwave::db
