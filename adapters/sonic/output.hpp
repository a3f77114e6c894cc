#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/inventory.hpp"

// What SONiC's commands print.
namespace podwave::adapters::sonic {

/// "X" for the installer's "SONiC-OS-X", and for "SONiC.X" as `show version` spells the same build.
std::string version_in(std::string_view name);
/// The entry for a version, and one for each of those spellings, so that a release may use any.
Inventory in_all_spellings(const std::string& id, const std::string& version);

/// From `show version`. What it does not tell is empty.
struct Identity {
  std::string version;
  std::string platform;
  std::string sku;
  std::string serial;
};
Identity parse_identity(std::string_view text);

/// From `sonic-installer list`, by the installer's names.
struct Images {
  std::string current;
  /// The default, unless another is set for one boot.
  std::string next;
  std::vector<std::string> available;
};
std::optional<Images> parse_images(std::string_view text);

/// From `show platform firmware status`: "BIOS", or "MODULE/BIOS" for a module's.
Inventory parse_firmware(std::string_view text);

enum class PortState { up, down, disabled };
using Ports = std::map<std::string, PortState>;
/// From `show interfaces status`, without the port channels. Empty if there is no such table.
Ports parse_ports(std::string_view text);

/// Why what `sonic-installer install` printed is not the record of a whole install. Empty if it is.
std::string install_trouble(std::string_view text);

}  // namespace podwave::adapters::sonic
