#pragma once

#include "cli/app/site.hpp"
#include "cli/app/twin.hpp"
#include "plans/base/files.hpp"

namespace podwave::cli {

/// A rehearsal's own database. It is on disk as a real one is, but never synced: nothing reads it after a crash.
class RehearsalHistory {
 public:
  /// Unless `kept_as` names a file, nothing of it is left.
  RehearsalHistory(Twin& twin, const PlanRequest& site_request, std::string kept_as);

  db::Database& database() { return database_; }
  void note_scan(const Observations& observations);
  void keep(const Console& console);

 private:
  Twin& twin_;
  std::string kept_as_;
  Instant began_;
  ScratchFolder folder_;
  db::Database database_;
};

}  // namespace podwave::cli
