#include "orchestrator/gates/rate_ratio.hpp"

#include <algorithm>
#include <cmath>

namespace podwave {
namespace {

constexpr double false_clear_chance = 0.05;
/// Far beyond any threshold, and far short of what a double holds.
constexpr double largest_log = 200;

}  // namespace

void RateRatioTest::add(double on_updated, double on_untouched, double updated_share) {
  const double events = on_updated + on_untouched;
  for (std::size_t index = 0; index < suspected_ratios.size(); ++index) {
    const double ratio = suspected_ratios.at(index);
    log_likelihoods_.at(index) += on_updated * std::log(ratio) - events * std::log1p((ratio - 1) * updated_share);
  }
  events_by_share_[updated_share] += events;
  on_updated_ += on_updated;
  on_untouched_ += on_untouched;
  expected_ += events * updated_share;
  highest_ = std::max(highest_, e_value());
}

double RateRatioTest::e_value() const {
  double sum = 0;
  for (const double logarithm : log_likelihoods_) sum += std::exp(std::min(logarithm, largest_log));
  return sum / suspected_ratios.size();
}

bool RateRatioTest::rules_out(double ratio) const {
  double logarithm = -on_updated_ * std::log(ratio);
  for (const auto& [share, events] : events_by_share_) logarithm += events * std::log1p((ratio - 1) * share);
  return logarithm >= -std::log(false_clear_chance);
}

std::optional<double> RateRatioTest::ruled_out() const {
  // The evidence is convex in the ratio's logarithm and nil at 1, so all ratios above one that is ruled out are too.
  int open_tenths = 10;
  int excluded_tenths = 10'000;
  if (!rules_out(excluded_tenths / 10.0)) return std::nullopt;
  while (excluded_tenths - open_tenths > 1) {
    const int middle = (open_tenths + excluded_tenths) / 2;
    (rules_out(middle / 10.0) ? excluded_tenths : open_tenths) = middle;
  }
  return excluded_tenths / 10.0;
}

}  // namespace podwave
