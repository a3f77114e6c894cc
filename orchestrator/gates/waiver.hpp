#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "orchestrator/measurements.hpp"

// How an adapter says that a check was left out on purpose. Without that, what was not measured is undecided.
namespace podwave {

constexpr std::string_view host_memory_check = "host memory";
constexpr std::string_view link_counters_check = "link counters";
constexpr std::string_view waiver_suffix = " waived";

/// A verdict that passes repeats `why`.
inline TestResult waived(std::string_view check, std::string why = {}) {
  return {std::string{check}.append(waiver_suffix), TestResult::Status::passed, std::move(why)};
}

inline bool has_waiver(std::span<const TestResult> tests, std::string_view check) {
  return std::ranges::count(tests, waived(check).name, &TestResult::name) > 0;
}

}  // namespace podwave
