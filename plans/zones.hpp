#pragma once

#include <string>

#include <cctz/time_zone.h>

namespace podwave {

/// A zone of the system's time zone database by its name there, such as "Europe/Berlin". Null if there is none.
const cctz::time_zone* find_zone(const std::string& name);

}  // namespace podwave
