#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

/// A sensor's crossing of its critical threshold.
struct Trouble {
  enum class Kind { leak, droop, heat };

  Kind kind{};
  Instant when;
};

/// What a tray's GPUs draw and count, and what their driver logs.
class Gpus {
 public:
  static constexpr int lowest_power_limit = 200;

  struct Memory {
    /// Since the host started.
    int uncorrected_errors = 0;
    int lifetime_uncorrected_errors = 0;
    int lifetime_corrected_errors = 0;
    int remapped_rows = 0;
  };

  struct Link {
    double gigabytes_per_second = 0;
    std::int64_t errors = 0;
    std::int64_t recoveries = 0;
  };

  struct Xid {
    Instant when;
    int gpu = 0;
    int number = 0;
    std::string_view text;
  };

  explicit Gpus(ComputeTray& tray);

  /// Those that the driver finds.
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const GpuModel& model() const { return model_; }
  [[nodiscard]] static std::string bus_id(int gpu);
  void lose_one() { count_ = std::max(model_.per_tray - 1, 0); }
  [[nodiscard]] bool has_lost_one() const { return count_ < model_.per_tray; }
  /// The limits, the counters since the start and the log are lost.
  void restart();

  [[nodiscard]] int power_limit(int gpu) const { return limits_.at(static_cast<std::size_t>(gpu)); }
  void set_power_limit(int gpu, int watts);
  /// What a test asks of each GPU; 0 ends it.
  void set_load(int watts);
  [[nodiscard]] int watts(int gpu) const;
  [[nodiscard]] int total_watts() const;
  [[nodiscard]] int celsius(int gpu) const;
  /// NVML's mask of reasons for a lowered clock.
  [[nodiscard]] unsigned clock_events(int gpu) const;
  /// What slows them. They recover when the load ends.
  [[nodiscard]] std::optional<Trouble::Kind> trouble() const;
  /// Since the host started.
  [[nodiscard]] Duration time_slowed_by(Trouble::Kind kind) const;

  [[nodiscard]] const Memory& memory(int gpu) const { return memories_.at(static_cast<std::size_t>(gpu)); }
  /// Returns whether the memory held what was written to it.
  bool test_memory();
  void wear();

  [[nodiscard]] Link link(int gpu, int number) const;
  void carry_traffic(Duration duration);

  [[nodiscard]] const std::vector<Xid>& xids() const { return xids_; }

 private:
  [[nodiscard]] int load_of(int gpu) const;
  /// Tells the site what the test now draws.
  void meter();
  void begin_trouble(Trouble::Kind kind);

  ComputeTray& tray_;
  const GpuModel& model_;
  int count_;
  std::vector<int> limits_;
  int load_ = 0;
  int load_changes_ = 0;
  int metered_watts_ = 0;
  int metered_above_idle_ = 0;
  bool has_dipped_ = false;
  std::optional<Trouble> trouble_;
  std::array<Duration, 3> earlier_troubles_{};
  std::vector<Memory> memories_;
  Duration traffic_{};
  Duration flapping_traffic_{};
  std::vector<Xid> xids_;
};

}  // namespace podwave::emulator
