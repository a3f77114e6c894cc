#include "cli/render/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : printable(text, no_limit)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

/// A spreadsheet takes what begins with one of these for a formula, and what begins with an apostrophe for text. Some
/// split a row at semicolons too, so a text with one is quoted.
std::string csv_text(std::string_view text) {
  std::string safe = printable(text, no_limit);
  if (trim(safe).find_first_of("=+-@'") == 0) safe.insert(0, 1, '\'');
  if (safe.find_first_of(",;\"") == std::string::npos && trim(safe).size() == safe.size()) return safe;
  std::string quoted = "\"";
  for (const char letter : safe) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

Sheet::Sheet(const Console& console, Format format, const Times& times, std::optional<std::size_t> limit)
    : console_(console), format_(format), times_(format == Format::json ? Times{{}, {}} : times), limit_(limit) {}

void Sheet::begin(std::span<const std::string_view> columns) {
  for (const std::string_view column : columns) {
    std::string name = render(column);
    // JSON would lose one of two columns with the same name.
    for (int number = 2; format_ == Format::json && std::ranges::count(columns_, name) > 0; ++number)
      name = json_text(fmt::format("{}_{}", column, number));
    columns_.push_back(std::move(name));
  }
  if (format_ == Format::json) unsent_ = fmt::format(R"({{"format":{},"rows":[)", json_format);
  if (format_ == Format::csv) write(columns_);
}

void Sheet::add(std::span<const db::Cell> row) {
  add_row(row, Tone::plain);
}

void Sheet::add(std::initializer_list<db::Cell> row, Tone tone) {
  add_row(row, tone);
}

void Sheet::add_row(std::span<const db::Cell> row, Tone tone) {
  std::vector<std::string> cells(row.size());
  std::ranges::transform(row, cells.begin(), [this](const db::Cell& cell) { return render(cell); });
  if (!is_table() && !limit_) return write(cells);
  kept_.emplace_back(std::move(cells), tone);
  if (kept_.size() <= limit_.value_or(no_limit)) return;
  kept_.pop_front();
  was_cut_ = true;
}

std::string Sheet::render(const db::Cell& cell) const {
  const bool is_json = format_ == Format::json;
  if (const auto* text = std::get_if<std::string_view>(&cell))
    return is_table() ? std::string{*text} : (is_json ? json_text : csv_text)(*text);
  if (const auto* number = std::get_if<std::int64_t>(&cell)) return std::to_string(*number);
  if (const auto* number = std::get_if<double>(&cell); number != nullptr && std::isfinite(*number))
    return fmt::format("{}", *number);
  if (const auto* length = std::get_if<Duration>(&cell))
    return is_table() ? format_duration(*length) : fmt::format("{:.3f}", to_seconds(*length));
  const auto* instant = std::get_if<Instant>(&cell);
  if (instant == nullptr) return is_json ? "null" : "";
  if (is_table()) return times_.to_the_second(*instant);
  return is_json ? json_text(times_.to_the_millisecond(*instant)) : times_.to_the_millisecond(*instant);
}

void Sheet::write(const std::vector<std::string>& cells) {
  constexpr std::size_t sent_at_once = std::size_t{1} << 20;
  if (format_ == Format::csv) {
    unsent_.append(join(cells, ",")).append("\n");
  } else {
    unsent_ += std::exchange(has_written_, true) ? ",{" : "{";
    for (std::size_t column = 0; column < cells.size(); ++column)
      unsent_.append(column == 0 ? "" : ",").append(columns_[column]).append(":").append(cells[column]);
    unsent_ += '}';
  }
  if (unsent_.size() >= sent_at_once) console_.result_text(std::exchange(unsent_, {}));
}

void Sheet::print_table() const {
  std::vector<std::size_t> filled;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (keeps_empty_columns_ ||
        std::ranges::any_of(kept_, [&](const Table::Row& row) { return !row.first[column].empty(); }))
      filled.push_back(column);
  }
  Table table;
  const auto add_filled = [&](const std::vector<std::string>& cells, Tone tone) {
    std::vector<std::string> shown(filled.size());
    std::ranges::transform(filled, shown.begin(), [&](std::size_t column) { return cells[column]; });
    table.add(std::move(shown), tone);
  };
  add_filled(columns_, Tone::strong);
  for (const auto& [cells, tone] : kept_) add_filled(cells, tone);
  console_.result(table.lines(0));
}

void Sheet::finish(bool was_cut) {
  was_cut_ = was_cut_ || was_cut;
  if (is_table()) {
    kept_.empty() ? console_.say("Nothing in the history matches.") : print_table();
  } else {
    for (const auto& [cells, tone] : kept_) write(cells);
    if (format_ == Format::json) unsent_ += fmt::format("],\"truncated\":{}}}\n", was_cut_);
    console_.result_text(unsent_);
  }
  if (was_cut_)
    console_.say(fmt::format("These are the last {}; `--limit 0` gives all.", count_of(kept_.size(), "row")));
}

}  // namespace podwave::cli
