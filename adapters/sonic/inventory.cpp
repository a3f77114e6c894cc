#include "adapters/sonic/inventory.hpp"

#include <fmt/core.h>

#include "adapters/sonic/fabric_manager.hpp"
#include "adapters/sonic/tray.hpp"

namespace podwave::adapters::sonic {
namespace {

constexpr const char* os_entry = "SONiC";
/// Only a tray that surely runs no instance is without it.
constexpr const char* instance_trait = "fabric_manager";

void note_obstacle(const Probing& probing, const std::string& cause) {
  for (const auto& [component, step] : probing.handled_by("sonic.activate")) {
    probing.found.obstacles.emplace(component->name, cause);
  }
}

io::Task<> look_for_instance(Probing probing) {
  using enum Instance::State;
  Traits& traits = probing.found.traits;
  traits[instance_trait] = "unknown";
  const auto setting = [&](std::string_view key) { return probing.setting(key); };
  FabricManager manager{probing.errand, setting};
  const Instance own = co_await manager.ask(probing.device);
  if (own.state == barred) refuse("its fabric manager cannot be asked: " + own.detail);
  if (own.is_there()) traits[instance_trait] = own.state == healthy ? "healthy" : "unhealthy";
  if (own.state != unseen) co_return;
  const Census others =
      co_await manager.ask_each(neighbours_of(probing.errand.peers().fleet(), probing.device), instances_in_a_pod);
  if (others.there >= instances_in_a_pod) traits.erase(instance_trait);
}

}  // namespace

io::Task<> probe_tray(Probing probing) {
  Observation& found = probing.found;
  Tray tray{probing.errand, probing.device};
  const io::CommandOutput shown = co_await tray.shell.run("show version");
  const Identity identity = parse_identity(shown.out);
  if (identity.version.empty()) refuse(fmt::format("`show version` names no SONiC ({})", host::describe(shown)));
  found.inventory.merge(in_all_spellings(os_entry, identity.version));
  found.serial = identity.serial;
  if (!identity.sku.empty()) found.traits["model"] = identity.sku;
  if (!identity.platform.empty()) found.traits["platform"] = identity.platform;

  // Not every platform can list its firmware.
  const io::CommandOutput firmware = co_await tray.shell.run(tray.shell.as_root("show platform firmware status"));
  found.inventory.merge(parse_firmware(firmware.out));

  const io::CommandOutput listed = co_await tray.shell.run(tray.shell.as_root("sonic-installer list"));
  const auto images = parse_images(listed.out);
  if (!images)
    note_obstacle(probing, fmt::format("cannot list its images, which needs root ({})", host::describe(listed)));
  if (images && images->next != images->current) found.inactive[os_entry] = version_in(images->next);

  try {
    co_await look_for_instance(probing);
  } catch (const Failed& failed) {
    note_obstacle(probing, failed.what());
  }
}

}  // namespace podwave::adapters::sonic
