#include "orchestrator/gates/failure_rate.hpp"

#include <array>
#include <cmath>

namespace podwave {
namespace {

constexpr double accepted_rate = 0.005;
constexpr double false_halt_probability = 0.01;
constexpr std::array suspected_rates{0.03, 0.1, 0.3, 0.9};

}  // namespace

void FailureRateTest::add(std::size_t passed, std::size_t failed) {
  passed_ += passed;
  failed_ += failed;
}

double FailureRateTest::e_value() const {
  double sum = 0;
  for (const double rate : suspected_rates) {
    sum += std::exp(static_cast<double>(failed_) * std::log(rate / accepted_rate) +
                    static_cast<double>(passed_) * std::log((1 - rate) / (1 - accepted_rate)));
  }
  return sum / suspected_rates.size();
}

bool FailureRateTest::blames_release() const {
  return e_value() >= 1 / false_halt_probability;
}

}  // namespace podwave
