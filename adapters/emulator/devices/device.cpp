#include "adapters/emulator/devices/device.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/pod.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

std::optional<std::string_view> given_version(const Item& item, const Versions* given) {
  std::optional<std::string_view> version;
  if (given == nullptr) return version;
  for (const auto& [pattern, text] : *given) {
    if (matches_pattern(pattern, item.id)) version = text;
  }
  return version;
}

const Image* first_image(World& world, const Item& item, std::string_view version) {
  for (const Generation generation : {Generation::old_release, Generation::new_release}) {
    if (version == item.version(generation)) return world.image(version, stamp_of(generation));
  }
  return world.image(version);
}

}  // namespace

Device::Device(Pod& pod, const DeviceSpec& spec)
    : pod_(pod), name_(spec.name), items_(items_of(pod.model(), spec.kind)), swaps_(spec.swaps) {
  running_.reserve(items_.size());
  std::bitset<enum_names(Component{}).size()> named;
  for (const Item& item : items_) {
    const auto given = given_version(item, spec.running.get());
    telling_[running_.size()] = given.has_value();
    if (given) named.set(static_cast<std::size_t>(item.component));
    running_.push_back(first_image(pod.world(), item, given.value_or(item.old_version)));
  }
  // A site's own release may name only some of a component's parts, and flashing it back says nothing of the others.
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if (!named[static_cast<std::size_t>(items_[item].component)]) telling_.set(item);
  }
  for (const Defect defect : spec.defects) defects_.set(static_cast<std::size_t>(defect));
  found_ = running_;
  for (const auto& [name, count] : spec.flashes) {
    if (const auto component = parse_enum<Component>(name)) flashes_.at(static_cast<std::size_t>(*component)) = count;
  }
}

World& Device::world() const {
  return pod_.world();
}

std::string Device::serial() const {
  return fmt::format("1{:012}", Random(static_cast<std::uint64_t>(swaps_), name_).next() % 1'000'000'000'000);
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
  updated_[item] = telling_[item] && image->version != as_found(item).version;
  if (updated_[item] && pod_.flaw() == BadRelease::wrong_version) {
    image = world().image(image->version + "1", image->stamp);
  }
  if (image->version != running(item).version) note_change();
  running_[item] = image;
}

bool Device::is_updated(Component component) const {
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if (updated_[item] && items_[item].component == component) return true;
  }
  return false;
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
