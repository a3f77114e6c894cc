#pragma once

#include <deque>

#include "cli/app/times.hpp"
#include "cli/render/layout.hpp"
#include "db/audit/cell.hpp"

namespace podwave::cli {

/// Prints rows as a table, as JSON or as CSV. In each, a text stays a text.
class Sheet : public db::RowSink {
 public:
  enum class Format { table, json, csv };

  /// With a limit, only the last so many rows are printed. JSON has its times in UTC.
  Sheet(const Console& console, Format format, const Times& times, std::optional<std::size_t> limit);

  [[nodiscard]] bool is_table() const { return format_ == Format::table; }
  [[nodiscard]] const Times& times() const { return times_; }
  [[nodiscard]] std::optional<std::size_t> limit() const { return limit_; }

  /// A table leaves them out otherwise.
  void keep_empty_columns() { keeps_empty_columns_ = true; }

  void begin(std::span<const std::string_view> columns) override;
  void add(std::span<const db::Cell> row) override;
  void add(std::initializer_list<db::Cell> row, Tone tone = Tone::plain);
  /// `was_cut`: rows were left out before they came here.
  void finish(bool was_cut = false);
  /// A line below a table.
  void conclude(std::string text) const { console_.result(Lines{{}, {std::move(text), Tone::strong}}); }

 private:
  void add_row(std::span<const db::Cell> row, Tone tone);
  [[nodiscard]] std::string render(const db::Cell& cell) const;
  void write(const std::vector<std::string>& cells);
  void print_table() const;

  const Console& console_;
  Format format_;
  Times times_;
  std::optional<std::size_t> limit_;
  std::vector<std::string> columns_;
  std::deque<Table::Row> kept_;
  bool keeps_empty_columns_ = false;
  bool was_cut_ = false;
  bool has_written_ = false;
  std::string unsent_;
};

/// No text is no value.
inline db::Cell or_blank(std::string_view text) {
  return text.empty() ? db::Cell{} : db::Cell{text};
}
template <class Value>
db::Cell or_blank(const std::optional<Value>& value) {
  return value ? db::Cell{*value} : db::Cell{};
}

}  // namespace podwave::cli
