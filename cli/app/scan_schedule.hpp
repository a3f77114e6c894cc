#pragma once

#include <deque>

#include <sys/types.h>

#include "cli/app/site.hpp"
#include "cli/render/console.hpp"

namespace podwave::cli {

/// Scans, and then fetches interruptions, at an interval that outlasts a restart. Each is a podwave process of its own,
/// which takes neither the controller's time nor its open files.
class ScanSchedule {
 public:
  ScanSchedule(Duration interval, const Console& console) : interval_(interval), console_(console) {}
  /// Ends the one that runs.
  ~ScanSchedule();
  ScanSchedule(const ScanSchedule&) = delete;
  ScanSchedule& operator=(const ScanSchedule&) = delete;

  /// Never waits.
  void attend(Site& site);

 private:
  void begin_round(Site& site);
  void start(std::vector<std::string> arguments);

  Duration interval_;
  const Console& console_;
  std::optional<Instant> due_;
  std::deque<std::vector<std::string>> commands_;
  std::optional<pid_t> running_;
};

}  // namespace podwave::cli
