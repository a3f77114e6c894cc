#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "adapters/host/shell.hpp"

// What a host has, found without changing it.
namespace podwave::adapters::host {

struct Equipment {
  std::vector<std::string> missing_tools;
  /// In the order of the folders.
  std::vector<std::uint64_t> free_bytes;
};

/// One program with its arguments, so that sudo can be put before it.
std::string equipment_command(const std::set<std::string>& tools, const std::vector<std::string>& folders);
/// Refuses unless it tells the free space of so many folders.
Equipment parse_equipment(const io::CommandOutput& output, std::size_t folders);

/// "/var has 12 MB free, and `purpose` 64 MB".
std::string describe_shortage(std::string_view folder, std::uint64_t free, std::string_view purpose,
                              std::uint64_t needed);

io::Task<std::uint64_t> read_free_bytes(Shell& shell, std::string folder);

}  // namespace podwave::adapters::host
