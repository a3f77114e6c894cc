#include "adapters/redfish/settings.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {

void StepSettings::refuse_word(std::string_view key, std::string_view word, const std::vector<std::string>& allowed) {
  refuse(fmt::format("the profile's `{}` must be one of {}, not \"{}\"", key, join(allowed), printable(word, 100)));
}

}  // namespace podwave::adapters::redfish
