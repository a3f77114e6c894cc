#include "adapters/amd/stress.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/amd/reader.hpp"
#include "adapters/amd/rvs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/loads/stress.hpp"

namespace podwave::adapters::amd {
namespace {

class Gpus final : public loads::LoadedGpus {
 public:
  explicit Gpus(Attempt& attempt)
      : reader_(attempt, attempt.device()),
        count_(static_cast<std::size_t>(gpu_spec_of(attempt).count)),
        setup_{attempt.setting("rvs", usual_rvs), attempt.setting("workload")} {}

  [[nodiscard]] Names names() const override { return {"rvs", "RVS", "rvs iet", "kernel log"}; }
  host::Transcript& transcript() override { return reader_.transcript; }

  io::Task<loads::GpuSettings> read_settings() override {
    if (!std::exchange(knows_syntax_, true)) {
      const io::CommandOutput help = co_await reader_.run("amd-smi set --help");
      setup_.syntax = cap_syntax_in(help.out);
    }
    const SmiReply facts = co_await reader_.smi("static --limit");
    if (facts.gpus.empty()) fail("amd-smi: " + facts.error);
    const SmiReply metrics = co_await reader_.smi("metric");
    setup_.gpus.clear();
    for (const auto& [index, record] : facts.gpus) {
      setup_.gpus.push_back(power_setting_of(index, record));
      setup_.gpus.back().slowed = time_throttled(metrics.of(index));
    }
    co_return setup_.gpus;
  }
  io::Task<std::optional<std::vector<DriverFault>>> read_faults() override { return reader_.driver_faults(); }
  [[nodiscard]] loads::LoadCommands commands(const loads::Load& load, const host::Job& job) const override {
    return setup_.commands(load, job);
  }

  [[nodiscard]] loads::PowerSamples parse_samples(std::string_view text) const override {
    return parse_power_samples(text);
  }
  [[nodiscard]] std::optional<std::vector<TestResult>> parse_result(const io::CommandOutput& output) const override {
    auto result = parse_rvs(output, count_);
    if (!result) return std::nullopt;
    std::vector<TestResult> tests{std::move(*result)};
    if (std::ranges::any_of(setup_.gpus, [](const loads::PowerSetting& gpu) { return !gpu.slowed; })) {
      tests.push_back({"slowdown", TestResult::Status::not_run, "amd-smi gives no throttle counters"});
    }
    return tests;
  }
  /// The counters tell all.
  [[nodiscard]] std::vector<std::string> slowdowns(const loads::LoadSamples& /*samples*/) const override { return {}; }
  [[nodiscard]] std::string describe_slowdown(int gpu, double growth) const override {
    return fmt::format("GPU {} was slowed by heat or PROCHOT: its counters grew by {}", gpu, growth);
  }

 private:
  Reader reader_;
  std::size_t count_;
  LoadSetup setup_;
  bool knows_syntax_ = false;
};

}  // namespace

loads::LoadCommands LoadSetup::commands(const loads::Load& load, const host::Job& job) const {
  // A site's own cap is not held against the GPUs here. The gate holds the samples to the rating.
  int target = load.watts;
  for (const loads::PowerSetting& gpu : gpus) {
    if (gpu.limit >= 1) target = static_cast<int>(std::min<double>(*gpu.limit, target));
  }
  const std::string file = host::quote(job.folder() + "/rvs.conf");
  std::string preparation;
  for (const std::string& line : rvs_configuration(target, load.rule.length(), workload)) {
    preparation += fmt::format("echo {} >>{}\n", host::quote(line), file);
  }
  const std::string sample = "amd-smi metric --power --json";
  return {.load = fmt::format("{} -c {}", host::quote(rvs), file),
          .sample = sample,
          .sampler = fmt::format("while kill -0 $1 2>/dev/null; do {}; sleep {}; done", sample,
                                 load.sample_interval().count()),
          .set_limit = [how = syntax](const std::vector<std::string>& indices,
                                      double watts) { return cap_command(how, indices, watts); },
          .preparation = std::move(preparation)};
}

io::Task<Success> measure_stress(Attempt& attempt) {
  Gpus gpus{attempt};
  co_return co_await loads::run_stress(attempt, gpus);
}

}  // namespace podwave::adapters::amd
