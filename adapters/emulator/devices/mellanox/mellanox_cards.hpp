#pragma once

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {

enum class CardQuirk {
  /// Half of the ConnectX cards are of another make.
  two_psids,
  /// Each card also shows on a second PCI bus.
  two_buses,
  no_firmware_tools,
  /// These concern the first card, which is gone after a power cycle: after one, or after all.
  missing_once,
  missing_for_good,
  /// Its first power cycle with a new image loads the old one.
  stays_old_once,
  answers_no_query,
  /// Its first burn.
  burn_times_out,
  refuses_images,
};
constexpr auto enum_names(CardQuirk /*tag*/) {
  return words("two-psids", "two-buses", "no-firmware-tools", "card-missing-once", "card-missing-for-good",
               "card-stays-old-once", "card-answers-no-query", "burn-times-out", "card-refuses-images");
}

/// A tray's ConnectX cards of one generation (7, 8 or 9) and its BlueField-3 cards, with `mst` and `flint`. A twin gets
/// the cards of its scan instead.
Fitting mellanox_cards(int generation, int connectx_cards, int bluefield_cards);

}  // namespace podwave::emulator
