#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/io/shell.hpp"

// What `nicctl` prints.
namespace podwave::adapters::pensando {

/// "1.117.5-a-45", also for "1.117.5.a.45".
std::string plain_version(std::string_view version);

/// The first line that tells of an error, which nicctl may print and still exit with 0; or else a bad exit status.
/// Empty if there is neither.
std::string complaint_in(const io::CommandOutput& output);

struct Card {
  std::string id;
  std::string address;
  std::string product;
  std::string sku;
  /// Empty if the card does not tell.
  std::string version;
  /// Its next start is from the other partition, whose version it does not tell.
  bool is_pending = false;
};
/// From `show card -j`.
Result<std::vector<Card>, std::string> parse_cards(const io::CommandOutput& output);

/// From `show port --card ID -j`: whether each port is up, by its name.
Result<std::map<std::string, bool>, std::string> parse_ports(const io::CommandOutput& output);

/// nicctl's own, from `show version host-software`. Empty if it is not there.
std::string parse_tools_version(std::string_view text);

/// From `show qos`: how each card classifies traffic and pauses it, in one line, by the card's id.
std::map<std::string, std::string> parse_qos(std::string_view text);

}  // namespace podwave::adapters::pensando
