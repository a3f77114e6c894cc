#include "adapters/emulator/catalogue.hpp"

#include <span>

namespace podwave::emulator {

const std::string& Releases::version(Generation generation) const {
  if (generation == Generation::oldest_release) return oldest_version;
  if (generation == Generation::older_release) return older_version;
  return generation == Generation::old_release ? old_version : new_version;
}

std::optional<Generation> Releases::generation_of(std::string_view text) const {
  using enum Generation;
  for (const Generation generation : {old_release, new_release, older_release, oldest_release}) {
    if (version(generation) == text) return generation;
  }
  return {};
}

std::optional<std::uint32_t> Releases::stamp_of(std::string_view text) const {
  const auto generation = generation_of(text);
  if (!generation) return {};
  return 1 + static_cast<std::uint32_t>(*generation);
}

bool Item::skips_stepping_stone(std::string_view running, std::string_view offered) const {
  if (!has_stepping_stone() || running == older_version || offered == older_version) return false;
  return (running == oldest_version) != (offered == oldest_version);
}

void Items::add(const std::string& pattern, Component component, std::uint16_t identifier, const Releases& releases,
                const Twins& twins) {
  const std::size_t star = pattern.find('*');
  for (const std::string& twin : twins) {
    std::string id = pattern;
    if (star != std::string::npos) id.replace(star, 1, twin);
    list.push_back({releases, std::move(id), pattern, component, identifier});
  }
}

void Items::add_in_band(const std::string& pattern, Component component, const Releases& releases, const Twins& twins) {
  add(pattern, component, 0, releases, twins);
  for (Item& item : std::span(list).last(twins.size())) item.is_in_band = true;
}

DeviceSort::DeviceSort(const DeviceSpec& device)
    : kind(device.kind),
      has_bmc(!device.bmc.empty()),
      has_os(!device.os.empty()),
      oddities(device.oddities),
      shared{device.running.get(), device.traits.get(), device.commands.get()} {}

Items::Twins numbers(int count, int first) {
  Items::Twins texts(static_cast<std::size_t>(count));
  for (std::string& text : texts) text = std::to_string(first++);
  return texts;
}

}  // namespace podwave::emulator
