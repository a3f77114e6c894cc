#include "adapters/host/equipment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::string_view missing_mark = "missing: ";

/// It stands before the capacity. The file system's name and its mount point may both hold blanks.
std::optional<long> available_blocks(std::string_view row) {
  const auto cells = words_of(row);
  const auto capacity = std::ranges::find_if(cells, [](std::string_view cell) { return cell.ends_with('%'); });
  if (capacity == cells.begin() || capacity == cells.end()) return std::nullopt;
  return parse_integer(*(capacity - 1));
}

}  // namespace

std::string equipment_command(const std::set<std::string>& tools, const std::vector<std::string>& folders) {
  std::string script;
  for (const std::string& tool : tools) {
    script += fmt::format("command -v {0} >/dev/null || echo {1}{0}; ", quote(tool), missing_mark);
  }
  return "sh -c " + quote(fmt::format("{}LC_ALL=C df -Pk {}", script, command_line(folders)));
}

Equipment parse_equipment(const io::CommandOutput& output, std::size_t folders) {
  Equipment found;
  for (const std::string_view line : split(output.out, '\n')) {
    if (line.starts_with(missing_mark)) {
      found.missing_tools.emplace_back(line.substr(missing_mark.size()));
    } else if (const auto blocks = available_blocks(line)) {
      found.free_bytes.push_back(static_cast<std::uint64_t>(std::max(*blocks, 0L)) * 1024);
    }
  }
  if (output.status != 0 || found.free_bytes.size() != folders) {
    refuse(fmt::format("cannot read its free disk space ({})", describe(output)));
  }
  return found;
}

std::string describe_shortage(std::string_view folder, std::uint64_t free, std::string_view purpose,
                              std::uint64_t needed) {
  constexpr std::uint64_t megabyte = 1'000'000;
  return fmt::format("{} has {} MB free, and {} {} MB", folder, with_commas(free / megabyte), purpose,
                     with_commas((needed + megabyte - 1) / megabyte));
}

io::Task<std::uint64_t> read_free_bytes(Shell& shell, std::string folder) {
  const std::vector<std::string> folders{std::move(folder)};
  const std::string command = equipment_command({}, folders);
  const io::CommandOutput output = co_await shell.run(command);
  co_return parse_equipment(output, folders.size()).free_bytes.front();
}

}  // namespace podwave::adapters::host
