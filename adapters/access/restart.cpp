#include "adapters/access/restart.hpp"

#include <fmt/core.h>

namespace podwave::adapters {
namespace {

using namespace std::chrono_literals;

/// A device takes a while to go down, so its old boot mark proves nothing before these have passed.
constexpr Duration grace_if_accepted = 3min;
constexpr Duration grace_if_unanswered = 45s;

/// False if the device is still up on its old boot after the grace.
io::Task<bool> await_new_boot(Attempt& attempt, Restartable& device, Watch& watch, Duration grace, std::string key) {
  const std::string old_mark = attempt.seen(key).value_or("");
  const Instant should_be_down = attempt.now() + grace;
  bool went_down = false;
  attempt.expect_restart(attempt.action().allowed);
  while (co_await watch.next()) {
    const Instant look_began = attempt.now();
    const auto mark = co_await device.boot_mark();
    went_down = went_down || !mark;
    // Where a device has no mark, its absence is the only evidence.
    if (mark && (*mark != old_mark || (mark->empty() && went_down))) co_return true;
    if (mark && look_began >= should_be_down) co_return false;
  }
  attempt.give_up(fmt::format("not back {} after its restart", format_duration(attempt.action().allowed)));
}

}  // namespace

io::Task<Watch> restart_once(Attempt& attempt, Restartable& device, std::string effect, std::string key) {
  Watch watch = Watch::until_due(attempt);
  bool restarted = false;
  if (attempt.seen(key)) restarted = co_await await_new_boot(attempt, device, watch, grace_if_unanswered, key);

  std::string trouble;
  for (int sends = 0; !restarted; ++sends) {
    if (sends == most_sends) fail(fmt::format("it did not restart: {}", trouble));
    const auto old_mark = attempt.seen(key);
    Reading reading = co_await device.prepare();
    if (old_mark && *old_mark != reading.at(key)) break;

    co_await attempt.intend(effect, std::move(reading));
    const Answer answer = co_await device.request();
    const bool accepted = is_accepted(answer);
    trouble = accepted ? "the request was accepted, and it stayed up" : trouble_in(answer);
    watch = Watch::for_effect(attempt, attempt.action().takes);
    const Duration grace = accepted ? grace_if_accepted : grace_if_unanswered;
    restarted = co_await await_new_boot(attempt, device, watch, grace, key);
  }
  watch.look_at_once();
  co_return watch;
}

}  // namespace podwave::adapters
