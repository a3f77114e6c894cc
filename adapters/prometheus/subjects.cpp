#include "adapters/prometheus/subjects.hpp"

#include "adapters/access/parsing.hpp"
#include "adapters/prometheus/answers.hpp"

namespace podwave::adapters::prometheus {
namespace {

/// An `instance` label is HOST:PORT or [IPV6]:PORT.
std::string_view without_port(std::string_view name) {
  const auto colon = name.rfind(':');
  if (colon == std::string_view::npos || !parse_integer(name.substr(colon + 1))) return name;
  name = name.substr(0, colon);
  return name.starts_with('[') && name.ends_with(']') ? name.substr(1, name.size() - 2) : name;
}

}  // namespace

Subjects::Subjects(const Fleet& fleet) : fleet_(fleet) {
  for (std::size_t index = 0; index < fleet.devices().size(); ++index) {
    const Device& device = fleet.devices()[index];
    const auto add = [&](Index& names, std::string_view name) {
      const auto [entry, is_new] = names.emplace(name, DeviceId{index});
      if (!is_new) entry->second.reset();
    };
    add(by_node_, device.node);
    if (device.os) add(by_host_, device.os->host);
  }
}

void Subjects::identify(Series& series) const {
  const std::string_view node = label_of(series, fleet_.prometheus->node_label);
  if (!node.empty()) series.device = find_device(node);
  if (!node.empty() && !series.device) series.device = find_device(without_port(node));
  series.pod =
      series.device ? fleet_[*series.device].pod : fleet_.find_pod(label_of(series, fleet_.prometheus->pod_label));
}

std::optional<DeviceId> Subjects::find_device(std::string_view name) const {
  if (const auto found = by_node_.find(name); found != by_node_.end()) return found->second;
  if (const auto named = fleet_.find_device(name)) return named;
  const auto found = by_host_.find(name);
  return found == by_host_.end() ? std::nullopt : found->second;
}

}  // namespace podwave::adapters::prometheus
