#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "adapters/host/job_commands.hpp"
#include "adapters/loads/power.hpp"
#include "orchestrator/measurements.hpp"
#include "plans/gate_rules.hpp"

// The stress load as it runs on a host: its script, and the samples that it leaves.
namespace podwave::adapters::loads {

/// A vendor's programs for one load.
struct LoadCommands {
  /// One program, which ends on SIGTERM.
  std::string load;
  /// Prints every GPU's power once; the other does so at the load's `sample_interval` until it is killed.
  std::string sample;
  std::string sampler;
  /// Sets one limit on these GPUs, or on all if none is named.
  std::function<std::string(const std::vector<std::string>& indices, double watts)> set_limit;
  /// Lines that run before the load.
  std::string preparation;

  /// A single command for all GPUs needs `gpus`, how many the host has, to be their number.
  [[nodiscard]] std::vector<std::string> set_limits(const PowerLimits& limits, std::size_t gpus) const;
};

struct Load {
  /// The files of samples in the job's folder.
  enum class Samples { sustained, crests, troughs };

  int watts = 0;
  StressRule rule;
  Duration pulse_delay{};

  [[nodiscard]] bool has_pulses() const { return rule.pulse > Duration::zero(); }
  /// The host ends it after so long, whatever the vendor's program does.
  [[nodiscard]] Duration longest() const { return rule.length() + std::chrono::minutes{2}; }
  [[nodiscard]] std::chrono::seconds sample_interval() const;
  /// With pulses, each of `found` must have its limit. The script leaves the limits as they were found.
  [[nodiscard]] std::string script(const host::Job& job, const GpuSettings& found, const LoadCommands& commands) const;

  /// Leaves out the samples of pulses that do not lie wholly within the load.
  [[nodiscard]] std::vector<GpuPower> powers(const std::map<Samples, PowerSamples>& samples) const;
};
constexpr auto enum_names(Load::Samples /*tag*/) {
  return words("sustained", "crests", "troughs");
}
using LoadSamples = std::map<Load::Samples, PowerSamples>;

std::string samples_file(const host::Job& job, Load::Samples samples);

}  // namespace podwave::adapters::loads
