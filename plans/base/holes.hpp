#pragma once

#include <cstdint>
#include <span>

#include <sys/types.h>

namespace podwave {

/// As `pread`, but a hole in the file is not read: the kernel would fill its cache with zeros for that.
ssize_t read_at(int descriptor, std::span<char> buffer, std::uint64_t position);

}  // namespace podwave
