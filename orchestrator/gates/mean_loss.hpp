#pragma once

#include <cstddef>
#include <optional>

namespace podwave {

/// A sequential t interval for the mean of ln(before / after), with one value for each pod. It may be read after every
/// pod: for normal noise, it ever misses the true mean with at most the given chance.
class MeanLossTest {
 public:
  explicit MeanLossTest(double miss_chance) : miss_chance_(miss_chance) {}

  void add(double log_loss);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] double mean() const { return mean_; }
  /// The highest that the lower end has ever been, so that a loss once shown stays shown. Empty with too few values.
  [[nodiscard]] std::optional<double> at_least() const { return at_least_; }
  [[nodiscard]] std::optional<double> at_most() const;

  /// Half the interval's width for so many values with this root-mean-square deviation. Empty if it has no ends.
  static std::optional<double> radius(std::size_t count, double deviation, double miss_chance);

 private:
  [[nodiscard]] std::optional<double> radius() const;

  double miss_chance_;
  std::size_t count_ = 0;
  double mean_ = 0;
  double squared_deviations_ = 0;
  std::optional<double> at_least_;
};

/// Between the share of performance that is lost and ln(before / after).
double log_loss_of(double lost_share);
double lost_share_of(double log_loss);

}  // namespace podwave
