#include "cli/app/asking.hpp"

#include <thread>

#include "db/site_lock.hpp"
#include "orchestrator/controller.hpp"

namespace podwave::cli {

Answer ask(Site& site, std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker) {
  using namespace std::chrono_literals;
  const RequestId request = site.database().submit(rollout, wish, asker);
  db::SiteLock lock{database_file};
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (;;) {
    if (auto answer = site.database().answer_to(request)) return std::move(*answer);
    if (lock.try_take()) {
      Controller::answer_requests(site.fleet(), site.database(), site.now());
    } else if (std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(20ms);
    } else {
      throw std::runtime_error{
          "the controller does not answer. The request stands, and is carried out when it or another one does"};
    }
  }
}

}  // namespace podwave::cli
