#pragma once

#include "plans/base/enum_names.hpp"

// The oddities of a standard BMC. docs/redfish-quirks.md says where each was seen.
namespace podwave::emulator::bmc {

enum class Dialect { dmtf, openbmc, old_openbmc, dell, hpe, supermicro, lenovo, ami, dgx, aggregator };
constexpr auto enum_names(Dialect /*tag*/) {
  return words("dmtf", "openbmc", "old-openbmc", "dell", "hpe", "supermicro", "lenovo", "ami", "dgx", "aggregator");
}

/// A dialect has some of these from the start, and any can be added to a device.
enum class Quirk {
  // The ways to update.
  no_multipart,
  no_raw_push,
  no_simple_update,
  updates_disabled,
  /// The old firmware has only SimpleUpdate, and the new one only multipart.
  methods_change,
  no_licence,
  no_licence_to_update,
  wants_oem_part,
  fewer_preserve_flags,
  wants_busy_flag,
  busy_flag_taken,
  small_image_limit,

  // The first upload, or every one.
  first_upload_cut,
  first_upload_busy,
  first_upload_unanswered,
  errs_yet_accepts,
  busy_yet_accepts,
  dies_of_uploads,
  abandoned_upload,

  // The write.
  first_write_fails,
  /// The first time, and the others are written.
  one_part_fails,
  distrusts_signature,
  bans_downgrades,
  queues_updates,
  foreign_update,
  /// And someone else's finished task then has the same id.
  restarts_in_first_write,
  first_task_deleted,
  /// Until the host restarts, a BMC with new firmware cannot reach the host's chips.
  loses_host_chips,

  // The task.
  no_task,
  only_monitor,
  monitor_below_task,
  monitor_deletes_task,
  monitor_hides_outcome,
  monitor_ends_early,
  failure_is_completed,
  failure_is_ok,
  task_starts_new,
  task_has_job_states,
  task_appears_late,
  task_purged,
  blank_messages,
  old_failed_tasks,
  /// How the task of an image for the host shows that it waits for a boot.
  waits_scheduled,
  waits_starting,
  waits_paused,
  waits_running,

  // Restarts and power.
  restarts_itself,
  restarts_before_success,
  slow_to_go_down,
  flickers_after_restart,
  not_ready_twice,
  ignores_first_reset,
  no_full_power_cycle,
  /// Until the BMC is reset: from the start, or after a power cycle.
  baseboard_unreachable,
  baseboard_stays_away,
  bundle_version_lags,

  // The inventory.
  many_entries,
  pages_loop,
  no_members,
  members_and_error,
  other_server_maker,

  // HTTP and logins.
  etag_wanted_strong,
  etag_wanted_bare,
  etag_has_gzip,
  etag_empty,
  compresses,
  chunks_replies,
  resets_used_connections,
  one_session,
  /// Others hold them all for the first 20 minutes.
  sessions_taken,
  drops_sessions,
  stray_401,
  locks_out,
  shuns_credentials_at_login,
  forbids_in_html,
  password_expired,
};
constexpr auto enum_names(Quirk /*tag*/) {
  return words("no-multipart", "no-raw-push", "no-simple-update", "updates-disabled", "methods-change", "no-licence",
               "no-licence-to-update", "wants-oem-part", "fewer-preserve-flags", "wants-busy-flag", "busy-flag-taken",
               "small-image-limit", "first-upload-cut", "first-upload-busy", "first-upload-unanswered",
               "errs-yet-accepts", "busy-yet-accepts", "dies-of-uploads", "abandoned-upload", "first-write-fails",
               "one-part-fails", "distrusts-signature", "bans-downgrades", "queues-updates", "foreign-update",
               "restarts-in-first-write", "first-task-deleted", "loses-host-chips", "no-task", "only-monitor",
               "monitor-below-task", "monitor-deletes-task", "monitor-hides-outcome", "monitor-ends-early",
               "failure-is-completed", "failure-is-ok", "task-starts-new", "task-has-job-states", "task-appears-late",
               "task-purged", "blank-messages", "old-failed-tasks", "waits-scheduled", "waits-starting", "waits-paused",
               "waits-running", "restarts-itself", "restarts-before-success", "slow-to-go-down",
               "flickers-after-restart", "not-ready-twice", "ignores-first-reset", "no-full-power-cycle",
               "baseboard-unreachable", "baseboard-stays-away", "bundle-version-lags", "many-entries", "pages-loop",
               "no-members", "members-and-error", "other-server-maker", "etag-wanted-strong", "etag-wanted-bare",
               "etag-has-gzip", "etag-empty", "compresses", "chunks-replies", "resets-used-connections", "one-session",
               "sessions-taken", "drops-sessions", "stray-401", "locks-out", "shuns-credentials-at-login",
               "forbids-in-html", "password-expired");
}

}  // namespace podwave::emulator::bmc
