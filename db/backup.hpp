#pragma once

#include "db/connection.hpp"

namespace podwave::db {

/// Throws InputError if the file is there already, or cannot be made.
void require_free_for_copy(const std::filesystem::path& file);

/// Writes the database as `source` sees it to one new, private SQLite file: whole, or not at all. No writer waits for
/// it.
void write_copy(Connection& source, const std::filesystem::path& file, Instant now);

}  // namespace podwave::db
