#include "db/site_lock.hpp"

#include <system_error>

#include <fcntl.h>

namespace podwave::db {
namespace {

struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

SiteLock::SiteLock(const std::filesystem::path& database)
    : file_(open((database.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
  if (!file_.is_open()) throw std::system_error{errno, std::generic_category(), "cannot lock " + database.string()};
}

bool SiteLock::try_take() {
  auto range = whole_file();
  if (fcntl(file_.get(), F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw std::system_error{errno, std::generic_category(), "cannot lock the site"};
}

bool SiteLock::is_held_elsewhere() const {
  auto range = whole_file();
  return fcntl(file_.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace podwave::db
