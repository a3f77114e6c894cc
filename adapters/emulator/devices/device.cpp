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

bool is_stepping_stone(const SiteSpec& site, const Item& item, std::string_view version) {
  return std::ranges::any_of(site.stepping_stones, [&](const auto& stone) {
    return stone.second == version && matches_pattern(stone.first, item.id);
  });
}

}  // namespace

Device::Device(Pod& pod, const DeviceSpec& spec)
    : pod_(pod),
      spec_(spec),
      items_(pod.world().items_of(pod.model(), spec_)),
      telling_(items_.size()),
      updated_(items_.size()) {
  running_.reserve(items_.size());
  unsigned named = 0;
  for (const Item& item : items_) {
    const auto given = given_version(item, spec.running.get());
    telling_[running_.size()] = given.has_value();
    if (given) named |= bit_of(item.component);
    const std::string_view version = given.value_or(item.old_version);
    running_.push_back(pod.world().image(version, item.stamp_of(version)));
  }
  // A site's own release may name only some of a component's parts, and flashing it back says nothing of the others.
  for (std::size_t item = 0; item < items_.size(); ++item) {
    if ((named & bit_of(items_[item].component)) == 0) telling_[item] = true;
  }
  found_ = running_;
  for (const auto& [name, count] : spec.flashes) {
    if (const auto component = parse_enum<Component>(name)) flashes_.at(static_cast<std::size_t>(*component)) = count;
  }
}

World& Device::world() const {
  return pod_.world();
}

std::string Device::serial() const {
  return fmt::format("1{:012}", Random(static_cast<std::uint64_t>(spec_.swaps), name()).next() % 1'000'000'000'000);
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
  updated_[item] = telling_[item] && image->version != as_found(item).version &&
                   !is_stepping_stone(world().spec(), items_[item], image->version);
  if (updated_[item] && pod_.flaw() == BadRelease::wrong_version) {
    image = world().image(image->version + "1", image->stamp);
  }
  if (image->version != running(item).version && needs_validation(items_[item].component)) note_change();
  running_[item] = image;
  updated_components_ = 0;
  for (std::size_t each = 0; each < items_.size(); ++each) {
    if (updated_[each]) updated_components_ |= bit_of(items_[each].component);
  }
}

void Device::record_restart(std::string_view detail) {
  ++spec_.outages.restarts;
  record(Effect::Kind::restart, detail);
}

DeviceTruth Device::truth() const {
  DeviceTruth truth{.name = name(), .pod = pod_.name(), .in_service = is_up() && pod_.serving_trays() > 0};
  truth.outages = spec_.outages;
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
