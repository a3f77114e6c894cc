#include "adapters/emulator/catalogue.hpp"

namespace podwave::emulator {

void Items::add(const std::string& pattern, Component component, std::uint16_t identifier, const Releases& releases,
                const Twins& twins) {
  const std::size_t star = pattern.find('*');
  for (const std::string& twin : twins) {
    std::string id = pattern;
    if (star != std::string::npos) id.replace(star, 1, twin);
    list.push_back({std::move(id), pattern, component, identifier, releases.old_version, releases.new_version});
  }
}

void Items::add_in_band(const std::string& pattern, Component component, const Releases& releases, const Twins& twins) {
  add(pattern, component, 0, releases, twins);
  for (Item& item : std::span(list).last(twins.size())) item.is_in_band = true;
}

Sort::Sort(const DeviceSpec& device)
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
