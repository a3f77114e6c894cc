#include "adapters/operations.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/versions.hpp"
#include "adapters/host/delivery.hpp"
#include "adapters/mellanox/burn.hpp"
#include "adapters/mellanox/cards.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::mellanox {
namespace {

constexpr std::string_view burn_name = "mlx.burn";
constexpr int most_cards = 24;

io::Task<> probe_cards(Probing probing) {
  host::Shell shell{probing.errand, os_of(probing.device)};
  const Cards cards = co_await read_cards(shell);
  for (const Card& card : cards.list) {
    probing.found.inventory[card.id()] = card.firmware.is_read() ? std::optional{card.firmware.running} : std::nullopt;
    if (card.firmware.is_read()) note_inactive(probing.found, card.id(), card.firmware.version);
  }
  for (const auto& [component, step] : probing.handled_by(burn_name)) {
    if (!cards.trouble.empty()) probing.found.obstacles[component->name] = cards.trouble;
    for (const Card& card : cards.list) {
      if (card.firmware.is_read() || !matches_pattern(component->inventory_id, card.id())) continue;
      probing.found.obstacles[component->name] =
          fmt::format("flint cannot query {}: {}", card.address, card.firmware.error);
    }
  }
}

/// Goes by counts, since new firmware may number the PCI buses anew. Only a family's last card is noted before the
/// update, so that one more afterwards is no fault.
io::Task<Success> count_cards(Attempt& attempt) {
  host::Shell shell{attempt, os_of(attempt.device())};
  const Cards cards = co_await read_cards(shell);
  if (!cards.trouble.empty()) fail(cards.trouble);
  ConfigurationMeasurement found;
  for (const std::string_view family : words("ConnectX", "BlueField")) {
    const auto count = std::ranges::count_if(
        cards.list, [&](const Card& card) { return card.family == family && card.firmware.is_read(); });
    for (int number = 1; number <= most_cards; ++number) {
      if (number != count && attempt.action().step->gate == Gate::before) continue;
      found.values[fmt::format("{} card {}", family, number)] = number <= count ? "present" : "absent";
    }
  }
  std::string output;
  for (const Card& card : cards.list) {
    output += fmt::format("{} {}\n", card.id(), card.firmware.is_read() ? card.firmware.running : card.firmware.error);
  }
  Success success{.measurement = std::move(found), .output = std::move(output)};
  co_return success;
}

io::Task<> check_room(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                      std::vector<std::string>& problems) {
  co_await host::check_fetching(errand, device, prospects, problems);
  host::Shell shell{errand, os_of(device)};
  for (const Prospect& prospect : prospects) {
    if (prospect.target->image) co_await host::require_room_for(shell, *prospect.target->image);
  }
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {
      {"mlx.inventory", {.info = {.kind = probe, .uses_os = true}, .probe = probe_cards}},
      {"mlx.cards",
       {.info = {.kind = measurement, .gates = {Gate::before, Gate::health}, .uses_os = true},
        .run = count_cards,
        .tools = "timeout mst flint"}},
      {"mlx.copy", {{.kind = component_step, .settings = {"image_from"}, .uses_os = true}, copy_image}},
      {burn_name,
       {.info = {.kind = component_step, .settings = {"image_from"}, .uses_os = true},
        .run = burn_cards,
        .tools = "flock setsid timeout sha256sum chown mst flint",
        .check = check_room}},
  };
}

}  // namespace podwave::adapters::mellanox
