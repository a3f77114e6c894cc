#pragma once

#include <string_view>

#include "adapters/access/attempt.hpp"

namespace podwave::adapters {

struct Operation {
  OperationInfo info;
  /// A probe has `probe`, and any other kind has `run`. Both throw Failed.
  io::Task<Success> (*run)(Attempt&) = nullptr;
  io::Task<> (*probe)(Errand&, const Device&, Observation&) = nullptr;
};

/// Null if there is none of that name.
const Operation* find_operation(std::string_view name);

}  // namespace podwave::adapters
