#pragma once

#include "cli/app/site.hpp"
#include "cli/app/twin.hpp"

namespace podwave::bench {

/// What became of one rollout.
struct Result {
  /// The first halt, or else the gate that paused it.
  std::optional<Halt> stop;
  /// Why it came to rest unfinished, if no gate says.
  std::string pause;
  std::size_t platforms_stopped = 0;
  std::size_t pods_quarantined = 0;
  /// Of the fleet's GPUs, those on which anything was installed; in a mixed fleet, only on the platform that stopped.
  double share_reached = 0;
  std::size_t violations = 0;
};

/// Rolls the new release of the lab in the current folder out on twins of it. The racks are read once for all trials,
/// and nothing is forecast or stored.
class Trials {
 public:
  explicit Trials(Policy policy);

  /// Through the real adapters, against emulated racks with standard faults.
  Result on_emulator(std::optional<emulator::BadRelease> kind, std::uint64_t seed);
  /// The engine alone, on racks with uneven durations and performance, interruptions, and `faults` of the hardware.
  Result on_model(double interruption_ratio, emulator::Faults faults, std::uint64_t seed);

 private:
  [[nodiscard]] PlanRequest request(const Fleet& fleet, std::uint64_t seed) const;

  cli::Site site_{NamedFiles::unchecked};
  Release release_;
  Policy policy_;
  Fleet twin_fleet_;
  Observations observations_;
};

}  // namespace podwave::bench
