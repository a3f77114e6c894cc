#include "adapters/transports/source_file.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adapters/transports/faults.hpp"

namespace podwave::io {

// Without O_NONBLOCK, opening a named pipe would stop the loop.
SourceFile::SourceFile(std::filesystem::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat facts {};
  if (!file_.is_open() || fstat(file_.get(), &facts) != 0) {
    fail(describe_errno(errno));
  } else if (!S_ISREG(facts.st_mode)) {
    fail("it is not a plain file");
  } else {
    size_ = static_cast<std::uint64_t>(facts.st_size);
  }
}

std::size_t SourceFile::read(std::span<char> buffer) {
  if (at_end() || fault_) return 0;
  const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), size_ - position_);
  const ssize_t count = TEMP_FAILURE_RETRY(::read(file_.get(), buffer.data(), wanted));
  if (count <= 0) {
    fail(count < 0 ? describe_errno(errno) : "it shrank while it was being sent");
    return 0;
  }
  position_ += static_cast<std::uint64_t>(count);
  return static_cast<std::size_t>(count);
}

void SourceFile::fail(std::string_view cause) {
  fault_ = Fault{Fault::Kind::refused, fmt::format("cannot read {}: {}", path_.string(), cause)};
}

}  // namespace podwave::io
