#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plans/loader/tree.hpp"

namespace podwave::loader {

/// Lists of cells. Each row has as many as the header, and some text.
struct Sheet {
  Node header;
  std::vector<Node> rows;
};

/// Reads a table as a spreadsheet or a person saves it. The header is the row that has the most of `titles`, and the
/// cells under those are checked for a spreadsheet's damage. The caller reports missing and unknown columns.
/// Gives nothing after any error.
std::optional<Sheet> read_sheet(Source& source, std::span<const std::string_view> titles);
/// The same of bytes that stand for the file's.
std::optional<Sheet> parse_sheet(std::string_view bytes, Source& source, std::span<const std::string_view> titles);

/// Titles are the same if this is: it leaves out letter case, stray spaces and how accents are stored.
std::string column_key(std::string_view title);

/// Begins the title of a column of labels. As one of `titles`, "label.KEY" stands for all such.
constexpr std::string_view label_prefix = "label.";

}  // namespace podwave::loader
