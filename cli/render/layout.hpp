#pragma once

#include <map>
#include <optional>

#include "cli/render/console.hpp"
#include "plans/base/time.hpp"

namespace podwave::cli {

/// Columns as wide as their widest cell.
class Table {
 public:
  using Row = std::pair<std::vector<std::string>, Tone>;

  void add(std::vector<std::string> cells, Tone tone = Tone::plain);
  [[nodiscard]] Lines lines(std::size_t indent = 2) const;
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  std::vector<Row> rows_;
};

/// Broken between words to fit a terminal. A table's row goes on under its last column, and a command stays whole.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// Names folded into ranges, and cut short with a count if they are still too many for a line.
std::string brief_names(std::vector<std::string> names);

/// A line for each text, headed by the names that it goes with.
class NamesByText {
 public:
  void add(const std::string& text, std::string name) { names_[text].push_back(std::move(name)); }
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] std::size_t texts() const { return names_.size(); }
  [[nodiscard]] Lines lines(Tone tone) const;

 private:
  std::map<std::string, std::vector<std::string>> names_;
};

constexpr std::size_t lines_in_short_list = 20;
/// The first so many lines, and a count of the rest.
Lines shortened(Lines lines);
/// A message for an error.
std::string as_message(std::string_view heading, const Lines& lines, std::string_view advice = {});

std::int64_t whole_seconds(Duration duration);
/// In hours, rounded to a tenth.
double tenths_of_hours(Duration duration);
std::string format_or_dash(const std::optional<Duration>& duration);
/// "4,580".
std::string format_hours(Duration duration);

}  // namespace podwave::cli
