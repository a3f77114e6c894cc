#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters::amd {

/// `amd.links`: each link's state and errors, and on a rack's fabric a ping through the switches.
io::Task<Success> measure_links(Attempt& attempt);

}  // namespace podwave::adapters::amd
