#pragma once

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// The policy's waves must have been read, since a gate may name one.
void read_gates(const Value& value, Policy& policy);

}  // namespace podwave::loader
