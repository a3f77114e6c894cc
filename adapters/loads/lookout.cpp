#include "adapters/loads/lookout.hpp"

#include <algorithm>

#include "adapters/redfish/connect.hpp"

namespace podwave::adapters::loads {
namespace {

using namespace std::chrono_literals;

constexpr Duration between_looks = 20s;
constexpr Duration after_a_miss = 5s;
constexpr Duration quiet_before_end = 5s;
/// However slow they were, fewer lost replies than this are no silence.
constexpr int least_misses = 3;

}  // namespace

Lookout::Lookout(Attempt& attempt)
    : attempt_(attempt),
      watch_(attempt, redfish::connect_to_all(attempt)),
      unread_limit_(attempt.duration_setting("unread_limit", 90s)),
      all_read_at_(attempt.now()) {}

io::Task<> Lookout::look() {
  look_began_ = attempt_.now();
  found_ = co_await watch_.look();
  look_ended_ = attempt_.now();
  misses_ = found_.unread.empty() ? 0 : misses_ + 1;
  if (misses_ == 0) all_read_at_ = look_ended_;
}

Instant Lookout::next_look(Instant load_ends) const {
  const Instant usual = misses_ > 0 ? look_ended_ + after_a_miss : look_began_ + between_looks;
  const bool is_at_end = usual > load_ends - quiet_before_end && usual < load_ends + quiet_before_end;
  return is_at_end ? load_ends + quiet_before_end : usual;
}

io::Task<> Lookout::look_at_all() {
  co_await look();
  while (misses_ > 0 && !must_end_load()) {
    co_await attempt_.sleep_for(after_a_miss);
    co_await look();
  }
}

bool Lookout::must_end_load() const {
  return !found_.alarms.empty() || (misses_ >= least_misses && look_ended_ - all_read_at_ >= unread_limit_);
}

}  // namespace podwave::adapters::loads
