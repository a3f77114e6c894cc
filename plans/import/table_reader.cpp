#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/table.hpp"
#include "plans/loader/addresses.hpp"
#include "plans/loader/csv.hpp"
#include "plans/spelling.hpp"

namespace podwave::importing {
namespace {

using loader::column_key;
using loader::Node;

/// Which cell of a row feeds what.
struct Layout {
  std::map<std::string, std::size_t> ours;
  std::vector<std::size_t> others;
};

bool is_ours(const std::string& key) {
  return parse_enum<Column>(key) || key.starts_with(label_prefix);
}

std::vector<std::string_view> titles_to_find(const Mapping& mapping) {
  std::vector<std::string_view> titles{"label.KEY"};
  for (const std::string_view column : enum_names(Column{})) {
    if (!mapping.columns.contains(std::string{column})) titles.push_back(column);
  }
  for (const auto& [column, title] : mapping.columns) {
    if (!title.empty()) titles.emplace_back(title);
  }
  titles.insert(titles.end(), mapping.other_fields.begin(), mapping.other_fields.end());
  return titles;
}

std::size_t place_of(const Node& header, std::string_view title, std::string_view asker, loader::Source& source) {
  std::vector<std::string_view> titles;
  for (const Node& cell : header.children) {
    if (column_key(cell.text) == column_key(title)) return titles.size();
    titles.emplace_back(cell.text);
  }
  source.error(header.at,
               fmt::format("there is no column `{}`, which {} names; {}", title, asker, suggest(title, titles)));
  return 0;
}

Layout layout_of(const Node& header, const Mapping& mapping, loader::Source& source) {
  Layout layout;
  for (const auto& [column, title] : mapping.columns) {
    if (!title.empty()) layout.ours.emplace(column, place_of(header, title, "--column", source));
  }
  for (std::size_t at = 0; at < header.children.size(); ++at) {
    const std::string key = column_key(header.children[at].text);
    if (is_ours(key) && !mapping.columns.contains(key)) layout.ours.emplace(key, at);
  }
  if (!layout.ours.contains("name")) {
    source.error(header.at, "there is no column `name`; say which one holds the names, as in --column name=Hostname");
  }
  layout.others.reserve(mapping.other_fields.size());
  for (const std::string& field : mapping.other_fields) {
    layout.others.push_back(place_of(header, field, "a pattern", source));
  }
  return layout;
}

std::vector<std::size_t> unread_places(const Node& header, const Layout& layout) {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < header.children.size(); ++at) {
    const bool is_read = std::ranges::any_of(layout.ours, [&](const auto& each) { return each.second == at; });
    if (!is_read && std::ranges::count(layout.others, at) == 0) places.push_back(at);
  }
  return places;
}

/// Ranges expand side by side, as they do in the fleet file.
void add_range(const Row& row, const Node& cells, const Layout& layout, loader::Source& source,
               std::vector<Row>& rows) {
  const auto value_of = [&](Column column) {
    return loader::Value{cells.children[layout.ours.at(std::string{name_of(column)})], source, name_of(column)};
  };
  const auto names = loader::read_ranges(value_of(Column::name));
  const std::size_t first = rows.size();
  for (const std::string& name : names) rows.emplace_back(row)[Column::name] = name;
  for (const Column column : {Column::rack, Column::bmc, Column::os, Column::node, Column::serial}) {
    if (row[column].empty() || names.empty()) continue;
    const bool is_address = column == Column::bmc || column == Column::os;
    auto values = is_address ? addresses_in(row[column]) : loader::read_ranges(value_of(column));
    if (column == Column::rack && values.size() == 1) values.resize(names.size(), std::string{values.front()});
    if (values.size() != names.size()) {
      value_of(column).error(fmt::format("`{}` gives {} for {}; ranges expand side by side", name_of(column),
                                         count_of(values.size(), "value"), count_of(names.size(), "name")));
      continue;
    }
    for (std::size_t at = 0; at < values.size(); ++at) rows[first + at][column] = std::move(values[at]);
  }
}

std::vector<Row> rows_of(const loader::Sheet& sheet, const Layout& layout, loader::Source& source) {
  std::vector<Row> rows;
  rows.reserve(sheet.rows.size());
  for (const Node& cells : sheet.rows) {
    Row row{.origin = fmt::format("{}:{}", source.file().string(), cells.at.line)};
    for (const auto& [column, at] : layout.ours) row.set(column, cells.children[at].text);
    row.others.reserve(layout.others.size());
    for (const std::size_t at : layout.others) row.others.push_back(cells.children[at].text);
    if (row[Column::name].find_first_of("[],") == std::string::npos) {
      rows.push_back(std::move(row));
    } else {
      add_range(row, cells, layout, source, rows);
    }
  }
  return rows;
}

}  // namespace

Listing read_export(const std::filesystem::path& file, const Mapping& mapping) {
  Problems problems;
  loader::Source source{file, problems};
  const auto sheet = loader::read_sheet(source, titles_to_find(mapping));
  throw_if_errors(problems);
  const Layout layout = layout_of(sheet.value().header, mapping, source);
  throw_if_errors(problems);
  Listing listing{
      .source = file.string(), .other_titles = mapping.other_fields, .rows = rows_of(*sheet, layout, source)};
  throw_if_errors(problems);

  for (const Problem& warning : problems) listing.notes.try_emplace(to_string(warning));
  std::vector<std::string> unread;
  for (const std::size_t at : unread_places(sheet->header, layout)) {
    const std::string& title = sheet->header.children[at].text;
    if (!mapping.columns.contains(column_key(title))) unread.push_back(fmt::format("`{}`", title));
  }
  if (!unread.empty()) listing.notes.try_emplace("these columns are not read (see --column): " + join(unread));
  translate(listing, mapping);
  return listing;
}

Listing read_table(const std::filesystem::path& file, std::string_view bytes) {
  Problems problems;
  loader::Source source{file, problems};
  const Mapping as_it_is;
  const auto sheet = loader::parse_sheet(bytes, source, titles_to_find(as_it_is));
  throw_if_errors(problems);
  Layout layout = layout_of(sheet.value().header, as_it_is, source);
  throw_if_errors(problems);
  layout.others = unread_places(sheet->header, layout);

  Listing table{.source = file.string(), .rows = rows_of(*sheet, layout, source)};
  throw_if_errors(problems);
  table.other_titles.reserve(layout.others.size());
  for (const std::size_t at : layout.others) table.other_titles.push_back(sheet->header.children[at].text);
  return table;
}

}  // namespace podwave::importing
