#include "adapters/emulator/devices/device.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

const Image* first_image(World& world, const Item& item, const Versions* given) {
  std::string_view version = item.old_version;
  if (given != nullptr) {
    for (const auto& [pattern, text] : *given) {
      if (matches_pattern(pattern, item.id)) version = text;
    }
  }
  for (const Generation generation : {Generation::old_release, Generation::new_release}) {
    if (version == item.version(generation)) return world.image(version, stamp_of(generation));
  }
  return world.image(version);
}

}  // namespace

Device::Device(Pod& pod, const DeviceSpec& spec)
    : pod_(pod), name_(spec.name), items_(items_of(pod.model(), spec.kind)) {
  running_.reserve(items_.size());
  for (const Item& item : items_) running_.push_back(first_image(pod.world(), item, spec.running.get()));
  found_ = running_;
  for (const auto& [name, count] : spec.flashes) {
    if (const auto component = parse_enum<Component>(name)) flashes_.at(static_cast<std::size_t>(*component)) = count;
  }
}

World& Device::world() const {
  return pod_.world();
}

std::string Device::serial() const {
  return fmt::format("1{:012}", Random(0, name_).next() % 1'000'000'000'000);
}

std::optional<std::size_t> Device::position_of(std::string_view id) const {
  const auto found = std::ranges::find(items_, id, &Item::id);
  if (found == items_.end()) return {};
  return found - items_.begin();
}

const std::string& Device::version_of(std::string_view id) const {
  return running(position_of(id).value()).version;
}

void Device::activate(std::size_t item, const Image* image) {
  if (image->version != running(item).version) note_change();
  running_[item] = image;
}

DeviceTruth Device::truth() const {
  DeviceTruth truth{.name = name_, .pod = pod_.name(), .in_service = is_listening() && pod_.serving_trays() > 0};
  truth.inventory.reserve(items_.size());
  for (std::size_t item = 0; item < items_.size(); ++item) {
    truth.inventory.emplace_back(items_[item].id, running(item).version);
    const Component component = items_[item].component;
    if (component == Component::none) continue;
    truth.running.try_emplace(std::string(name_of(component)), running(item).version);
    truth.flashes.try_emplace(std::string(name_of(component)), flashes_.at(static_cast<std::size_t>(component)));
  }
  return truth;
}

}  // namespace podwave::emulator
