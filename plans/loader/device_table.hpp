#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "plans/loader/fleet_builder.hpp"

namespace podwave::loader {

constexpr auto device_columns = words("name", "role", "pod", "platform", "bmc", "os", "rack", "node", "serial", "state",
                                      "scheduler", "pin", "label.KEY");

/// The CSV file that `devices_from` names: a header, then a row per device.
class DeviceTable {
 public:
  /// `bytes`, if given, stand for the file's.
  DeviceTable(const std::filesystem::path& file, std::optional<std::string_view> bytes, Problems& problems);

  /// In the order of their first rows. They point into this table.
  std::vector<PodEntry> pods();

 private:
  bool read_header(const Node& header);
  void name_cells(Node& row);
  Value cell(const Node& row, std::string_view column);
  Value required_cell(const Node& row, std::string_view column);
  void add_row(const Node& row, PodEntry& pod);

  Source source_;
  /// Empty for a column that is ignored.
  std::vector<std::string> columns_;
  /// Maps of the cells that have text.
  std::vector<Node> rows_;
};

}  // namespace podwave::loader
