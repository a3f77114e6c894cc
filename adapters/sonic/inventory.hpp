#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::sonic {

/// `sonic.inventory`.
io::Task<> probe_tray(Probing probing);

}  // namespace podwave::adapters::sonic
