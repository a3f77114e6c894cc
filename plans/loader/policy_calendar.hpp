#pragma once

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// From a policy's `windows` and `freezes`.
Calendar read_calendar(const Value& windows, const Value& freezes);

}  // namespace podwave::loader
