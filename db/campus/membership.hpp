#pragma once

#include <atomic>
#include <thread>

#include "db/campus/process_mark.hpp"
#include "db/connection.hpp"

namespace podwave::db {

/// A process's lease on a PostgreSQL site, as its leader or as a worker. A thread renews it.
class Membership {
 public:
  /// `area` is a worker's label, such as "building=b1", and empty for a controller.
  Membership(const Location& location, std::string area);
  ~Membership();
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;

  /// True if it has a lease from then on. A controller gets none while another leads.
  /// One that has run out is left first, so nothing that was begun under it may still be running.
  bool try_join();
  /// Tells the others that this process sends nothing more under its lease. If the server is away, `try_join` will.
  void leave() noexcept;

  /// By this host's own reckoning, which ends before the server's. Once false, it stays so. Any thread may ask.
  [[nodiscard]] bool holds() const;
  /// Throws Unwritable unless it holds.
  void require() const;
  [[nodiscard]] MemberId id() const { return id_.value(); }
  [[nodiscard]] const Location& location() const { return connection_.location(); }

 private:
  void say_goodbye();
  void report_the_dead();
  void renew(const std::stop_token& stop);

  std::string area_;
  ProcessMark process_ = ProcessMark::own();
  /// The thread's, while that runs.
  Connection connection_;
  std::optional<MemberId> id_;
  /// Since the host's boot. Zero once the lease is over.
  mutable std::atomic<Duration> good_until_;
  std::jthread renewer_;
};

}  // namespace podwave::db
