#include "plans/loader/device_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/csv.hpp"
#include "plans/loader/damage.hpp"
#include "plans/loader/label_keys.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

constexpr auto required_columns = words("name", "role", "pod", "platform");
/// The builder checks serials, and the other columns hold known words or free text.
constexpr auto columns_of_names = words("name", "pod", "bmc", "os", "rack", "node");

/// A pin is a release's name, which is spelt one way.
bool is_same(const Value& one, const Value& other) {
  return one.key() == "pin" ? one.written() == other.written() : equal_ignoring_case(one.written(), other.written());
}

/// Every row of a pod that gives `own` must give the same.
void agree(Value& of_pod, const Value& own) {
  if (!of_pod) {
    of_pod = own;
  } else if (own && !is_same(own, of_pod)) {
    own.error(fmt::format("line {} gives this pod the {} `{}`; a pod has only one", of_pod.node().at.line, own.key(),
                          of_pod.written()));
  }
}

}  // namespace

DeviceTable::DeviceTable(const std::filesystem::path& file, std::optional<std::string_view> bytes, Problems& problems)
    : source_(file, problems) {
  auto sheet = bytes ? parse_sheet(*bytes, source_, device_columns) : read_sheet(source_, device_columns);
  if (!sheet || !read_header(sheet->header)) return;
  rows_ = std::move(sheet->rows);
  for (Node& row : rows_) name_cells(row);
  if (source_.errors() > 0) rows_.clear();
}

bool DeviceTable::read_header(const Node& header) {
  const auto has = [&](std::string_view column) { return std::ranges::find(columns_, column) != columns_.end(); };
  for (const Node& title : header.children) {
    std::string column = column_key(title.text);
    if (column.starts_with(label_prefix)) {
      check_label_key(column.substr(label_prefix.size()), title.at, source_);
    } else if (std::ranges::find(device_columns, column) == device_columns.end()) {
      source_.warning(title.at, column.empty() ? "a column with no name is ignored"
                                               : fmt::format("the unknown column `{}` is ignored; {}", title.text,
                                                             suggest(column, device_columns)));
      column.clear();
    }
    columns_.push_back(std::move(column));
  }
  for (const std::string_view column : required_columns) {
    if (!has(column)) source_.error(header.at, fmt::format("the header has no column `{}`; add it", column));
  }
  if (!has("bmc") && !has("os")) source_.error(header.at, "the header has no column `bmc` or `os`; add one or both");
  return source_.errors() == 0;
}

void DeviceTable::name_cells(Node& row) {
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    Node& each = row.children[at];
    if (each.kind == Node::Kind::empty) continue;
    each.key = columns_[at];
    each.key_at = each.at;
    if (std::ranges::count(columns_of_names, each.key) == 0) continue;
    if (const auto damage = damage_to_name(each.text)) source_.error(each.at, *damage);
  }
  row.kind = Node::Kind::map;
  std::erase_if(row.children, [](const Node& each) { return each.key.empty(); });
}

Value DeviceTable::cell(const Node& row, std::string_view column) {
  const Node* found = row.find(column);
  return found != nullptr ? Value{*found, source_, found->key} : Value{};
}

Value DeviceTable::required_cell(const Node& row, std::string_view column) {
  const Value value = cell(row, column);
  if (!value) source_.error(row.at, fmt::format("this row has no `{}`; fill it in", column));
  return value;
}

void DeviceTable::add_row(const Node& row, PodEntry& pod) {
  agree(pod.platform, cell(row, "platform"));
  agree(pod.scheduler, cell(row, "scheduler"));
  agree(pod.pin, cell(row, "pin"));
  for (const Node& each : row.children) {
    if (!each.key.starts_with(label_prefix)) continue;
    const Value written = cell(row, each.key);
    const std::string text = written.text().value_or("");
    for (const std::string_view value : split(text, '|')) {
      if (trim(value).empty()) continue;
      pod.labels.try_emplace({each.key.substr(label_prefix.size()), std::string{trim(value)}}, written);
    }
  }
  const DeviceEntry& device = pod.devices.emplace_back(DeviceEntry{.name = required_cell(row, "name"),
                                                                   .role = required_cell(row, "role"),
                                                                   .rack = cell(row, "rack"),
                                                                   .node = cell(row, "node"),
                                                                   .serial = cell(row, "serial"),
                                                                   .state = cell(row, "state"),
                                                                   .bmc = cell(row, "bmc"),
                                                                   .os = cell(row, "os")});
  if (!device.bmc && !device.os) source_.error(row.at, no_address);
}

std::vector<PodEntry> DeviceTable::pods() {
  std::vector<PodEntry> entries;
  std::map<std::string_view, std::size_t> places;
  for (const Node& row : rows_) {
    const Value name = required_cell(row, "pod");
    if (!name) continue;
    const auto [place, is_new] = places.emplace(name.written(), entries.size());
    if (is_new) entries.push_back({.whole = Value{row, source_, "row"}, .name = name});
    add_row(row, entries[place->second]);
  }
  for (const PodEntry& pod : entries) {
    if (!pod.platform) pod.whole.error("no row of this pod has a `platform`; fill it in");
  }
  return entries;
}

}  // namespace podwave::loader
