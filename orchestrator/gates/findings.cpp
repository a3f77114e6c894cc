#include "orchestrator/gates/findings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

std::string with_detail(std::string summary, const std::string& detail) {
  return detail.empty() ? summary : summary.append(": ").append(detail);
}

/// A tray that has lost its fabric has a finding for each of its links.
std::string abridged(std::span<const std::string> findings) {
  constexpr std::size_t most_told = 8;
  if (findings.size() <= most_told) return join(findings, "; ");
  return fmt::format("{}; and {} more", join(findings.first(most_told), "; "), findings.size() - most_told);
}

}  // namespace

void Findings::fail(std::string fault, std::string detail) {
  if (failures_.empty()) verdict_.fault = std::move(fault);
  failures_.push_back(std::move(detail));
}

void Findings::show(Figure figure) {
  if (std::isfinite(figure.value)) verdict_.figures.push_back(std::move(figure));
}

void Findings::warn_of(Verdict::Danger danger) {
  verdict_.danger = std::max(verdict_.danger, danger);
}

void Findings::check_tests(std::span<const TestResult> tests) {
  for (const TestResult& test : tests) {
    if (test.status == TestResult::Status::failed) {
      fail(test.name + " test failed", with_detail(test.name + " test failed", test.detail));
    } else if (test.status == TestResult::Status::not_run) {
      doubt(with_detail(test.name + " test did not run", test.detail));
    }
  }
}

void Findings::check_gpu_count(std::size_t seen, int expected, const std::string& complaint) {
  show({"gpus", static_cast<double>(seen), expected, expected});
  if (seen == static_cast<std::size_t>(expected)) return;
  fail("GPUs missing", with_detail(fmt::format("{} of {} GPUs answer", seen, expected), complaint));
}

Verdict Findings::verdict(std::string if_passed) && {
  if (!failures_.empty()) {
    verdict_.kind = Verdict::Kind::fail;
    verdict_.detail = abridged(failures_);
  } else if (!doubts_.empty()) {
    verdict_.kind = Verdict::Kind::undecided;
    verdict_.detail = abridged(doubts_);
  } else {
    verdict_.detail = std::move(if_passed);
  }
  return std::move(verdict_);
}

std::string gpu_figure(int index, std::string_view name) {
  return fmt::format("gpu{}.{}", index, name);
}

}  // namespace podwave
