#include "cli/app/write_outage.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include "cli/app/follower.hpp"
#include "cli/app/site_database.hpp"

namespace podwave::cli {

void WriteOutage::wait_after(const db::Unwritable& failure) {
  using namespace std::chrono_literals;
  using std::chrono::steady_clock;
  constexpr std::chrono::seconds longest_pause = 30s;

  const bool is_server = site_database().is_server();
  const bool is_news = pause_ == 0s || steady_clock::now() - last_try_ > longest_pause;
  pause_ = is_news ? 1s : std::min(2 * pause_, is_server ? 2s : longest_pause);
  if (is_news) {
    console_.say({{fmt::format("Cannot write {}.", failure.what()), Tone::bad},
                  {fmt::format("Nothing is sent to a device until it can be recorded. {}podwave goes on by itself.",
                               is_server ? "Then " : "Make room or mend the disk, and "),
                   Tone::warning}});
  }
  last_try_ = steady_clock::now() + pause_;
  while (!interrupt_.was_asked() && steady_clock::now() < last_try_) std::this_thread::sleep_for(Follower::interval);
}

}  // namespace podwave::cli
