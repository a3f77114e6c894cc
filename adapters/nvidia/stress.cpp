#include "adapters/nvidia/stress.hpp"

#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "adapters/loads/stress.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "adapters/nvidia/gpu_reader.hpp"
#include "adapters/nvidia/smi.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

constexpr std::string_view load_test = "targeted_power";

std::string limit_command(const std::vector<std::string>& indices, double watts) {
  return fmt::format("nvidia-smi{} -pl {}", indices.empty() ? "" : " -i " + join(indices, ","), watts);
}

class Gpus final : public loads::LoadedGpus {
 public:
  explicit Gpus(Attempt& attempt) : shell_(attempt, os_of(attempt.device())), reader_(shell_) {}

  [[nodiscard]] Names names() const override {
    return {"dcgmi", std::string{load_test}, fmt::format("dcgmi diag -r {}", load_test), "Xid"};
  }
  host::Transcript& transcript() override { return reader_.transcript; }

  io::Task<loads::GpuSettings> read_settings() override {
    const io::CommandOutput output = co_await reader_.query(std::string(power_setting_fields));
    co_return parse_power_settings(output.out);
  }
  io::Task<std::optional<std::vector<DriverFault>>> read_faults() override { return reader_.driver_faults(); }
  [[nodiscard]] loads::LoadCommands commands(const loads::Load& load, const host::Job& /*job*/) const override {
    return load_commands(load);
  }

  [[nodiscard]] PowerSamples parse_samples(std::string_view text) const override { return parse_power_samples(text); }
  [[nodiscard]] std::optional<std::vector<TestResult>> parse_result(const io::CommandOutput& output) const override {
    return parse_dcgm(output, {std::string{load_test}});
  }
  [[nodiscard]] std::vector<std::string> slowdowns(const loads::LoadSamples& samples) const override {
    return slowdowns_in(samples);
  }
  [[nodiscard]] std::string describe_slowdown(int gpu, double growth) const override {
    return fmt::format("GPU {} was slowed for {} us by heat or the power brake", gpu, growth);
  }

 private:
  host::Shell shell_;
  GpuReader reader_;
};

}  // namespace

io::Task<Success> measure_stress(Attempt& attempt) {
  Gpus gpus{attempt};
  co_return co_await loads::run_stress(attempt, gpus);
}

loads::LoadCommands load_commands(const loads::Load& load) {
  const std::string parameters =
      fmt::format("{0}.is_allowed=true;{0}.test_duration={1};{0}.target_power={2}", load_test,
                  std::chrono::ceil<std::chrono::seconds>(load.rule.length()).count(), load.watts);
  const std::string sample = query_command(power_sample_fields);
  // The load runs in DCGM's host engine. dcgmi stops it on SIGTERM; SIGKILL would not.
  return {.load = fmt::format("{} -p {}", dcgm_command(load_test), host::quote(parameters)),
          .sample = sample,
          .sampler = fmt::format("{} -l {}", sample, load.sample_interval().count()),
          .set_limit = limit_command};
}

std::vector<std::string> slowdowns_in(const loads::LoadSamples& samples) {
  using namespace clock_reasons;
  struct Seen {
    long reasons = 0;
    int slowdowns = 0;
  };
  std::map<int, Seen> gpus;
  for (const auto& [level, by_gpu] : samples) {
    for (const auto& [index, taken] : by_gpu) {
      for (const PowerSample& sample : taken) {
        gpus[index].reasons |= sample.clock_reasons;
        if ((sample.clock_reasons & hardware_slowdown) != 0) ++gpus[index].slowdowns;
      }
    }
  }
  std::vector<std::string> lines;
  for (const auto& [index, seen] : gpus) {
    if ((seen.reasons & power_brake) != 0) {
      lines.push_back(fmt::format("GPU {} was slowed by the power brake", index));
    } else if ((seen.reasons & hardware_thermal) != 0) {
      lines.push_back(fmt::format("GPU {} was slowed for heat", index));
    } else if (seen.slowdowns > 1) {
      // NVML also sets this bit for a moment while the clocks change.
      lines.push_back(fmt::format("GPU {} was slowed by its hardware", index));
    }
  }
  return lines;
}

}  // namespace podwave::adapters::nvidia
