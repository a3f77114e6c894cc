#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/access/watch.hpp"
#include "adapters/redfish/firmware.hpp"
#include "adapters/redfish/messages.hpp"
#include "adapters/redfish/server.hpp"

// Whether a BMC is up, and whether it or its baseboard is writing anything.
namespace podwave::adapters::redfish {

/// One look at all that tells of updates.
struct Sight {
  Firmware firmware;
  /// Of the BMC, then of its baseboard.
  std::vector<TaskRecord> tasks;
  /// The word of a BMC that reports an update in its UpdateService, and not in a task.
  std::string progress;
  /// What could not be read, beyond the BMC's own tasks.
  std::string gap;
};

enum class Progress { idle, working, done, failed };
/// A word that is not known to be final counts as work.
Progress progress_of(std::string_view word);

/// A task that stays `Starting` for so long, with none running beside it, waits for the host to restart.
constexpr Duration starting_allowed = std::chrono::minutes{1};

class Activity {
 public:
  /// The server has just been discovered.
  Activity(Attempt& attempt, Server& server) : attempt_(attempt), server_(server) {}

  /// Nothing while the BMC is down or starting. Brings the server's manager and system up to date.
  io::Task<std::optional<Sight>> look();

  /// Power control must work with a baseboard that does not answer; an update must not begin or end without it.
  enum class Gaps { wait, tolerate };
  /// Returns once nothing is being written. What only waits for a reset is at rest.
  io::Task<Sight> await_rest(Watch watch, Gaps gaps);
  /// Before a reset or a loss of power.
  io::Task<> await_no_flash();
  /// After a restart: returns once several looks in a row were good. New firmware may list fewer `entries`, so those
  /// get only a while.
  io::Task<Sight> await_ready(std::size_t entries);
  /// Returns what these still miss, once they all run or the time is over.
  io::Task<std::string> await_versions(std::vector<const Target*> targets, Duration allowed);

  /// Whether the BMC has been found down.
  bool saw_outage = false;

 private:
  io::Task<Sight> read_sight();
  io::Task<> add_the_rest(Sight& sight);
  /// Empty at rest.
  std::string work_in(const Sight& sight);

  Attempt& attempt_;
  Server& server_;
  bool is_server_fresh_ = true;
  std::optional<Instant> only_starting_since_;
  std::string trouble_;
};

}  // namespace podwave::adapters::redfish
