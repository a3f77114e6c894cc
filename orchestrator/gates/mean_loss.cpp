#include "orchestrator/gates/mean_loss.hpp"

#include <algorithm>
#include <cmath>

namespace podwave {
namespace {

/// Readings that agree to the last digit show the instrument's resolution, not the absence of noise.
constexpr double least_deviation = 0.001;
/// An interval from few pods can be wider than any share that a double holds.
constexpr double largest_log_gain = 10;

}  // namespace

void MeanLossTest::add(double log_loss) {
  const double step = log_loss - mean_;
  mean_ += step / static_cast<double>(++count_);
  squared_deviations_ += step * (log_loss - mean_);
  if (const auto half = radius()) at_least_ = std::max(at_least_, std::optional{mean_ - *half});
}

std::optional<double> MeanLossTest::at_most() const {
  const auto half = radius();
  return half ? std::optional{mean_ + *half} : std::nullopt;
}

std::optional<double> MeanLossTest::radius() const {
  if (count_ == 0) return std::nullopt;
  return radius(count_, std::sqrt(squared_deviations_ / static_cast<double>(count_)), miss_chance_);
}

std::optional<double> MeanLossTest::radius(std::size_t count, double deviation, double miss_chance) {
  const auto values = static_cast<double>(count);
  const double level = std::pow(miss_chance * miss_chance / (values + 1), 1 / values);
  if (level * (values + 1) <= 1) return std::nullopt;
  return std::max(deviation, least_deviation) * std::sqrt((1 - level) * (values + 1) / (level * (values + 1) - 1));
}

double log_loss_of(double lost_share) {
  return -std::log1p(-lost_share);
}

double lost_share_of(double log_loss) {
  return -std::expm1(std::min(-log_loss, largest_log_gain));
}

}  // namespace podwave
