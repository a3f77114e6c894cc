#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "plans/base/time.hpp"

namespace podwave::db {

using Cell = std::variant<std::monostate, std::string_view, std::int64_t, double, Instant, Duration>;

/// Takes an answer row by row, so that none has to fit in memory.
class RowSink {
 public:
  virtual ~RowSink() = default;
  /// Once, before any row.
  virtual void begin(std::span<const std::string_view> columns) = 0;
  /// Its texts hold only for the call.
  virtual void add(std::span<const Cell> row) = 0;
};

}  // namespace podwave::db
