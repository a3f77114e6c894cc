#pragma once

#include <array>
#include <string>
#include <string_view>

// The SQL of schema version 1. The first two parts are for PostgreSQL too.
namespace podwave::db {

extern const std::string_view first_tables;
/// The part that users may rely on. docs/history.md describes it.
extern const std::string_view first_views;
extern const std::string_view first_sqlite_only;

/// Their rows are read in the order of insertion. SQLite keeps that in `rowid`, and PostgreSQL gets such a column.
constexpr std::array<std::string_view, 4> ordered_tables{"planned_versions", "quarantines", "interruptions",
                                                         "restraints"};

std::string describe_newer_schema(std::size_t version, std::size_t newest);

}  // namespace podwave::db
