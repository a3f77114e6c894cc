#include "plans/loader/csv.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/csv_rows.hpp"
#include "plans/loader/damage.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

/// The header is among so many first rows.
constexpr int most_rows_searched = 50;
constexpr std::size_t most_columns = 1000;
constexpr std::size_t most_cells_in_table = 20'000'000;
/// Far more than the blank columns that a spreadsheet can add.
constexpr std::size_t longest_table_line = 1 << 20;

bool has_text(const Node& cell) {
  return cell.kind == Node::Kind::text;
}

class Titles {
 public:
  explicit Titles(std::span<const std::string_view> titles) {
    for (const std::string_view title : titles) keys_.insert(column_key(title));
  }

  [[nodiscard]] bool has(const Node& cell) const {
    const std::string key = column_key(cell.text);
    return keys_.contains(key) || (key.starts_with(label_prefix) && keys_.contains("label.key"));
  }

 private:
  std::set<std::string> keys_;
};

struct Layout {
  char separator = ',';
  /// 0 if there are no rows.
  int header_line = 0;
};

/// The first row with the most known titles, and then the most cells, whichever separator gives it those.
Layout find_layout(std::string_view text, std::string_view separators, const Titles& titles) {
  Layout layout;
  std::pair<std::size_t, std::size_t> best;
  for (const char separator : separators) {
    CsvRows rows{text, separator};
    for (int searched = 0; searched < most_rows_searched; ++searched) {
      const auto row = rows.next();
      if (!row) break;
      std::set<std::string> known;
      for (const Node& cell : row->cells) {
        if (titles.has(cell)) known.insert(column_key(cell.text));
      }
      if (const std::pair score{known.size(), row->filled()}; score > best) {
        best = score;
        layout = {separator, row->at.line};
      }
    }
  }
  return layout;
}

/// Excel's `sep=;`.
std::optional<char> named_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || !equal_ignoring_case(line.substr(0, 4), "sep=")) return std::nullopt;
  return line[4];
}

bool is_totals_row(const CsvRow& row) {
  const auto first = std::ranges::find_if(row.cells, has_text);
  const auto is_figure = [](std::string_view text) { return text.empty() || (text[0] >= '0' && text[0] <= '9'); };
  if (!std::all_of(first + 1, row.cells.end(), [&](const Node& cell) { return is_figure(cell.text); })) return false;
  const std::string text = folded(first->text);
  return std::ranges::any_of(words("total", "totals", "grand total", "subtotal", "sum", "count"), [&](auto word) {
    const auto rest = text.find_first_not_of(": ", word.size());
    return text.starts_with(word) &&
           (rest == std::string::npos || (rest > word.size() && is_figure(text.substr(rest))));
  });
}

/// Where a line of more than `longest_table_line` begins.
std::optional<std::size_t> find_overlong_line(std::string_view text) {
  for (std::size_t start = 0; text.size() - start > longest_table_line;) {
    const std::size_t last_break = text.substr(start, longest_table_line + 1).rfind('\n');
    if (last_break == std::string_view::npos) return start;
    start += last_break + 1;
  }
  return std::nullopt;
}

/// Keeps no row, so that finding out costs no memory.
std::optional<Position> find_excess_row(std::string_view text, char separator, std::size_t columns) {
  const auto marks = static_cast<std::size_t>(std::ranges::count(text, separator));
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  if (marks + lines * columns <= most_cells_in_table) return std::nullopt;
  CsvRows rows{text, separator};
  for (std::size_t cells = 0; const auto row = rows.next();) {
    cells += std::max(columns, row->cells.size());
    if (cells > most_cells_in_table) return row->at;
  }
  return std::nullopt;
}

class SheetReader {
 public:
  SheetReader(Source& source, const Titles& titles, CsvRow header)
      : source_(source), header_(std::move(header)), width_(header_.cells.size()) {
    check_quotes(header_);
    std::set<std::string> seen;
    for (const Node& cell : header_.cells) {
      is_known_.push_back(titles.has(cell));
      is_used_.push_back(has_text(cell));
      if (is_known_.back() && !seen.insert(column_key(cell.text)).second) {
        source_.error(cell.at,
                      fmt::format("there is already a column `{}`; remove one of them", column_key(cell.text)));
      }
    }
  }

  Sheet read(const std::vector<CsvRow>& above, std::vector<CsvRow> rows) {
    // Exports that were joined have a header each.
    std::erase_if(rows, [&](const CsvRow& row) { return repeats_header(row); });
    // Some writers end every row but the header with a separator.
    std::size_t most_cells = std::numeric_limits<std::size_t>::max();
    for (const CsvRow& row : rows) most_cells = std::min(most_cells, row.width);
    most_cells = std::max(most_cells, header_.width);

    for (CsvRow& row : rows) {
      if (check_quotes(row) && check_shape(row, most_cells)) check_cells(row);
      row.cells.reserve(width_);
      row.cells.resize(width_, Node{.at = row.at});
    }
    check_titles_above(above, rows);
    Sheet sheet{.header = used_cells(std::move(header_))};
    sheet.rows.reserve(rows.size());
    for (CsvRow& row : rows) sheet.rows.push_back(used_cells(std::move(row)));
    return sheet;
  }

