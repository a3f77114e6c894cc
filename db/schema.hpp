#pragma once

#include <span>
#include <string_view>

#include "db/connection.hpp"

namespace podwave::db {

/// The script at position N takes a database from schema version N to N + 1. A released one is never edited.
std::span<const std::string_view> migrations();

/// Whether it needs no migration. Throws if it is not podwave's, or is from a newer or an unreleased podwave.
bool is_current(Connection& connection);

/// Brings the database to the last version, all or nothing, and sets it to WAL mode with full sync.
/// Throws where `is_current` does, leaving the file as it is. A PostgreSQL database is only checked.
void migrate(Connection& connection, std::span<const std::string_view> scripts = migrations());

/// Reads every page of a file, and throws if one is damaged.
void require_sound(Connection& connection);

}  // namespace podwave::db
