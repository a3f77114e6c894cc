#pragma once

#include "plans/base/enum_names.hpp"

namespace podwave {

/// In the order of `Window::days`.
constexpr auto day_names = words("mon", "tue", "wed", "thu", "fri", "sat", "sun");

}  // namespace podwave
