#pragma once

#include <string_view>

#include "plans/loader/source.hpp"

namespace podwave::loader {

/// Reports at `at` unless `key` can be a label's. It goes to no shell, so its letters may be of any script.
void check_label_key(std::string_view key, Position at, Source& source);

}  // namespace podwave::loader
