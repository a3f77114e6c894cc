#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "plans/loader/tree.hpp"

namespace podwave::loader {

/// A list of cells for each row that has any text. The first row shows whether commas, semicolons or tabs part them.
/// Gives nothing if a quote is wrong.
std::optional<std::vector<Node>> parse_csv(std::string_view text, Source& source);

}  // namespace podwave::loader
