#pragma once

#include <array>
#include <map>
#include <optional>

namespace podwave {

/// A sequential test of whether updated GPUs are interrupted more often than untouched ones over the same hours. The
/// base rate cancels, so it may be unknown and may drift. It may be read after every event.
class RateRatioTest {
 public:
  /// `updated_share` is of the GPUs that were at risk just before.
  void add(bool hit_updated, double updated_share) { add(hit_updated ? 1 : 0, hit_updated ? 0 : 1, updated_share); }
  /// For a forecast, in which events come in fractions.
  void add(double on_updated, double on_untouched, double updated_share);

  [[nodiscard]] double on_updated() const { return on_updated_; }
  [[nodiscard]] double on_untouched() const { return on_untouched_; }
  /// How many of all the events the updated GPUs' share accounts for.
  [[nodiscard]] double expected_on_updated() const { return expected_; }

  /// The mean likelihood ratio of 1.5, 2, 3, 5, 10 and 30 times the rate against the same rate. Always finite.
  [[nodiscard]] double e_value() const;
  [[nodiscard]] double highest_e_value() const { return highest_; }
  /// For a harmless release this is ever true with at most that chance. Once true, it stays so.
  [[nodiscard]] bool shows_harm(double false_halt_chance) const { return highest_ * false_halt_chance >= 1; }

  /// With 95% confidence, however often it is asked.
  [[nodiscard]] bool rules_out(double ratio) const;
  /// The least such ratio, rounded up to a tenth. Empty if not even 1,000 is.
  [[nodiscard]] std::optional<double> ruled_out() const;

 private:
  static constexpr std::array suspected_ratios{1.5, 2.0, 3.0, 5.0, 10.0, 30.0};

  std::array<double, suspected_ratios.size()> log_likelihoods_{};
  std::map<double, double> events_by_share_;
  double on_updated_ = 0;
  double on_untouched_ = 0;
  double expected_ = 0;
  double highest_ = 1;
};

}  // namespace podwave
