#include "cli/app/asking.hpp"

#include <thread>

#include "db/site_lock.hpp"
#include "orchestrator/controller.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

Answer ask(Site& site, std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker) {
  using namespace std::chrono_literals;
  const RequestId request = site.database().submit(rollout, wish, asker);
  db::SiteLock lock{site_database()};
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (;;) {
    if (auto answer = site.database().answer_to(request)) return std::move(*answer);
    if (lock.try_take()) {
      const db::WritingAsLeader leading{site.database().connection(), lock};
      Controller::answer_requests(site.fleet(), site.database(), site.now());
    } else if (!lock.may_be_taken() && !site.has_controller()) {
      throw std::runtime_error{"no controller is running. The request stands, and is carried out when one starts"};
    } else if (std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(20ms);
    } else {
      throw std::runtime_error{
          "the controller does not answer. The request stands, and is carried out when it or another one does"};
    }
  }
}

db::JournalEntry granted_request(Instant at, std::string action, std::string_view text, Asker asker) {
  return {.at = at,
          .kind = Event::Kind::request,
          .step = std::move(action),
          .text = printable(text),
          .asker = std::move(asker),
          .outcome = "granted"};
}

}  // namespace podwave::cli
