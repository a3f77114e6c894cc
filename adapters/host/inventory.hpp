#pragma once

#include "adapters/operations.hpp"

namespace podwave::adapters::host {

/// `host.inventory`: the distribution, the kernel, the loaded drivers and the packages that the profile lists.
io::Task<> probe_host(Probing probing);

}  // namespace podwave::adapters::host
