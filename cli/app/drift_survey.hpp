#pragma once

#include "cli/app/site.hpp"
#include "cli/render/console.hpp"
#include "plans/drift/drift.hpp"

namespace podwave::cli {

struct DriftQuestion {
  /// Null for the pods' baselines.
  const Release* release = nullptr;
  const Policy& policy;
  std::vector<DeviceId> devices;
  /// Set to go by stored readings.
  std::optional<Duration> max_age;
};

struct StoredReadings {
  Duration max_age{};
  /// Empty if no device was ever read.
  std::optional<Instant> oldest;
  std::optional<Instant> newest;
};

struct DriftSurvey {
  /// Empty for the pods' baselines.
  std::string release;
  Instant at;
  /// Empty after a scan.
  std::optional<StoredReadings> stored;
  drift::Report report;
};

/// Reads the devices, or their last readings, and judges them. Changes nothing on a device.
DriftSurvey survey_drift(Site& site, const DriftQuestion& question, const Console& console);

enum class FinishedPods { left_out, included };
/// The pods of the unfinished rollouts, each with the name of the oldest that has it.
std::map<PodId, std::string> pods_in_rollouts(Site& site, FinishedPods finished = FinishedPods::left_out);

}  // namespace podwave::cli
