#pragma once

#include "cli/render/console.hpp"
#include "db/history.hpp"

// In these, an empty `file` stands for the database of the site in the current folder.
namespace podwave::cli {

/// Null if the site has none yet. The fleet file is read only if it has changed, and a mistake in it is then a warning.
std::unique_ptr<db::History> open_history(const std::string& file, const Console& console);
/// Throws InputError if the site has none yet.
std::unique_ptr<db::History> require_history(const std::string& file, const Console& console);

bool has_controller(const std::string& file);

/// Throws InputError unless a copy of a history may be written there.
void require_free_for_history(const std::filesystem::path& file);

}  // namespace podwave::cli
