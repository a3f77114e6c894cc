#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/merge_parts.hpp"
#include "plans/loader/value.hpp"

namespace podwave::importing {
namespace {

template <class Thing>
const Thing* find_in(const std::unordered_map<std::string, const Thing*>& things, const std::string& name) {
  const auto found = things.find(lower_case(name));
  return found != things.end() ? found->second : nullptr;
}

std::unordered_map<std::string, const Device*> nodes_of(const Fleet& fleet, const std::string& scheduler) {
  std::unordered_map<std::string, const Device*> nodes;
  for (const Device& device : fleet.devices()) {
    if (device.role == Role::compute && fleet[device.pod].scheduler == scheduler) {
      nodes.emplace(lower_case(device.node), &device);
    }
  }
  return nodes;
}

}  // namespace

FleetIndex::FleetIndex(const Fleet& fleet, const Listing& table) : fleet_(fleet), rows_(fleet.devices().size()) {
  for (const Device& each : fleet.devices()) devices_.emplace(lower_case(each.name), &each);
  for (const Pod& each : fleet.pods()) pods_.emplace(lower_case(each.name), &each);
  for (const Row& row : table.rows) rows_[fleet.find_device(row[Column::name]).value().index()] = &row;
}

const Device* FleetIndex::device(const std::string& name) const {
  const auto exact = fleet_.find_device(name);
  return exact ? &fleet_[*exact] : find_in(devices_, name);
}

const Pod* FleetIndex::pod(const std::string& name) const {
  const auto exact = fleet_.find_pod(name);
  return exact ? &fleet_[*exact] : find_in(pods_, name);
}

const Row* FleetIndex::row_of(const Device& device) const {
  return rows_[static_cast<std::size_t>(&device - fleet_.devices().data())];
}

bool FleetIndex::is_handwritten(const Pod& pod) const {
  return rows_[pod.devices.front().index()] == nullptr;
}

std::size_t FleetIndex::count(const Pod& pod, Role role) const {
  return static_cast<std::size_t>(std::ranges::count(pod.devices, role, [&](DeviceId id) { return fleet_[id].role; }));
}

std::vector<Arrival> match(std::vector<Row> rows, const Merging& merging) {
  Remarks& errors = merging.findings.errors;
  const auto nodes = nodes_of(merging.fleet, merging.scheduler);
  std::unordered_map<std::string, std::size_t> places;
  std::vector<Arrival> arrivals;
  arrivals.reserve(rows.size());
  for (Row& row : rows) {
    const std::string name = row[Column::name];
    if (!loader::is_word(name, "._-")) {
      errors[name.empty() ? "the row has no name"
                          : fmt::format("`{}` cannot be a name; use letters, digits, `.`, `_` and `-`", name)]
          .push_back(row.origin);
      continue;
    }
    const Device* namesake = merging.index.device(name);
    const Device* known = merging.scheduler.empty() ? namesake : find_in(nodes, name);
    if (known == nullptr && namesake != nullptr) {
      errors[fmt::format("the fleet has a device of this name, but not as this node of the scheduler {}",
                         merging.scheduler)]
          .push_back(name);
      continue;
    }
    if (known != nullptr) row[Column::name] = known->name;
    if (const auto [place, is_new] = places.emplace(lower_case(row[Column::name]), arrivals.size()); !is_new) {
      errors[fmt::format("it is there twice, at {} and {}", arrivals[place->second].row.origin, row.origin)].push_back(
          name);
      continue;
    }
    arrivals.push_back({std::move(row), known, known != nullptr ? merging.index.row_of(*known) : nullptr});
  }
  return arrivals;
}

}  // namespace podwave::importing
