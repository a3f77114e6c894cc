#pragma once

#include "adapters/emulator/benchmark.hpp"
#include "tests/model/model_executor.hpp"

namespace podwave::bench {

/// The forecast's fleet, in which GPUs in service interrupt jobs and measured performance varies as in the emulator.
class InterruptedFleet : public ModelExecutor {
 public:
  /// Updated trays interrupt `ratio` times as often. With `faults`, installs fail, boots hang and GPUs die as well.
  InterruptedFleet(const Fleet& fleet, Observations devices, double ratio, emulator::Faults faults, std::uint64_t seed,
                   Instant start);

  void inquire(Inquiry inquiry) override;
  /// The widest swing of the stress tests' load within any 60 s, in watts.
  [[nodiscard]] double steepest_minute() const;

 protected:
  Duration begin(const Action& action) override;
  std::variant<Success, Failure> finish(const Action& action) override;

 private:
  void catch_up();
  void draw_load(const Action& action);

  const Fleet& fleet_;
  double ratio_;
  emulator::benchmark::FaultRates rates_;
  Random luck_;
  Random fault_luck_;
  std::set<ActionId> failing_;
  std::set<DeviceId> short_of_a_gpu_;
  std::vector<DeviceId> trays_;
  double gpus_ = 0;
  std::set<DeviceId> drained_;
  std::set<DeviceId> updated_;
  Instant next_candidate_;
  std::multimap<Instant, DeviceId> interruptions_;
  std::map<Instant, double> load_changes_;
};

}  // namespace podwave::bench
