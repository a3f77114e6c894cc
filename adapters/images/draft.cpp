#include "adapters/images/draft.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace podwave {

Draft::Draft(std::filesystem::path destination, std::uintmax_t spare_room)
    : destination_(std::move(destination)),
      spare_room_(spare_room),
      path_((destination_.parent_path() / name_prefix).string() + "XXXXXX"),
      file_(mkostemp(path_.data(), O_CLOEXEC)) {
  if (!file_.is_open()) fail(errno);
}

Draft::~Draft() {
  if (!path_.empty()) unlink(path_.c_str());
}

void Draft::add(std::string_view piece) {
  hasher_.add(piece);
  if (piece.empty() || (piece.front() == '\0' && piece.starts_with(piece.substr(1)))) {
    size_ += piece.size();
    return;
  }
  struct statvfs disk {};
  // Some file systems tell no size at all.
  if (fstatvfs(file_.get(), &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < spare_room_)
    fail(ENOSPC);
  while (!piece.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pwrite(file_.get(), piece.data(), piece.size(), static_cast<off_t>(size_)));
    if (count < 0) fail(errno);
    piece.remove_prefix(static_cast<std::size_t>(count));
    size_ += static_cast<std::uintmax_t>(count);
  }
}

void Draft::publish() {
  if (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0 || fchmod(file_.get(), 0444) != 0 ||
      fsync(file_.get()) != 0 || rename(path_.c_str(), destination_.c_str()) != 0) {
    fail(errno);
  }
  path_.clear();
}

void Draft::fail(int cause) const {
  throw std::system_error{cause, std::generic_category(), "cannot write " + destination_.string()};
}

}  // namespace podwave
