#pragma once

#include <cstddef>

namespace podwave {

/// A sequential test of whether trays fail more often than hardware alone explains (0.5%). It may be read after every
/// pod: for a good release, it ever trips with a probability of at most 1%.
class FailureRateTest {
 public:
  void add(std::size_t passed, std::size_t failed);

  [[nodiscard]] std::size_t failed() const { return failed_; }
  [[nodiscard]] std::size_t total() const { return passed_ + failed_; }
  /// The mean likelihood ratio of failure rates of 3, 10, 30 and 90% against the accepted one.
  [[nodiscard]] double e_value() const;
  [[nodiscard]] bool blames_release() const;

 private:
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace podwave
