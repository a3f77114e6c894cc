#include "plans/base/holes.hpp"

#include <algorithm>
#include <cerrno>

#include <sys/stat.h>
#include <unistd.h>

namespace podwave {
namespace {

/// How many bytes of a hole lie ahead. The descriptor's own offset is kept.
off_t hole_at(int descriptor, off_t position) {
  constexpr off_t block_size = 512;
  struct stat facts {};
  if (fstat(descriptor, &facts) != 0 || facts.st_blocks * block_size >= facts.st_size) return 0;
  const off_t offset = lseek(descriptor, 0, SEEK_CUR);
  off_t data = lseek(descriptor, position, SEEK_DATA);
  if (data < 0 && errno == ENXIO) data = facts.st_size;
  lseek(descriptor, offset, SEEK_SET);
  return std::max<off_t>(data - position, 0);
}

}  // namespace

ssize_t read_at(int descriptor, std::span<char> buffer, std::uint64_t position) {
  const off_t zeros = std::min<off_t>(hole_at(descriptor, static_cast<off_t>(position)), std::ssize(buffer));
  if (zeros == 0)
    return TEMP_FAILURE_RETRY(pread(descriptor, buffer.data(), buffer.size(), static_cast<off_t>(position)));
  std::fill_n(buffer.data(), zeros, '\0');
  return zeros;
}

}  // namespace podwave
