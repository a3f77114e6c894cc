#pragma once

#include <string>
#include <string_view>

#include "adapters/host/order.hpp"

namespace podwave::adapters::host {

/// A shell command that runs `command` unless the order covers the package `$name`.
std::string unless_covered(const Order& order, std::string_view command);

}  // namespace podwave::adapters::host
