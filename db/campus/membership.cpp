#include "db/campus/membership.hpp"

#include <condition_variable>
#include <ctime>

#include "db/campus/members.hpp"
#include "db/failures.hpp"
#include "db/postgres/driver.hpp"
#include "db/schema.hpp"

namespace podwave::db {
namespace {

using namespace std::chrono_literals;

/// A second less than the server gives, counted from before it was asked.
constexpr Duration lease_length = 9s;
constexpr Duration renewal_interval = 1s;

/// Unlike the steady clock, this goes on while the host is suspended.
Duration since_boot() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds{now.tv_sec} + std::chrono::floor<Duration>(std::chrono::nanoseconds{now.tv_nsec});
}

}  // namespace

Membership::Membership(const Location& location, std::string area) : area_(std::move(area)), connection_(location) {
  migrate(connection_);
  postgres::keep_prompt(connection_);
}

Membership::~Membership() {
  leave();
}

bool Membership::try_join() {
  if (holds()) return true;
  renewer_ = {};
  say_goodbye();
  report_the_dead();
  const Duration asked = since_boot();
  if (area_.empty()) {
    connection_.run("SELECT end_stale_sessions()");
    connection_.query("SELECT take_lead(?, ?, ?)", process_.host, process_.pid, process_.mark).next(id_);
  } else {
    connection_.query("SELECT enlist(?, ?, ?, ?)", area_, process_.host, process_.pid, process_.mark).next(id_);
  }
  if (!id_) return false;
  good_until_ = asked + lease_length;
  renewer_ = std::jthread{[this](const std::stop_token& stop) { renew(stop); }};
  return true;
}

void Membership::leave() noexcept {
  good_until_ = Duration{};
  renewer_ = {};
  try {
    say_goodbye();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the lease runs out by itself.
  }
}

bool Membership::holds() const {
  const bool is_in_time = since_boot() < good_until_.load();
  if (!is_in_time) good_until_ = Duration{};
  return is_in_time;
}

void Membership::require() const {
  if (!holds()) throw Unwritable{location().text() + ": the lease has run out"};
}

void Membership::say_goodbye() {
  if (id_) connection_.run("SELECT end_member(?, 'left')", id_);
  id_.reset();
}

void Membership::report_the_dead() {
  for (const Member& member : read_members(connection_)) {
    if (process_.has_outlived(member.process, !member.is_live))
      connection_.run("SELECT end_member(?, 'dead')", member.id);
  }
}

void Membership::renew(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any never;
  while (!never.wait_for(lock, stop, renewal_interval, [&] { return stop.stop_requested(); }) && holds()) {
    try {
      const Duration asked = since_boot();
      bool is_renewed = false;
      connection_.query("SELECT renew_lease(?)", id_).next(is_renewed);
      Duration former = good_until_;
      if (former != Duration{})
        good_until_.compare_exchange_strong(former, is_renewed ? asked + lease_length : Duration{});
      report_the_dead();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it tries again while the lease lasts.
    }
  }
}

}  // namespace podwave::db
