#include "adapters/nvidia/smi.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

constexpr long most_gpus = 1024;

using Cells = std::vector<std::string_view>;

class Table {
 public:
  explicit Table(std::string_view text) {
    // A sampler repeats its header. Rows under another one are not of this table.
    bool is_under_header = false;
    for (const std::string_view line : split(text, '\n')) {
      Cells cells = split(line, ',');
      for (std::string_view& cell : cells) cell = trim(cell);
      if (std::ranges::count(cells, "index") > 0) {
        // A heading may end in its unit: "power.draw [W]".
        for (std::string_view& cell : cells) cell = cell.substr(0, cell.find(" ["));
        if (rows.empty()) header_ = cells;
        is_under_header = cells == header_;
      } else if (is_under_header && cells.size() == header_.size() && index_of(cells) && !is_lost(cells)) {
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

std::optional<long> clock_reasons_in(std::string_view mask) {
  return mask.starts_with("0x") ? parse_integer(mask.substr(2), 16) : std::nullopt;
}

std::optional<bool> is_throttled(std::string_view mask) {
  using namespace clock_reasons;
  const auto bits = clock_reasons_in(mask);
  if (!bits) return std::nullopt;
  return (*bits & (hardware_slowdown | software_thermal | hardware_thermal | power_brake)) != 0;
}

/// Without its unit.
std::optional<double> quantity_in(std::string_view cell) {
  return parse_decimal(cell.substr(0, cell.find(' ')));
}

bool is_unknown(std::string_view cell) {
  return cell.empty() || cell == "N/A" || cell.starts_with('[');
}

std::optional<long> sum_of(std::optional<long> one, std::optional<long> other) {
  return one && other ? std::optional{*one + *other} : std::nullopt;
}

/// A GPU whose SRAM has had too many errors is due for replacement.
std::optional<bool> needs_recovery(std::string_view action, std::string_view sram_worn_out) {
  if (yes_or_no(sram_worn_out) == true) return true;
  return is_unknown(action) ? std::nullopt : std::optional{action != "None"};
}

std::optional<bool> has_joined(std::string_view state, std::string_view status) {
  if (is_unknown(state)) return std::nullopt;
  return state == "Completed" && status == "Success";
}

}  // namespace

std::optional<HealthMeasurement> parse_gpu_state(const io::CommandOutput& output) {
  Table table{output.out};
  if (table.rows.empty() && output.status == 0) return std::nullopt;
  HealthMeasurement health;
  for (const Cells& row : table.rows) {
    const auto count = [&](std::string_view field) { return parse_integer(table.cell(row, field)); };
    health.gpus.push_back({
        .index = *table.index_of(row),
        .uncorrected_errors = count("ecc.errors.uncorrected.volatile.total"),
        .row_remap_failed = yes_or_no(table.cell(row, "remapped_rows.failure")),
        .row_remap_pending = yes_or_no(table.cell(row, "remapped_rows.pending")),
        .throttled = is_throttled(table.cell(row, "clocks_event_reasons.active")),
        .fabric_joined = has_joined(table.cell(row, "fabric.state"), table.cell(row, "fabric.status")),
        .remapped_rows = sum_of(count("remapped_rows.correctable"), count("remapped_rows.uncorrectable")),
        .lifetime_uncorrected_errors = count("ecc.errors.uncorrected.aggregate.total"),
        .needs_recovery = needs_recovery(table.cell(row, "gpu_recovery_action"),
                                         table.cell(row, "ecc.errors.uncorrected.aggregate.sram.thresholdExceeded")),
    });
  }
  if (output.status != 0) {
    if (!trim(output.err).empty()) table.other_lines.emplace_back(trim(output.err));
    table.other_lines.push_back(fmt::format("nvidia-smi exited with {}", output.status));
  }
  health.complaint = printable(join(table.other_lines, "; "), 500);
  return health;
}

void add_domain(std::string_view csv, Observation& found) {
  const Table table{csv};
  if (!table.rows.empty()) found.gpus = static_cast<int>(table.rows.size());
  for (const Cells& row : table.rows) {
    if (found.domain.empty()) found.domain = known_domain(table.cell(row, "fabric.clusterUuid"));
  }
}

std::vector<PowerSetting> parse_power_settings(std::string_view csv) {
  const Table table{csv};
  std::vector<PowerSetting> gpus;
  for (const Cells& row : table.rows) {
    const auto quantity = [&](std::string_view field) { return quantity_in(table.cell(row, field)); };
    const auto hot = quantity("clocks_event_reasons_counters.hw_thermal_slowdown");
    const auto braked = quantity("clocks_event_reasons_counters.hw_power_brake_slowdown");
    gpus.push_back({*table.index_of(row), quantity("power.limit"), quantity("power.min_limit"),
                    hot && braked ? std::optional{*hot + *braked} : std::nullopt});
  }
  return gpus;
}

PowerSamples parse_power_samples(std::string_view csv) {
  // The sampler may have been stopped in the middle of a line.
  const Table table{csv.substr(0, csv.rfind('\n') + 1)};
  PowerSamples samples;
  for (const Cells& row : table.rows) {
    samples[*table.index_of(row)].push_back(
        {quantity_in(table.cell(row, "power.draw")),
         clock_reasons_in(table.cell(row, "clocks_event_reasons.active")).value_or(0)});
  }
  return samples;
}

std::optional<std::string_view> unknown_field(const io::CommandOutput& output) {
  if (output.status == 0) return std::nullopt;
  for (const std::string_view line : split(output.out, '\n')) {
    const auto pieces = split(line, '"');
    if (pieces.size() == 3 && pieces[2].starts_with(" is not a valid field")) return pieces[1];
  }
  return std::nullopt;
}

std::string query_command(std::string_view fields) {
  return fmt::format("nvidia-smi --query-gpu={} --format=csv", fields);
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
