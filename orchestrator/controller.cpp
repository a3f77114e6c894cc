#include "orchestrator/controller.hpp"

#include <algorithm>

namespace podwave {

Controller::Controller(const Fleet& fleet, Store& store, Executor& executor, const Clock& clock)
    : store_(store), executor_(executor), clock_(clock), engine_(fleet, store.load()) {}

bool Controller::turn(Instant latest) {
  for (Request& request : store_.open_requests()) inputs_.emplace_back(std::move(request));
  Decision decision = engine_.step(std::exchange(inputs_, {}), clock_.now());
  if (!decision.changes.empty() || !decision.events.empty()) store_.commit(decision);

  for (const ActionId action : decision.cancel) executor_.cancel(action);
  for (Action& action : decision.start) executor_.start(std::move(action));
  for (const ActionId action : decision.proceed) executor_.proceed(action);
  for (const Notice& notice : decision.notices) executor_.notify(notice);
  for (Inquiry& inquiry : decision.inquiries) executor_.inquire(std::move(inquiry));
  if (decision.read_workload) executor_.read_workload();
  if (engine_.is_at_rest()) return false;

  for (Report& report : executor_.wait(std::min(latest, decision.wake.value_or(latest)))) {
    std::visit([&](auto& news) { inputs_.emplace_back(std::move(news)); }, report);
  }
  return true;
}

void Controller::answer_requests(const Fleet& fleet, Store& store, Instant now) {
  Engine engine{fleet, store.load()};
  const std::vector<Request> requests = store.open_requests();
  const std::vector<Input> inputs(requests.begin(), requests.end());
  store.commit(engine.step(inputs, now));
}

}  // namespace podwave
