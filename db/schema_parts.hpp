#pragma once

#include <string_view>

// The SQL of schema version 1.
namespace podwave::db {

extern const std::string_view first_tables;
/// The part that users may rely on. docs/history.md describes it.
extern const std::string_view first_views;

}  // namespace podwave::db
