#pragma once

#include "plans/base/enum_names.hpp"

namespace podwave {

enum class Role { compute, switch_tray, power };
constexpr auto enum_names(Role /*tag*/) {
  return words("compute", "switch", "power");
}

}  // namespace podwave