 private:
  [[nodiscard]] bool repeats_header(const CsvRow& row) const {
    const auto alike = [](const Node& one, const Node& other) {
      return column_key(one.text) == column_key(other.text);
    };
    return std::ranges::equal(row.cells, header_.cells, alike);
  }

  bool check_quotes(const CsvRow& row) {
    if (!row.bad_quote) return true;
    source_.error(*row.bad_quote,
                  "this quote is not closed at the end of its cell; close it, and double any quote inside");
    return false;
  }

  bool check_shape(const CsvRow& row, std::size_t most_cells) {
    if (is_totals_row(row)) {
      source_.error(row.at, "this is a row of totals; remove it");
      return false;
    }
    if (row.cells.size() <= width_ && row.width <= most_cells) return true;
    source_.error(row.cells.back().at,
                  "this row has more cells than the header; put quotes around a cell that holds the separator, or "
                  "remove what is left over");
    return false;
  }

  void check_cells(const CsvRow& row) {
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      const Node& cell = row.cells[at];
      if (!has_text(cell)) continue;
      is_used_[at] = true;
      if (!is_known_[at] || std::ranges::count(row.marked, at) > 0) continue;
      if (const auto damage = damage_to_cell(cell.text)) source_.error(cell.at, *damage);
    }
  }

  /// Sorting a sheet together with its header leaves data above it, which must not pass for a title.
  void check_titles_above(const std::vector<CsvRow>& above, const std::vector<CsvRow>& rows) {
    if (above.empty()) return;
    std::vector<std::size_t> always_filled;
    for (std::size_t at = 0; at < width_; ++at) {
      const auto fills = [&](const CsvRow& row) { return has_text(row.cells[at]); };
      if (is_known_[at] && std::ranges::all_of(rows, fills)) always_filled.push_back(at);
    }
    const auto data = std::ranges::find_if(above, [&](const CsvRow& row) {
      if (row.width < width_ || row.filled() < std::clamp<std::size_t>(always_filled.size(), 2, 3)) return false;
      const auto fills = [&](std::size_t at) { return at < row.cells.size() && has_text(row.cells[at]); };
      return rows.empty() || 2 * std::ranges::count_if(always_filled, fills) > std::ssize(always_filled);
    });
    if (data == above.end()) return;
    source_.error(data->at, fmt::format("this row looks like data, but the header is on line {}; move the header above "
                                        "it, or remove the row",
                                        header_.at.line));
  }

  [[nodiscard]] Node used_cells(CsvRow row) const {
    for (std::size_t at = width_; at-- > 0;) {
      if (!is_used_[at]) row.cells.erase(row.cells.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return {.kind = Node::Kind::list, .at = row.at, .children = std::move(row.cells)};
  }

  Source& source_;
  CsvRow header_;
  /// Up to the last title.
  std::size_t width_;
  /// By column: whether the caller reads it; whether it has a title or any text.
  std::vector<bool> is_known_;
  std::vector<bool> is_used_;
};

}  // namespace

std::string column_key(std::string_view title) {
  std::string key;
  for (const char letter : folded(title)) {
    const bool is_blank = letter == ' ' || letter == '\t' || letter == '\n';
    if (!is_blank || !key.ends_with(' ')) key += is_blank ? ' ' : letter;
  }
  return key;
}

std::optional<Sheet> read_sheet(Source& source, std::span<const std::string_view> titles) {
  const auto bytes = source.read();
  return bytes ? parse_sheet(*bytes, source, titles) : std::nullopt;
}

std::optional<Sheet> parse_sheet(std::string_view bytes, Source& source, std::span<const std::string_view> titles) {
  const std::size_t errors_before = source.errors();
  const auto decoded = source.decode(bytes);
  if (!decoded) return std::nullopt;
  std::string_view text = *decoded;
  if (const auto start = find_overlong_line(text)) {
    source.error(position_at(text, *start), "a line of a table has at most 1 MiB; check that this is a CSV file");
    return std::nullopt;
  }
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const auto named = named_separator(first_line);
  if (named) text.remove_prefix(first_line.size());

  const Titles known{titles};
  const Layout layout = find_layout(text, named ? std::string{*named} : ",;\t", known);
  if (layout.header_line == 0) {
    source.error({}, "the file is empty; it needs a header that names the columns");
    return std::nullopt;
  }
  CsvRows reader{text, layout.separator};
  std::vector<CsvRow> above;
  auto header = reader.next();
  for (; header->at.line < layout.header_line; header = reader.next()) above.push_back(std::move(*header));
  if (header->cells.size() > most_columns) {
    source.error(header->at, fmt::format("a table has at most {} columns", with_commas(most_columns)));
    return std::nullopt;
  }
  if (const auto excess = find_excess_row(text, layout.separator, header->cells.size())) {
    source.error(*excess, fmt::format("a table has at most {} cells; remove the columns that podwave does not read",
                                      with_commas(most_cells_in_table)));
    return std::nullopt;
  }
  std::vector<CsvRow> rows;
  while (auto row = reader.next()) rows.push_back(std::move(*row));

  Sheet sheet = SheetReader{source, known, std::move(*header)}.read(above, std::move(rows));
  if (source.errors() > errors_before) return std::nullopt;
  return sheet;
}

}  // namespace podwave::loader
