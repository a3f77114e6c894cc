#pragma once

#include <map>
#include <string>

#include "adapters/access/web.hpp"
#include "plans/inventory.hpp"

namespace podwave::adapters::shelves {

/// What a power shelf runs.
struct Firmware {
  /// "PMC" and "PSU_1" onwards whoever made it, and other parts under their own ids. No spare bank or stored image.
  Inventory inventory;
  /// By id, the maker's numbers of the supplies that take an image one at a time.
  std::map<std::string, long, std::less<>> single_supplies;
};

/// Gives up unless the whole inventory was read.
io::Task<Firmware> read_firmware(Web& web);

/// These two are absent if the shelf lists none.
io::Task<Json> read_manager(Web& web);
io::Task<Json> read_chassis(Web& web);

}  // namespace podwave::adapters::shelves
