#pragma once

#include <cstdint>
#include <stdexcept>

#include "db/sqlite.hpp"

namespace podwave::db {

/// A full disk, a failing one, or a writer that does not let go. The same may work later.
class Unwritable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws what SQLite's latest complaint amounts to.
[[noreturn]] void throw_failure(const Connection& connection);

/// Reads every page, and throws if one is damaged. A file of more than `most_bytes` is let pass unread.
void require_sound(Connection& connection, std::int64_t most_bytes = INT64_MAX);

}  // namespace podwave::db
