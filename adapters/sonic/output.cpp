#include "adapters/sonic/output.hpp"

#include <algorithm>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

constexpr std::string_view image_prefix = "SONiC-OS-";
constexpr std::string_view shown_prefix = "SONiC.";

std::string field(std::string_view text, std::string_view label) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(label)) return known_version(line.substr(label.size())).value_or("");
  }
  return {};
}

struct Cell {
  std::size_t begin = 0;
  std::string_view text;

  [[nodiscard]] std::size_t end() const { return begin + text.size(); }
};

/// A cell may hold single blanks.
std::vector<Cell> cells_of(std::string_view line) {
  std::vector<Cell> cells;
  for (std::size_t at = line.find_first_not_of(" \r"); at < line.size();) {
    const std::size_t end = std::min(line.find("  ", at), line.size());
    cells.push_back({at, trim(line.substr(at, end - at))});
    at = line.find_first_not_of(" \r", end);
  }
  return cells;
}

/// Each cell goes to the column of the dashed rule that it lies under most.
std::vector<std::string_view> in_columns(std::string_view line, const std::vector<Cell>& rule) {
  std::vector<std::string_view> row(rule.size());
  for (const Cell& cell : cells_of(line)) {
    const auto overlap = [&](const Cell& column) {
      return static_cast<long>(std::min(cell.end(), column.end())) -
             static_cast<long>(std::max(cell.begin, column.begin));
    };
    row[static_cast<std::size_t>(std::ranges::max_element(rule, {}, overlap) - rule.begin())] = cell.text;
  }
  return row;
}

/// The cells under these headings, in their order. Empty if the table lacks one.
std::vector<std::vector<std::string_view>> read_table(std::string_view text,
                                                      std::initializer_list<std::string_view> headings) {
  const auto lines = split(text, '\n');
  const auto rule_line = std::ranges::find_if(lines, [](std::string_view line) {
    return line.starts_with("--") && line.find_first_not_of("- \r") == std::string_view::npos;
  });
  if (rule_line == lines.begin() || rule_line == lines.end()) return {};
  const std::vector<Cell> rule = cells_of(*rule_line);
  const auto found_headings = in_columns(*(rule_line - 1), rule);
  std::vector<std::size_t> columns;
  for (const std::string_view heading : headings) {
    columns.push_back(static_cast<std::size_t>(std::ranges::find(found_headings, heading) - found_headings.begin()));
    if (columns.back() == rule.size()) return {};
  }

  std::vector<std::vector<std::string_view>> rows;
  for (auto line = rule_line + 1; line != lines.end() && !trim(*line).empty(); ++line) {
    const auto cells = in_columns(*line, rule);
    auto& row = rows.emplace_back(columns.size());
    std::ranges::transform(columns, row.begin(), [&](std::size_t column) { return cells[column]; });
  }
  return rows;
}

/// The installer echoes each command and each file that it unpacks, and their names may hold any word.
bool tells_of_failure(std::string_view line) {
  line = trim(line);
  if (contains(line, "No space left on device") || contains(line, "disk full?")) return true;
  const std::string lower = lower_case(line);
  return std::ranges::any_of(words("error", "failed to", "traceback", "abort"),
                             [&](std::string_view word) { return lower.starts_with(word); });
}

}  // namespace

std::string version_in(std::string_view name) {
  name = trim(name);
  for (const std::string_view prefix : words(image_prefix, shown_prefix)) {
    if (name.starts_with(prefix)) return std::string{name.substr(prefix.size())};
  }
  return std::string{name};
}

Inventory in_all_spellings(const std::string& id, const std::string& version) {
  return {{id, version},
          {id + spelling_mark + "image", std::string{image_prefix} + version},
          {id + spelling_mark + "shown", std::string{shown_prefix} + version}};
}

Identity parse_identity(std::string_view text) {
  return {.version = version_in(field(text, "SONiC Software Version:")),
          .platform = field(text, "Platform:"),
          .sku = field(text, "HwSKU:"),
          .serial = field(text, "Serial Number:")};
}

std::optional<Images> parse_images(std::string_view text) {
  Images images{.current = field(text, "Current:"), .next = field(text, "Next:")};
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(image_prefix)) images.available.push_back(printable(trim(line), 200));
  }
  if (images.current.empty() || images.next.empty() || images.available.empty()) return std::nullopt;
  return images;
}

Inventory parse_firmware(std::string_view text) {
  Inventory firmware;
  std::string module;
  for (const auto& row : read_table(text, {"Module", "Component", "Version"})) {
    // A module is named only in its first row.
    if (!row[0].empty()) module = row[0] == "N/A" ? "" : std::string{row[0]} + '/';
    if (!row[1].empty()) firmware[printable(module + std::string{row[1]}, 200)] = known_version(row[2]);
  }
  return firmware;
}

Ports parse_ports(std::string_view text) {
  Ports ports;
  for (const auto& row : read_table(text, {"Interface", "Oper", "Admin"})) {
    if (row[0].empty() || row[0].starts_with("PortChannel")) continue;
    const PortState if_enabled = row[1] == "up" ? PortState::up : PortState::down;
    ports[printable(row[0], 100)] = row[2] == "up" ? if_enabled : PortState::disabled;
  }
  return ports;
}

std::string install_trouble(std::string_view text) {
  const auto lines = split(text, '\n');
  const auto complaint = std::ranges::find_if(lines, tells_of_failure);
  if (complaint != lines.end()) return printable(trim(*complaint), 300);
  const bool is_done = std::ranges::any_of(lines, [](std::string_view line) { return trim(line) == "Done"; });
  return is_done ? "" : "the installer did not come to its end";
}

}  // namespace podwave::adapters::sonic
