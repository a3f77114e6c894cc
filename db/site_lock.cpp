#include "db/site_lock.hpp"

#include <system_error>

#include <fcntl.h>

#include "db/campus/members.hpp"
#include "db/campus/membership.hpp"
#include "db/postgres/driver.hpp"
#include "db/schema.hpp"

namespace podwave::db {
namespace {

struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

std::string lock_file_of(const Location& database) {
  return database.text() + ".lock";
}

bool may_lead(const Location& database) {
  Connection connection{database};
  migrate(connection);
  return connection.query("SELECT 1 WHERE has_function_privilege('take_lead(text, bigint, text)', 'EXECUTE')").next();
}

}  // namespace

SiteLock::SiteLock(const Location& database) {
  if (database.is_server()) {
    if (may_lead(database)) lease_ = std::make_unique<Membership>(database, "");
  } else if (!file_.emplace(open(lock_file_of(database).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)).is_open()) {
    throw std::system_error{errno, std::generic_category(), "cannot lock " + database.text()};
  }
}

SiteLock::~SiteLock() = default;

bool SiteLock::try_take() {
  if (!file_) return lease_ && lease_->try_join();
  auto range = whole_file();
  if (fcntl(file_->get(), F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw std::system_error{errno, std::generic_category(), "cannot lock the site"};
}

void SiteLock::give_up() {
  if (lease_) lease_->leave();
}

bool is_site_held(Connection& connection) {
  return connection.location().is_server() ? has_live_member(connection, "") : is_site_held(connection.location());
}

bool is_site_held(const Location& database) {
  if (database.is_server()) {
    Connection connection{database, Rights::read_only};
    return has_live_member(connection, "");
  }
  const Descriptor file{open(lock_file_of(database).c_str(), O_RDONLY | O_CLOEXEC)};
  auto range = whole_file();
  return file.is_open() && fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

WritingAsLeader::WritingAsLeader(Connection& connection, const SiteLock& lock) : connection_(connection) {
  if (lock.lease() == nullptr) return;
  postgres::keep_prompt(connection);
  postgres::name_after(connection, lock.lease()->id());
  connection.write_as(lock.lease()->id());
}

}  // namespace podwave::db
