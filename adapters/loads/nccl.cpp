#include "adapters/loads/nccl.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/host/shell.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::loads {
namespace {

using Cells = std::vector<std::string_view>;

class Printout {
 public:
  explicit Printout(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      const Cells cells = words_of(line);
      if (cells.size() < 3) continue;
      if (cells[0] != "#") {
        read_row(cells);
      } else if (cells[1] == "Rank") {
        ranks.insert(cells[2]);
      } else if (cells[1] == "size") {
        heading_.assign(cells.begin() + 1, cells.end());
      } else if (contains(line, "Out of bounds values")) {
        has_summary = true;
        has_wrong_results = has_wrong_results || cells.back() != "OK";
      }
    }
  }

  std::set<std::string_view> ranks;
  std::optional<double> bus_bandwidth;
  bool has_summary = false;
  bool has_checked_results = false;
  bool has_wrong_results = false;

 private:
  void read_row(const Cells& cells) {
    const auto size = parse_integer(cells[0]);
    if (!size || cells.size() != heading_.size()) return;
    std::vector<double> figures;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = cells[column];
      if (heading_[column] == "busbw") {
        if (const auto figure = parse_decimal(cell)) figures.push_back(*figure);
      } else if (heading_[column] == "#wrong" && cell != "N/A") {
        has_checked_results = true;
        // A large count is written as 1e+06.
        has_wrong_results = has_wrong_results || cell != "0";
      }
    }
    if (figures.empty() || *size < largest_) return;
    largest_ = *size;
    bus_bandwidth = (figures.front() + figures.back()) / 2;
  }

  Cells heading_;
  long largest_ = 0;
};

/// "n03: Test NCCL failure common.cu:1005 'unhandled cuda error'", which names the host.
std::optional<std::string> first_failure(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (contains(line, "Test NCCL failure") || contains(line, "Test CUDA failure") ||
        contains(line, "Test HIP failure")) {
      return printable(trim(line), 400);
    }
  }
  return std::nullopt;
}

}  // namespace

BandwidthMeasurement parse_nccl_test(const io::CommandOutput& output) {
  using enum TestResult::Status;
  const Printout printout{output.out};
  const auto ended = [&](TestResult::Status status, std::string detail) {
    return BandwidthMeasurement{printout.ranks.size(),
                                status == passed ? printout.bus_bandwidth : std::nullopt,
                                {"pod-wide", status, std::move(detail)}};
  };
  if (printout.has_wrong_results) return ended(failed, "the GPUs computed wrong results");
  if (auto failure = first_failure(output.out + '\n' + output.err)) return ended(failed, std::move(*failure));
  if (!printout.ranks.empty() && host::ran_out_of_time(output)) {
    return ended(failed, "it began, and hung");
  }
  if (output.status != 0 || !printout.has_summary || !printout.bus_bandwidth) {
    return ended(not_run, host::describe(output));
  }
  if (!printout.has_checked_results) return ended(not_run, "it did not check its results");
  return ended(passed, {});
}

}  // namespace podwave::adapters::loads
