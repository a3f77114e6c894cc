#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/host/job_commands.hpp"
#include "adapters/nvidia/smi.hpp"
#include "plans/gate_rules.hpp"

// The stress load as it runs on a host: its script, and the samples that it leaves.
namespace podwave::adapters::nvidia {

constexpr std::string_view load_test = "targeted_power";

/// Watts by GPU.
using PowerLimits = std::map<int, double>;
/// Commands that set these limits. A single one for all GPUs needs `gpus`, how many the host has, to be their number.
std::vector<std::string> limit_commands(const PowerLimits& limits, std::size_t gpus);

struct Load {
  /// The files of samples in the job's folder.
  enum class Samples { sustained, crests, troughs };

  int watts = 0;
  StressRule rule;
  Duration pulse_delay{};

  [[nodiscard]] bool has_pulses() const { return rule.pulse > Duration::zero(); }
  /// The host ends it after so long, whatever DCGM does.
  [[nodiscard]] Duration longest() const { return rule.length() + std::chrono::minutes{2}; }
  [[nodiscard]] std::string command() const;
  /// With pulses, each of `found` must have its limit. The script leaves the limits as they were found.
  [[nodiscard]] std::string script(const host::Job& job, const std::vector<PowerSetting>& found) const;

  /// Leaves out the samples of pulses that do not lie wholly within the load.
  [[nodiscard]] std::vector<GpuPower> powers(const std::map<Samples, PowerSamples>& samples) const;
};
constexpr auto enum_names(Load::Samples /*tag*/) {
  return words("sustained", "crests", "troughs");
}

std::string samples_file(const host::Job& job, Load::Samples samples);

/// "GPU 2: the power brake", for each GPU that the samples show to have been slowed by its hardware.
std::vector<std::string> slowdowns_in(const std::map<Load::Samples, PowerSamples>& samples);

}  // namespace podwave::adapters::nvidia
