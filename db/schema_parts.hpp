#pragma once

#include <string>
#include <string_view>

// The SQL of schema version 1. The first two parts are for PostgreSQL too.
namespace podwave::db {

extern const std::string_view first_tables;
/// The part that users may rely on. docs/history.md describes it.
extern const std::string_view first_views;
extern const std::string_view first_sqlite_only;

std::string describe_newer_schema(std::size_t version, std::size_t newest);

}  // namespace podwave::db
