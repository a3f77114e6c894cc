#include "cli/campus/dispatcher.hpp"

#include "cli/campus/areas.hpp"
#include "cli/campus/wire.hpp"

namespace podwave::cli {
namespace {

bool is_for_site_systems(const StepSpec& step) {
  return step.op == operations::drain || step.op == operations::await_empty || step.op == operations::resume ||
         step.op == operations::hook;
}

bool is_about(const Report& report, ActionId action) {
  const auto is_its = [&](const auto& news) {
    if constexpr (requires { news.action; }) return news.action == action;
    return false;
  };
  return std::visit(is_its, report);
}

}  // namespace

Dispatcher::Dispatcher(const Fleet& fleet, std::string workers_by, db::Database& database, const db::Membership& leader)
    : fleet_(fleet), workers_by_(std::move(workers_by)), database_(database), board_(leader), worker_(fleet, leader) {
  board_.cancel_all();
}

Dispatcher::~Dispatcher() {
  try {
    board_.cancel_all();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next leader does it.
  }
}

void Dispatcher::start(Action action) {
  cancel(action.id);
  Issued& issued = issued_[action.id];
  issued.job = {.pod = fleet_[action.pod].name,
                .area = is_for_site_systems(*action.step) ? "" : area_of(fleet_[action.pod], workers_by_),
                .device = action.device ? fleet_[*action.device].name : "",
                .step = action.step->name,
                .is_urgent = action.end_load};
  if (!issued.job.area.empty() && !action.must_be_drained.empty()) {
    issued.to_confirm = action;
    action.must_be_drained.clear();
  }
  const RolloutId rollout = rollout_named(action.rollout);
  board_.start(issued.job, wire::encode(action, rollout, *database_.plan_of(rollout), fleet_));
  actions_[issued.job.id] = action.id;
}

void Dispatcher::proceed(ActionId action) {
  const auto found = issued_.find(action);
  if (found == issued_.end() || !found->second.intent) return;
  Issued& issued = found->second;
  board_.permit(issued.job, issued.intent_id, wire::encode(issued.intent->before, fleet_));
  issued.intent.reset();
}

void Dispatcher::cancel(ActionId action) {
  std::erase_if(ready_, [&](const Report& report) { return is_about(report, action); });
  const auto issued = issued_.extract(action);
  if (issued.empty()) return;
  if (issued.mapped().to_confirm) own().cancel(action);
  board_.cancel(issued.mapped().job);
  actions_.erase(issued.mapped().job.id);
}

std::vector<Report> Dispatcher::wait(Instant until) {
  do {
    for (db::LeaderBoard::Report& report : board_.exchange()) take(std::move(report));
    if (!ready_.empty()) until = world().now();
    for (Report& report : worker_.turn(until)) take_own(std::move(report));
  } while (ready_.empty() && world().now() < until);
  return std::exchange(ready_, {});
}

void Dispatcher::flush() {
  ready_ = wait(world().now());
}

void Dispatcher::take(db::LeaderBoard::Report report) {
  const auto known = actions_.find(report.job);
  if (known == actions_.end()) return;
  const ActionId action = known->second;
  Issued& issued = issued_.at(action);
  wire::ActionReport news = wire::decode_report(report.body, fleet_);
  std::visit([&](auto& held) { held.action = action; }, news);
  if (const auto* intent = std::get_if<Intent>(&news)) {
    // That of a worker before this one must not get the answer.
    std::erase_if(ready_, [&](const Report& earlier) { return is_about(earlier, action); });
    issued.intent = *intent;
    issued.intent_id = report.intent.value();
    if (issued.to_confirm && !intent->only_undoes) return own().confirm_drained(*issued.to_confirm);
  } else if (std::holds_alternative<Outcome>(news)) {
    if (issued.to_confirm) own().cancel(action);
    issued_.erase(action);
    actions_.erase(known);
  }
  std::visit([&](auto& held) { ready_.emplace_back(std::move(held)); }, news);
}

/// An Outcome here is the scheduler's word on a worker's intent.
void Dispatcher::take_own(Report report) {
  const auto* confirmation = std::get_if<Outcome>(&report);
  if (confirmation == nullptr) return ready_.push_back(std::move(report));
  const auto found = issued_.find(confirmation->action);
  if (found == issued_.end() || !found->second.intent) return;
  if (std::holds_alternative<Success>(confirmation->result)) {
    ready_.emplace_back(*found->second.intent);
  } else {
    cancel(confirmation->action);
    ready_.push_back(std::move(report));
  }
}

RolloutId Dispatcher::rollout_named(const std::string& name) {
  if (!rollouts_.contains(name)) {
    for (const db::RolloutListing& listing : database_.rollouts()) rollouts_[listing.name] = listing.id;
  }
  return rollouts_.at(name);
}

}  // namespace podwave::cli
