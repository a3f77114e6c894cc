#pragma once

#include <filesystem>

namespace podwave::adapters::nvidia {

/// Rejects a package that is made to revive a dead part, by the file's name or by the name in its header.
void require_no_recovery_package(const std::filesystem::path& file);

}  // namespace podwave::adapters::nvidia
