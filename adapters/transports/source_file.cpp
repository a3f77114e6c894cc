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
  } else if (auto digest = digest_in(path_)) {
    seal_.emplace(file_.get(), *std::move(digest));
    verify();
    size_ = seal_->size();
  } else {
    size_ = static_cast<std::uint64_t>(facts.st_size);
  }
}

std::size_t SourceFile::read(std::span<char> buffer) {
  const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), size_ - position_);
  while (!at_end() && !fault_) {
    const ssize_t count = TEMP_FAILURE_RETRY(pread(file_.get(), buffer.data(), wanted, static_cast<off_t>(position_)));
    if (seal_ && !seal_->holds()) {
      // A new mode, a backup's link or a new file in its place breaks the seal too, and leaves these bytes good.
      verify();
    } else if (count <= 0) {
      fail(count < 0 ? describe_errno(errno) : "it shrank while it was being sent");
    } else {
      position_ += static_cast<std::uint64_t>(count);
      return static_cast<std::size_t>(count);
    }
  }
  return 0;
}

void SourceFile::verify() {
  if (const auto damage = seal_->verify()) fault_ = Fault{Fault::Kind::refused, describe_broken_seal(path_, *damage)};
}

void SourceFile::fail(std::string_view cause) {
  fault_ = Fault{Fault::Kind::refused, digest_in(path_) ? describe_broken_seal(path_, cause)
                                                        : fmt::format("cannot read {}: {}", path_.string(), cause)};
}

}  // namespace podwave::io
