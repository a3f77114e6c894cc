#include "cli/campus/areas.hpp"

#include "plans/base/text.hpp"

namespace podwave::cli {

std::string area_of(const Pod& pod, std::string_view workers_by) {
  for (const Label& label : pod.labels) {
    if (equal_ignoring_case(label.key, workers_by)) return lower_case(label.key) + "=" + label.value;
  }
  return {};
}

}  // namespace podwave::cli
