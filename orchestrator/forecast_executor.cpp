#include "orchestrator/forecast_executor.hpp"

#include <algorithm>
#include <utility>

namespace podwave {
namespace {

/// News that arrives within so long reaches the engine together, as it does in a controller.
constexpr Duration linger = std::chrono::milliseconds{250};

/// It follows the very step, a shutdown, from which it is tried again.
bool is_boot(const StepSpec& step) {
  return step.retry_from && !step.gate && std::ranges::count(step.when, *step.retry_from) > 0;
}

}  // namespace

void ForecastExecutor::start(Action action) {
  if (!action.upload_rate) return events_.push(ending_of(action, {}));
  // An upload that is granted less than its usual rate takes longer.
  const Duration usual = std::min(action.takes, action.step->upload_takes.value_or(action.takes));
  const Duration upload = scaled(usual, action.step->upload->bits_per_second / action.upload_rate->bits_per_second);
  const Event ending = ending_of(action, upload - usual);
  events_.push(ending);
  if (const Instant end = now_ + assumed_.overhead + upload; action.step->upload_takes && end < ending.at)
    events_.push({end, action.id, Event::Kind::upload_ends});
}

ForecastExecutor::Event ForecastExecutor::ending_of(const Action& action, Duration slowed_by) {
  const StepSpec& step = *action.step;
  const double spread = step.gate == Gate::stress ? 0 : assumed_.spread;
  const Duration takes = scaled(action.takes, random_.between(1 - spread, 1 + spread));
  const Instant begins = now_ + assumed_.overhead + slowed_by;
  if (action.id.attempt == 1 && step.retries > 0) {
    if (step.installs() && random_.chance(assumed_.failed_installs))
      return {begins + takes / 2, action.id, Event::Kind::fails};
    if (is_boot(step) && random_.chance(assumed_.hung_boots))
      return {begins + action.allowed, action.id, Event::Kind::fails};
  }
  const auto measured = draw_measured(action);
  if (!measured) return {begins + takes, action.id, Event::Kind::succeeds};
  // What was measured may have had more bandwidth than this plan grants.
  return {std::max(now_ + *measured, slowed_by > Duration{} ? begins + takes : now_), action.id, Event::Kind::succeeds};
}

std::optional<Duration> ForecastExecutor::draw_measured(const Action& action) {
  const auto& samples = assumed_.measured.samples;
  if (samples.empty()) return std::nullopt;
  const auto found = samples.find({action.profile->name, action.step->name,
                                   action.target != nullptr ? action.target->component : "", action.takes});
  if (found == samples.end()) return std::nullopt;
  return found->second[random_.next() % found->second.size()];
}

void ForecastExecutor::inquire(Inquiry inquiry) {
  constexpr double plenty = 1e15;
  reports_.emplace_back(Finding{.id = inquiry.id, .series = {{.samples = {{now_, plenty}}}}});
}

std::vector<Report> ForecastExecutor::wait(Instant until) {
  if (!events_.empty()) until = std::min(until, events_.top().at + std::min(linger, assumed_.overhead));
  if (reports_.empty()) now_ = std::max(now_, until);
  for (; !events_.empty() && events_.top().at <= now_; events_.pop()) {
    const Event& event = events_.top();
    if (cancelled_.contains(event.action)) continue;
    if (event.kind == Event::Kind::upload_ends) {
      reports_.emplace_back(Uploaded{event.action});
    } else if (event.kind == Event::Kind::succeeds) {
      reports_.emplace_back(Outcome{event.action, Success{}});
    } else {
      reports_.emplace_back(Outcome{event.action, Failure{}});
    }
  }
  return std::exchange(reports_, {});
}

}  // namespace podwave
