#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/mellanox/mellanox_tools.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::uint64_t image_bytes = std::uint64_t{32} << 20;

struct Family {
  std::string_view name;
  Component component;
  int cards;
  int first_bus;
  std::string_view psid;
  Releases releases;
};

Family connectx(int generation, int cards) {
  if (generation == 7)
    return {"ConnectX", Component::nic, cards, 0x03, "MT_0000001121", {"28.46.3048", "28.47.2526", "28.45.1200"}};
  if (generation == 8)
    return {"ConnectX", Component::nic, cards, 0x03, "MT_0000001167", {"40.46.3048", "40.47.2526", "40.45.1200"}};
  return {"ConnectX", Component::nic, cards, 0x03, "MT_0000001513", {"82.48.0756", "82.48.1000"}};
}

void add_cards(Items& items, const DeviceSpec& device, const Family& family) {
  std::vector<std::string_view> psids;
  bool is_listed = false;
  if (device.running) {
    for (const auto& [id, version] : *device.running) {
      const auto fields = split(id, '/');
      if (fields.size() != 3 || fields[0] != family.name) continue;
      if (fields[2] == "*") {
        psids.push_back(fields[1]);
        continue;
      }
      items.add_in_band(fmt::format("{}/{}/*", family.name, fields[1]), family.component, family.releases,
                        {std::string(fields[2])});
      is_listed = true;
    }
  }
  if (is_listed || device.traits) return;
  if (psids.empty()) psids.push_back(family.psid);
  if (device.oddities.has(CardQuirk::two_psids)) psids.emplace_back("DEL0000000036");
  for (int card = 0; card < family.cards; ++card) {
    const std::string_view psid = psids[static_cast<std::size_t>(card) % psids.size()];
    items.add_in_band(fmt::format("{}/{}/*", family.name, psid), family.component, family.releases,
                      {fmt::format("0000:{:02x}:00.0", family.first_bus + 8 * card)});
  }
}

void add_images(LabRelease& release, Component component) {
  for (const auto& [pattern, version] : release.versions_of(component)) {
    const auto fields = split(pattern, '/');
    const std::string name = fmt::format("fw-{}-{}-{}.bin", fields[0], version, fields[1]);
    release.add_opaque(component, name, image_bytes, {{pattern, version}}).match = {{"psid", std::string(fields[1])}};
  }
}

}  // namespace

Fitting mellanox_cards(int generation, int connectx_cards, int bluefield_cards) {
  const std::array families{
      connectx(generation, connectx_cards),
      Family{"BlueField", Component::dpu, bluefield_cards, 0x86, "MT_0000000884", {"32.46.3048", "32.47.2526"}}};
  return {.items =
              [families](Items& items, const DeviceSpec& device) {
                for (const Family& family : families) add_cards(items, device, family);
              },
          .release =
              [](LabRelease& release) {
                add_images(release, Component::nic);
                add_images(release, Component::dpu);
              },
          .software = [generation](Host& host) { return make_firmware_tools(host, generation); }};
}

}  // namespace podwave::emulator
