#pragma once

#include "db/connection.hpp"
#include "plans/base/files.hpp"

namespace podwave::db {

class Membership;

/// The right to be a site's controller. With SQLite it is a lock, which the kernel lets go of when its holder dies,
/// however that happens. With PostgreSQL it is a lease.
class SiteLock {
 public:
  explicit SiteLock(const Location& database);
  ~SiteLock();
  SiteLock(const SiteLock&) = delete;
  SiteLock& operator=(const SiteLock&) = delete;

  /// Holds it from then on, if it is free. After Unwritable it is taken anew, once all that was under way has ended.
  bool try_take();
  /// Only a lease is given up before the end.
  void give_up();
  /// False for a database login without the controller's role.
  [[nodiscard]] bool may_be_taken() const { return file_ || lease_; }
  /// Null for SQLite.
  [[nodiscard]] const Membership* lease() const { return lease_.get(); }

 private:
  std::optional<Descriptor> file_;
  std::unique_ptr<Membership> lease_;
};

/// Whether a controller holds the site. One of this process's own locks counts too.
bool is_site_held(Connection& connection);
bool is_site_held(const Location& database);

/// In its scope, the connection commits nothing once the lock's lease is over.
class WritingAsLeader {
 public:
  WritingAsLeader(Connection& connection, const SiteLock& lock);
  ~WritingAsLeader() { connection_.write_as(std::nullopt); }
  WritingAsLeader(const WritingAsLeader&) = delete;
  WritingAsLeader& operator=(const WritingAsLeader&) = delete;

 private:
  Connection& connection_;
};

}  // namespace podwave::db
