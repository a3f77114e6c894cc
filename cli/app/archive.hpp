#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "plans/base/time.hpp"

namespace podwave::cli {

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// Throws InputError if something has that name, be it only a link, or its folder is missing.
void require_new_file(const std::filesystem::path& file);

/// Writes a .tar.gz for its owner only, with the files inside `folder`. Never replaces a file, and leaves no half.
void write_archive(const std::filesystem::path& file, const std::string& folder, const Files& files, Instant made);

}  // namespace podwave::cli
