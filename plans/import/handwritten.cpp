#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/difference.hpp"
#include "plans/import/merge_parts.hpp"

namespace podwave::importing {
namespace {

/// An address agrees with or without the port that the fleet has for it.
bool is_at(const std::string& cell, Column column, const Device& device) {
  const auto& endpoint = column == Column::bmc ? device.bmc : device.os;
  const auto addresses = addresses_in(cell);
  if (!endpoint || addresses.size() != 1) return false;
  return addresses.front() == endpoint->host ||
         addresses.front() == to_string(column == Column::bmc ? endpoint->https() : endpoint->ssh());
}

void compare(const Arrival& arrival, const Merging& merging) {
  const Device& device = *arrival.known;
  const Pod& pod = merging.index.pod_of(device);
  const auto disagree = [&](std::string_view column, const std::string& ours, const std::string& theirs) {
    merging.findings
        .disagreements[fmt::format("{} is {} there, and {} in the source", column, ours.empty() ? "not given" : ours,
                                   theirs)]
        .push_back(device.name);
  };
  for (std::size_t at = 0; at < column_count; ++at) {
    const auto column = static_cast<Column>(at);
    const std::string& theirs = arrival.row[column];
    const std::string ours = value_of(column, device, merging.fleet);
    // A rack that is the pod's name was not written, and a serial that is not given is not disputed.
    const bool is_unsaid = (column == Column::rack && ours == pod.name) || (column == Column::serial && ours.empty());
    if (theirs.empty() || is_unsaid || equal_ignoring_case(theirs, ours)) continue;
    if ((column == Column::bmc || column == Column::os) && is_at(theirs, column, device)) continue;
    if (column == Column::platform && merging.profile(theirs) == merging.profile(ours)) continue;
    disagree(name_of(column), ours, theirs);
  }
  for (const Label& label : arrival.row.labels) {
    const std::string ours = label_cell(pod.labels, label.key);
    if (ours.empty() || std::ranges::count(pod.labels, label) > 0) continue;
    disagree(std::string{label_prefix} + label.key, ours, label.value);
  }
}

}  // namespace

void set_aside_handwritten(std::vector<Arrival>& arrivals, const Merging& merging) {
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    if (arrival.known != nullptr && arrival.former == nullptr) {
      compare(arrival, merging);
      return true;
    }
    const Pod* pod = merging.index.pod(arrival.row[Column::pod]);
    if (pod == nullptr || !merging.index.is_handwritten(*pod)) return false;
    merging.findings.disagreements[fmt::format("in the pod {} in the source, but not there", pod->name)].push_back(
        arrival.name());
    return true;
  });
}

}  // namespace podwave::importing
