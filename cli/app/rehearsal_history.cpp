#include "cli/app/rehearsal_history.hpp"

#include <fmt/core.h>

#include "cli/app/interruption_fetch.hpp"
#include "db/backup.hpp"
#include "db/roster.hpp"
#include "db/sightings_by_scan.hpp"

namespace podwave::cli {
namespace {

/// The twin has racks only for these.
Fleet rehearsed_part(const PlanRequest& request) {
  Fleet part;
  part.name = request.fleet.name;
  part.platform_aliases = request.fleet.platform_aliases;
  for (const PodId id : request.pods) {
    Pod pod = request.fleet[id];
    const auto members = std::exchange(pod.devices, {});
    const PodId own = part.add(std::move(pod));
    for (const DeviceId member : members) {
      Device device = request.fleet[member];
      device.pod = own;
      part.add(std::move(device));
    }
  }
  return part;
}

}  // namespace

RehearsalHistory::RehearsalHistory(Twin& twin, const PlanRequest& site_request, std::string kept_as)
    : twin_(twin),
      kept_as_(std::move(kept_as)),
      began_(twin.now()),
      database_(folder_ / database_file, twin.fleet(), db::Sync::never) {
  if (!kept_as_.empty())
    db::keep_roster(database_.connection(), rehearsed_part(site_request), site_request.profiles, {}, began_);
}

void RehearsalHistory::note_scan(const Observations& observations) {
  if (kept_as_.empty()) return;
  auto writing = database_.transaction(db::Transaction::Mode::write);
  for (const auto& [device, seen] : observations)
    db::record_scan(database_, twin_.fleet()[device].name, seen, twin_.now());
  writing.commit();
}

void RehearsalHistory::keep(const Console& console) {
  if (kept_as_.empty()) return;
  fetch_interruptions(twin_, twin_.fleet(), database_, began_);
  db::mark_as_rehearsal(database_.connection(), twin_.now());
  db::write_copy(database_.connection(), kept_as_, twin_.now());
  console.say(
      fmt::format("Its history is kept. Try `podwave report --db {0}` and `podwave history --db {0}`.", kept_as_));
}

}  // namespace podwave::cli
