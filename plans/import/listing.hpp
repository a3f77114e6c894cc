#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/loader/csv.hpp"

namespace podwave::importing {

/// The device table's columns but for the labels, in the order in which they are written.
enum class Column { name, role, pod, platform, rack, bmc, os, node, serial, state, scheduler, pin };
constexpr auto enum_names(Column /*tag*/) {
  return words("name", "role", "pod", "platform", "rack", "bmc", "os", "node", "serial", "state", "scheduler", "pin");
}
constexpr std::size_t column_count = enum_names(Column{}).size();
using loader::label_prefix;

/// What is said of one device. An empty cell says nothing.
struct Row {
  std::array<std::string, column_count> cells;
  std::vector<Label> labels;
  /// By position in `Listing::other_titles`. Those at the end may be missing.
  std::vector<std::string> others;
  /// A position in `Listing::groups`.
  std::optional<std::size_t> group;
  /// For messages: "export.csv:14".
  std::string origin;

  std::string& operator[](Column column) { return cells.at(static_cast<std::size_t>(column)); }
  const std::string& operator[](Column column) const { return cells.at(static_cast<std::size_t>(column)); }
  /// `column` is one of ours, or label.KEY, whose values are parted by `|`.
  void set(std::string_view column, std::string_view text);
};

/// Devices that a source keeps together without calling them a pod.
struct Group {
  enum class Kind { block, leaf_switch, rack };

  Kind kind{};
  std::string name;
};
constexpr auto enum_names(Group::Kind /*tag*/) {
  return words("block", "switch", "rack");
}

/// By a text, the names of the devices or pods that it is about, which may be none.
using Remarks = std::map<std::string, std::vector<std::string>>;

/// All that a source, or the site's own table, holds.
struct Listing {
  /// A file's name or a URL.
  std::string source;
  /// Of the columns that are not ours.
  std::vector<std::string> other_titles;
  std::vector<Row> rows;
  std::vector<Group> groups;
  /// It is a scheduler's: it has only compute nodes, and its names are the scheduler's.
  bool is_of_nodes = false;
  Remarks notes;
};

/// The addresses that a cell stands for, each spelt as the loader would. Empty if the loader would refuse it.
std::vector<std::string> addresses_in(const std::string& cell);
/// As a cell. A `usual_port` is left out.
std::string address_cell(const Address& address, std::uint16_t usual_port);

/// The values of one key, parted by `|`.
std::string label_cell(const std::vector<Label>& labels, std::string_view key);

}  // namespace podwave::importing
