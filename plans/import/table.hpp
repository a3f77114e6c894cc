#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "plans/import/mapping.hpp"

namespace podwave::importing {

// These give a row for each device of a range, and throw InputError with all of the file's mistakes.
/// An export of the site's, with its own titles and words.
Listing read_export(const std::filesystem::path& file, const Mapping& mapping);
/// The table that `devices_from` names, with all its other columns.
Listing read_table(const std::filesystem::path& file, std::string_view bytes);

struct TableText {
  std::string bytes;
  /// The line on which each row begins.
  std::vector<int> lines;
};
TableText write_table(const Listing& table);

/// Reads back as `text`, and stays that text when a spreadsheet opens it.
std::string as_cell(std::string_view text);

}  // namespace podwave::importing
