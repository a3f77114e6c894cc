#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "plans/loader/tree.hpp"

namespace podwave::loader {

struct CsvRow {
  Position at;
  /// Up to the last that has text: a sheet with formatted rows saves thousands of empty ones after it.
  std::vector<Node> cells;
  /// With those.
  std::size_t width = 0;
  /// The places of the cells that were marked as text: ="007" or '007.
  std::vector<std::size_t> marked;
  /// The first quote that does not close at the end of its cell.
  std::optional<Position> bad_quote;

  /// How many cells have text.
  [[nodiscard]] std::size_t filled() const;
};

/// Cuts text into rows and cells, and judges nothing.
class CsvRows {
 public:
  CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// The next row that has any text.
  std::optional<CsvRow> next();

 private:
  char take();
  bool take(char wanted);
  void skip_spaces();
  [[nodiscard]] bool at_cell_end() const;
  std::optional<std::string> take_quoted();
  void take_cell(CsvRow& row);

  std::string_view rest_;
  char separator_;
  Position at_;
};

}  // namespace podwave::loader
