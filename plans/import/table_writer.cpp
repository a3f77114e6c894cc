#include <algorithm>
#include <cctype>

#include "plans/base/text.hpp"
#include "plans/import/table.hpp"
#include "plans/unicode.hpp"

namespace podwave::importing {
namespace {

constexpr std::string_view digits = "0123456789";

/// Unless it passes for thousands, as 10.100.200.123 does where points part them.
bool is_plainly_ipv4(std::string_view text) {
  const auto parts = split(text, '.');
  const auto is_number = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of(digits) == std::string_view::npos;
  };
  return parts.size() == 4 && std::ranges::all_of(parts, is_number) &&
         std::any_of(parts.begin() + 1, parts.end(), [](std::string_view part) { return part.size() != 3; });
}

/// Whether a spreadsheet may take it for a formula, a number, a date, a time or a truth value.
bool would_be_converted(std::string_view text) {
  static constexpr auto months = words("january", "february", "march", "april", "may", "june", "july", "august",
                                       "september", "october", "november", "december");
  if (text.find_first_of("=+-@'") == 0 || equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) {
    return true;
  }
  if (text.find_first_of(digits) == std::string_view::npos) return false;
  std::string letters;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    if (std::isalpha(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  if (letters.empty()) return !is_plainly_ipv4(text);
  const auto begins_month = [&](std::string_view month) { return month.starts_with(letters); };
  const bool follows_number = std::isalpha(static_cast<unsigned char>(text.front())) == 0;
  return (follows_number && (letters == "e" || letters == "am" || letters == "pm")) ||
         (letters.size() >= 3 && std::ranges::any_of(months, begins_month));
}

std::string in_quotes(std::string_view text) {
  std::string quoted{'"'};
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// The required ones, and those in which some row has a value.
std::vector<Column> columns_of(const Listing& table) {
  std::vector<Column> columns;
  for (std::size_t at = 0; at < column_count; ++at) {
    const auto column = static_cast<Column>(at);
    const bool is_required = column <= Column::platform || column == Column::bmc;
    if (is_required || std::ranges::any_of(table.rows, [&](const Row& row) { return !row[column].empty(); })) {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

std::string as_cell(std::string_view text) {
  if (would_be_converted(text)) return in_quotes("=" + in_quotes(text));
  return text.find_first_of(",;\t\"\n") == std::string_view::npos ? std::string{text} : in_quotes(text);
}

TableText write_table(const Listing& table) {
  const std::vector<Column> columns = columns_of(table);
  std::set<std::string> label_keys;
  for (const Row& row : table.rows) {
    for (const Label& label : row.labels) label_keys.insert(label.key);
  }

  TableText text;
  int line = 1;
  const auto add = [&](std::string_view cell) {
    text.bytes.append(as_cell(cell)).push_back(',');
    line += static_cast<int>(std::ranges::count(cell, '\n'));
  };
  const auto end_row = [&] {
    text.bytes.back() = '\n';
    ++line;
  };
  for (const Column column : columns) add(name_of(column));
  for (const std::string& key : label_keys) add(std::string{label_prefix} + key);
  for (const std::string& title : table.other_titles) add(title);
  end_row();
  text.lines.reserve(table.rows.size());
  for (const Row& row : table.rows) {
    text.lines.push_back(line);
    for (const Column column : columns) add(row[column]);
    for (const std::string& key : label_keys) add(label_cell(row.labels, key));
    for (std::size_t at = 0; at < table.other_titles.size(); ++at) add(at < row.others.size() ? row.others[at] : "");
    end_row();
  }
  // Without the mark, Excel reads accents in the machine's own code page.
  if (!is_ascii(text.bytes)) text.bytes.insert(0, "\xef\xbb\xbf");
  return text;
}

}  // namespace podwave::importing
