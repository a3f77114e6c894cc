#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/host/shell.hpp"

// What `mst status -v` and `flint query` say of a host's ConnectX and BlueField cards.
namespace podwave::adapters::mellanox {

/// Of a card or of an image file. What flint did not print is empty.
struct Firmware {
  std::string psid;
  /// On the flash, and so what the next power cycle loads.
  std::string version;
  std::string running;
  /// The same on all of a card's PCI functions.
  std::string guid;
  /// flint's `-E-` line.
  std::string error;

  [[nodiscard]] bool is_read() const { return !psid.empty() && !version.empty(); }
  [[nodiscard]] bool is_pending() const { return version != running; }
};

Firmware parse_query(std::string_view output);

struct Card {
  /// "ConnectX" or "BlueField".
  std::string family;
  /// With its domain: "0000:03:00.0".
  std::string address;
  Firmware firmware;

  /// "FAMILY/PSID", with "unknown" for the PSID of a card that did not answer.
  [[nodiscard]] std::string kind() const;
  [[nodiscard]] std::string id() const { return kind() + '/' + address; }
};

struct Cards {
  /// Each once, though it may sit on two PCI buses.
  std::vector<Card> list;
  /// Why the host cannot tell which it has; empty if it can.
  std::string trouble;
};

/// One program with its arguments, for root. It changes nothing on the host.
std::string cards_command();
Cards parse_cards(const io::CommandOutput& output);
io::Task<Cards> read_cards(host::Shell& shell);

}  // namespace podwave::adapters::mellanox
