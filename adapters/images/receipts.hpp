#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

// A receipt, at CACHE/verified/DIGEST/NAME, says that a cached copy has passed. It only lets a command put off the
// hashing: no process sends a copy that it has not hashed itself.
namespace podwave {

/// As `io::find_damage`, for a copy in a cache. It leaves a receipt if the copy passes, and none if it is damaged.
std::optional<std::string> verify_copy(const std::filesystem::path& copy, const std::stop_token& stop = {});
/// Whether the copy has passed, and the kernel has noted no change to it since.
bool has_receipt(const std::filesystem::path& copy);
/// Of all copies in one digest's folder.
void remove_receipts(const std::filesystem::path& folder);

}  // namespace podwave
