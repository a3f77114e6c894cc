#include "adapters/redfish/settings.hpp"

#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {

void StepSettings::refuse_word(std::string_view key, std::string_view word, const std::vector<std::string>& allowed) {
  refuse_setting(key, "one of " + join(allowed), word);
}

}  // namespace podwave::adapters::redfish
