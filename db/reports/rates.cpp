#include "db/reports/rates.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace podwave::db {
namespace {

constexpr double tail = 0.025;
// Doubles are exact enough, and the library's long doubles take long to compile.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Garwood's interval for the mean of a Poisson count.
std::pair<double, double> bounds_of(std::size_t count) {
  const auto events = static_cast<double>(count);
  return {count == 0 ? 0 : boost::math::gamma_p_inv(events, tail, InDoubles{}),
          boost::math::gamma_p_inv(events + 1, 1 - tail, InDoubles{})};
}

std::optional<double> quotient(double dividend, double divisor) {
  return divisor > 0 ? std::optional{dividend / divisor} : std::nullopt;
}

}  // namespace

Estimate Tally::mtbi() const {
  const auto [fewest, most] = bounds_of(interruptions);
  return {quotient(gpu_hours, static_cast<double>(interruptions)), gpu_hours / most, quotient(gpu_hours, fewest)};
}

Estimate Tally::per_8000_gpus_a_day() const {
  const auto [fewest, most] = bounds_of(interruptions);
  const double days = gpu_hours / (8000 * 24);
  return {static_cast<double>(interruptions) / days, fewest / days, most / days};
}

std::optional<Estimate> rate_ratio(const Tally& before, const Tally& after) {
  if (before.gpu_hours <= 0 || after.gpu_hours <= 0 || before.interruptions + after.interruptions == 0)
    return std::nullopt;
  // Given their sum, the later count is binomial. These are Clopper and Pearson's bounds for its share.
  const auto earlier = static_cast<double>(before.interruptions);
  const auto later = static_cast<double>(after.interruptions);
  const double least = later == 0 ? 0 : boost::math::ibeta_inv(later, earlier + 1, tail, InDoubles{});
  const double most = earlier == 0 ? 1 : boost::math::ibeta_inv(later + 1, earlier, 1 - tail, InDoubles{});
  const double weight = before.gpu_hours / after.gpu_hours;
  return Estimate{quotient(weight * later, earlier), weight * least / (1 - least), quotient(weight * most, 1 - most)};
}

TargetStanding compare(const Tally& tally, double target_mtbi) {
  const Estimate mtbi = tally.mtbi();
  if (mtbi.low >= target_mtbi) return TargetStanding::met;
  return mtbi.high && *mtbi.high < target_mtbi ? TargetStanding::missed : TargetStanding::undecided;
}

}  // namespace podwave::db
