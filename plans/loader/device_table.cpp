#include "plans/loader/device_table.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/csv.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

constexpr std::string_view label_prefix = "label.";
constexpr auto known_columns = words("name", "role", "pod", "platform", "bmc", "os", "rack", "node", "serial", "state",
                                     "scheduler", "pin", "label.KEY");
constexpr auto required_columns = words("name", "role", "pod", "platform");

/// Every row of a pod that gives `own` must give the same.
void agree(Value& of_pod, const Value& own) {
  if (!of_pod) {
    of_pod = own;
  } else if (own && own.written() != of_pod.written()) {
    own.error(fmt::format("line {} gives this pod the {} `{}`; a pod has only one", of_pod.node().at.line, own.key(),
                          of_pod.written()));
  }
}

}  // namespace

DeviceTable::DeviceTable(const std::filesystem::path& file, Problems& problems) : source_(file, problems) {
  const auto bytes = source_.read();
  const auto text = bytes ? source_.decode(*bytes) : std::nullopt;
  auto rows = text ? parse_csv(*text, source_) : std::nullopt;
  if (!rows) return;
  if (rows->empty()) {
    source_.error({}, "the file is empty; it needs a header such as name,role,pod,platform,bmc,os");
  } else if (read_header(rows->front())) {
    rows_ = std::move(*rows);
    rows_.erase(rows_.begin());
    for (Node& row : rows_) name_cells(row);
  }
}

bool DeviceTable::read_header(const Node& header) {
  const auto has = [&](std::string_view column) { return std::ranges::find(columns_, column) != columns_.end(); };
  for (const Node& title : header.children) {
    std::string column = lower_case(title.text);
    if (column.starts_with(label_prefix)) {
      check_name(column.substr(label_prefix.size()), Value{title, source_, "column"});
    } else if (std::ranges::find(known_columns, column) == known_columns.end()) {
      source_.warning(title.at, column.empty() ? "a column with no name is ignored"
                                               : fmt::format("the unknown column `{}` is ignored; {}", title.text,
                                                             suggest(column, known_columns)));
      column.clear();
    }
    if (!column.empty() && has(column)) {
      source_.error(title.at, fmt::format("there is already a column `{}`; remove one of them", column));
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
  std::vector<Node> named;
  for (std::size_t at = 0; at < row.children.size(); ++at) {
    Node& each = row.children[at];
    if (each.kind == Node::Kind::empty) continue;
    if (at >= columns_.size()) {
      source_.error(each.at,
                    "this row has more cells than the header; put quotes around a cell that holds the separator");
      row.kind = Node::Kind::empty;  // Its cells may have slipped into the wrong columns.
      return;
    }
    each.key = columns_[at];
    each.key_at = each.at;
    if (!each.key.empty()) named.push_back(std::move(each));
  }
  row.kind = Node::Kind::map;
  row.children = std::move(named);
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
    if (auto text = cell(row, each.key).text()) pod.labels.insert({each.key.substr(label_prefix.size()), *text});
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
    if (row.kind != Node::Kind::map) continue;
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
