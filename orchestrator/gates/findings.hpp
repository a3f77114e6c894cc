#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "orchestrator/gates/verdict.hpp"
#include "orchestrator/measurements.hpp"

namespace podwave {

/// Collects what one gate finds. The worst kind wins, and the first failure names the fault.
class Findings {
 public:
  void fail(std::string fault, std::string detail);
  void doubt(std::string detail) { doubts_.push_back(std::move(detail)); }
  /// Only records it; a value that is not finite is left out.
  void show(Figure figure);
  void mark(std::string name, double value) { verdict_.marks[std::move(name)] = value; }
  /// The graver one stays.
  void warn_of(Verdict::Danger danger);

  void check_tests(std::span<const TestResult> tests);
  void check_gpu_count(std::size_t seen, int expected, const std::string& complaint = {});

  Verdict verdict(std::string if_passed) &&;

 private:
  Verdict verdict_;
  std::vector<std::string> failures_;
  std::vector<std::string> doubts_;
};

/// "gpu3.remapped_rows".
std::string gpu_figure(int index, std::string_view name);

}  // namespace podwave
