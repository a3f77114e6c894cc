#include "adapters/nvidia/smi.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

/// Hardware slowdown, software and hardware thermal slowdown, and the power brake.
constexpr long harmful_clock_reasons = 0x8 | 0x20 | 0x40 | 0x80;
constexpr long most_gpus = 1024;
constexpr long most_links = 256;

using Cells = std::vector<std::string_view>;

class Table {
 public:
  explicit Table(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      Cells cells = split(line, ',');
      for (std::string_view& cell : cells) cell = trim(cell);
      if (std::ranges::count(cells, "index") > 0) {
        // A heading may end in its unit: "power.draw [W]".
        for (std::string_view& cell : cells) cell = cell.substr(0, cell.find(" ["));
        header_ = std::move(cells);
      } else if (cells.size() == header_.size() && index_of(cells) && !is_lost(cells)) {
        rows.push_back(std::move(cells));
      } else if (!trim(line).empty()) {
        other_lines.emplace_back(trim(line));
      }
    }
  }

  /// Empty if there is no such column.
  [[nodiscard]] std::string_view cell(const Cells& row, std::string_view column) const {
    const auto found = std::ranges::find(header_, column);
    return found == header_.end() ? std::string_view{} : row[static_cast<std::size_t>(found - header_.begin())];
  }

  [[nodiscard]] std::optional<int> index_of(const Cells& row) const {
    const auto index = parse_integer(cell(row, "index"));
    if (!index || *index < 0 || *index >= most_gpus) return std::nullopt;
    return static_cast<int>(*index);
  }

  std::vector<Cells> rows;
  std::vector<std::string> other_lines;

 private:
  static bool is_lost(const Cells& row) {
    return std::ranges::any_of(row, [](std::string_view cell) {
      return cell == "[GPU is lost]" || cell == "[Unknown Error]" || cell == "[GPU requires reset]";
    });
  }

  Cells header_;
};

std::optional<bool> yes_or_no(std::string_view cell) {
  if (cell == "Yes" || cell == "1") return true;
  if (cell == "No" || cell == "0") return false;
  return std::nullopt;
}

std::optional<bool> is_throttled(std::string_view mask) {
  const auto bits = mask.starts_with("0x") ? parse_integer(mask.substr(2), 16) : std::nullopt;
  if (!bits) return std::nullopt;
  return (*bits & harmful_clock_reasons) != 0;
}

std::optional<bool> has_joined(std::string_view state, std::string_view status) {
  if (state.empty() || state == "N/A" || state.starts_with('[')) return std::nullopt;
  return state == "Completed" && status == "Success";
}

/// The 3 of "GPU 3: ..." or "Link 3: ...".
std::optional<long> number_after(std::string_view label, const Cells& line, long limit) {
  if (line.size() < 2 || line[0] != label || !line[1].ends_with(':')) return std::nullopt;
  const auto number = parse_integer(line[1].substr(0, line[1].size() - 1));
  return number && *number >= 0 && *number < limit ? number : std::nullopt;
}

}  // namespace

std::optional<HealthMeasurement> parse_gpu_state(const io::CommandOutput& output) {
  Table table{output.out};
  if (table.rows.empty() && output.status == 0) return std::nullopt;
  HealthMeasurement health;
  for (const Cells& row : table.rows) {
    health.gpus.push_back({
        .index = *table.index_of(row),
        .uncorrected_errors = parse_integer(table.cell(row, "ecc.errors.uncorrected.volatile.total")),
        .row_remap_failed = yes_or_no(table.cell(row, "remapped_rows.failure")),
        .row_remap_pending = yes_or_no(table.cell(row, "remapped_rows.pending")),
        .throttled = is_throttled(table.cell(row, "clocks_event_reasons.active")),
        .fabric_joined = has_joined(table.cell(row, "fabric.state"), table.cell(row, "fabric.status")),
    });
  }
  if (output.status != 0) {
    if (!trim(output.err).empty()) table.other_lines.emplace_back(trim(output.err));
    table.other_lines.push_back(fmt::format("nvidia-smi exited with {}", output.status));
  }
  health.complaint = printable(join(table.other_lines, "; "), 500);
  return health;
}

std::vector<GpuPower> parse_power_samples(std::string_view csv) {
  // The sampler may have been stopped in the middle of a line.
  const Table table{csv.substr(0, csv.rfind('\n') + 1)};
  std::map<int, std::vector<double>> samples;
  for (const Cells& row : table.rows) {
    const std::string_view cell = table.cell(row, "power.draw");
    if (const auto watts = parse_decimal(cell.substr(0, cell.find(' '))))
      samples[*table.index_of(row)].push_back(*watts);
  }
  std::vector<GpuPower> gpus;
  gpus.reserve(samples.size());
  for (auto& [index, watts] : samples) gpus.push_back({index, std::move(watts)});
  return gpus;
}

std::vector<GpuLinks> parse_link_states(std::string_view text) {
  std::vector<GpuLinks> gpus;
  for (const std::string_view line : split(text, '\n')) {
    const Cells pieces = words_of(line);
    if (const auto index = number_after("GPU", pieces, most_gpus)) gpus.push_back({.index = static_cast<int>(*index)});
    const auto link = number_after("Link", pieces, most_links);
    if (!link || gpus.empty()) continue;
    std::vector<double>& speeds = gpus.back().gigabytes_per_second;
    const auto position = static_cast<std::size_t>(*link);
    speeds.resize(std::max(speeds.size(), position + 1));
    // However a link that is down is spelt, it has no speed.
    if (pieces.size() == 4 && pieces[3] == "GB/s") speeds[position] = parse_decimal(pieces[2]).value_or(0);
  }
  return gpus;
}

std::optional<std::string> parse_loaded_driver(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with("NVRM version:")) continue;
    for (const std::string_view word : words_of(line)) {
      if (contains(word, ".") && word.find_first_not_of("0123456789.") == std::string_view::npos) {
        return std::string{word};
      }
    }
  }
  return std::nullopt;
}

}  // namespace podwave::adapters::nvidia
