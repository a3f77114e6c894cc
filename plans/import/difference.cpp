#include "plans/import/difference.hpp"

#include <set>

namespace podwave::importing {
namespace {

void add_if_changed(std::vector<Difference::Change>& changes, Difference::Change change) {
  if (change.from != change.to) changes.push_back(std::move(change));
}

void compare_pods(const Pod& old, const Pod& pod, std::vector<Difference::Change>& changes) {
  add_if_changed(changes, {pod.name, "platform", old.platform, pod.platform});
  add_if_changed(changes, {pod.name, "scheduler", old.scheduler, pod.scheduler});
  add_if_changed(changes, {pod.name, "pin", old.pin, pod.pin});
  std::set<std::string> keys;
  for (const Pod* each : {&old, &pod}) {
    for (const Label& label : each->labels) keys.insert(label.key);
  }
  for (const std::string& key : keys) {
    add_if_changed(
        changes, {pod.name, std::string{label_prefix} + key, label_cell(old.labels, key), label_cell(pod.labels, key)});
  }
}

}  // namespace

bool Difference::empty() const {
  return added.empty() && removed.empty() && moved.empty() && changed.empty() && changed_pods.empty();
}

std::string value_of(Column column, const Device& device, const Fleet& fleet) {
  const Pod& pod = fleet[device.pod];
  switch (column) {
    case Column::name:
      return device.name;
    case Column::role:
      return std::string{name_of(device.role)};
    case Column::pod:
      return pod.name;
    case Column::platform:
      return pod.platform;
    case Column::rack:
      return device.rack;
    case Column::bmc:
      return device.bmc ? address_cell(device.bmc->https(), Endpoint{}.https_port) : "";
    case Column::os:
      return device.os ? address_cell(device.os->ssh(), Endpoint{}.ssh_port) : "";
    case Column::node:
      return device.node;
    case Column::serial:
      return device.serial;
    case Column::state:
      return std::string{name_of(device.state)};
    case Column::scheduler:
      return pod.scheduler;
    case Column::pin:
      return pod.pin;
  }
  return "";
}

Difference difference_between(const Fleet& before, const Fleet& after) {
  Difference difference;
  for (const Pod& pod : after.pods()) {
    if (const auto old = before.find_pod(pod.name)) {
      compare_pods(before[*old], pod, difference.changed_pods);
    } else {
      difference.added_pods.push_back(&pod);
    }
  }
  for (const Pod& pod : before.pods()) {
    if (!after.find_pod(pod.name)) difference.removed_pods.push_back(&pod);
  }
  for (const Device& device : before.devices()) {
    if (!after.find_device(device.name)) difference.removed.push_back(&device);
  }
  for (const Device& device : after.devices()) {
    const auto id = before.find_device(device.name);
    if (!id) {
      difference.added.push_back(&device);
      continue;
    }
    const Device& old = before[*id];
    const bool has_own_rack = old.rack != before[old.pod].name || device.rack != after[device.pod].name;
    for (const Column column : {Column::pod, Column::role, Column::rack, Column::bmc, Column::os, Column::node,
                                Column::serial, Column::state}) {
      if (column == Column::rack && !has_own_rack) continue;
      add_if_changed(
          column == Column::pod ? difference.moved : difference.changed,
          {device.name, std::string{name_of(column)}, value_of(column, old, before), value_of(column, device, after)});
    }
  }
  return difference;
}

}  // namespace podwave::importing
