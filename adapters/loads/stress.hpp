#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/host/transcript.hpp"
#include "adapters/loads/load.hpp"

namespace podwave::adapters::loads {

/// How one vendor's GPUs are loaded and read, on the host of one attempt.
class LoadedGpus {
 public:
  struct Names {
    /// "dcgmi", and the test that it runs.
    std::string program;
    std::string test;
    /// For the intent: "dcgmi diag -r targeted_power".
    std::string effect;
    /// The test that a new fault in the kernel's log fails.
    std::string faults;
  };

  virtual ~LoadedGpus() = default;
  [[nodiscard]] virtual Names names() const = 0;
  /// What the reads have printed, to which the load's own output is added.
  virtual host::Transcript& transcript() = 0;

  /// Of the GPUs that answer.
  virtual io::Task<GpuSettings> read_settings() = 0;
  /// Since the host started. Nothing if the kernel's log cannot be read.
  virtual io::Task<std::optional<std::vector<DriverFault>>> read_faults() = 0;
  /// Only after `read_settings`.
  [[nodiscard]] virtual LoadCommands commands(const Load& load, const host::Job& job) const = 0;

  [[nodiscard]] virtual PowerSamples parse_samples(std::string_view text) const = 0;
  /// Nothing if the load's output makes no sense.
  [[nodiscard]] virtual std::optional<std::vector<TestResult>> parse_result(const io::CommandOutput& output) const = 0;
  /// A line for each GPU that the samples show to have been slowed by its hardware.
  [[nodiscard]] virtual std::vector<std::string> slowdowns(const LoadSamples& samples) const = 0;
  /// The line for a GPU whose `PowerSetting::slowed` has grown by so much.
  [[nodiscard]] virtual std::string describe_slowdown(int gpu, double growth) const = 0;
};

/// The GPUs at their rating and then in pulses, as a job, while the BMCs are watched. Reads the setting `unread_limit`.
io::Task<Success> run_stress(Attempt& attempt, LoadedGpus& gpus);

}  // namespace podwave::adapters::loads
