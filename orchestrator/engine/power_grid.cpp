#include "orchestrator/engine/power_grid.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "orchestrator/engine/sooner.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

using namespace std::chrono_literals;

constexpr Duration offer_interval = 2s;
constexpr Duration round_interval = 1min;
constexpr Duration headroom_interval = 30s;
/// Pods do not arrive at their tests as evenly as they were drained.
constexpr double drain_margin = 1.1;

std::string kilowatts(double watts) {
  return fmt::format("{:.0f} kW", watts / 1000);
}

bool has_labels(const Pod& pod, const std::vector<Label>& labels) {
  return std::ranges::all_of(labels, [&](const Label& label) { return std::ranges::count(pod.labels, label) > 0; });
}

}  // namespace

void PowerGrid::obey(std::span<const Policy* const> policies) {
  ramp_limit_.reset();
  budgets_.clear();
  const auto keep_to = [&](const std::string& key, Power most) {
    Power& budget = budgets_.try_emplace(key, most).first->second;
    budget.watts = std::min(budget.watts, most.watts);
  };
  for (const Policy* policy : policies) {
    if (policy->ramp && (!ramp_limit_ || policy->ramp->watts < ramp_limit_->watts)) ramp_limit_ = policy->ramp;
    if (policy->stress_power) keep_to({}, *policy->stress_power);
    for (const auto& [key, most] : policy->stress_power_per_label) keep_to(key, most);
  }
  next_offer_ = {};
}

std::vector<PowerGrid::Constraint> PowerGrid::budgets_of(PodId pod) const {
  std::vector<Constraint> found;
  const auto add = [&](const Label& label) {
    const auto budget = budgets_.find(label.key);
    if (budget == budgets_.end()) return;
    const auto used = in_use_.find(label);
    const double most = budget->second.watts;
    found.push_back({label.key.empty() ? "stress_power" : label.key + "=" + label.value, most,
                     most - (used == in_use_.end() ? 0 : used->second)});
  };
  add({});
  std::ranges::for_each(fleet_[pod].labels, add);
  return found;
}

/// Less the loads that the reading may not show yet. Empty if it says nothing of the pod.
std::optional<PowerGrid::Constraint> PowerGrid::headroom_of(PodId pod) const {
  std::optional<Constraint> least;
  for (const Headroom& room : headroom_) {
    if (!has_labels(fleet_[pod], room.labels)) continue;
    double free = room.watts;
    for (const auto& [step, booking] : bookings_) {
      // A meter that is read in a trough shows a pulsing load too low.
      const bool is_unseen = booking.load.start + Ramp::lateness >= *read_at_ - fleet_.prometheus->stale_after;
      const double hidden = is_unseen ? 1 : booking.load.rule.depth.fraction();
      if (has_labels(fleet_[booking.pod], room.labels)) free -= booking.load.watts * hidden;
    }
    if (!least || free < least->free) least = Constraint{"the headroom", room.watts, free};
  }
  return least;
}

std::size_t PowerGrid::largest_share(const Demand& demand) const {
  double most = ramp_limit_ ? ramp_limit_->watts : std::numeric_limits<double>::infinity();
  for (const Constraint& budget : budgets_of(demand.pod)) most = std::min(most, budget.capacity);
  return static_cast<std::size_t>(std::clamp(most / demand.watts_each, 1.0, static_cast<double>(demand.trays)));
}

std::optional<std::string> PowerGrid::obstacle(const Demand& demand, std::size_t trays) const {
  const double watts = demand.watts_each * static_cast<double>(trays);
  for (const Constraint& budget : budgets_of(demand.pod)) {
    if (watts > budget.free)
      return fmt::format("{} of the {} that {} allows", kilowatts(watts), kilowatts(budget.capacity), budget.name);
  }
  if (heeds_headroom()) {
    if (!headroom_error_.empty()) return "the headroom to be known: " + headroom_error_;
    if (!read_at_ || out_.at > *read_at_ + 2 * headroom_interval) return "room by the `headroom` query";
    const auto room = headroom_of(demand.pod);
    if (!room) return "the headroom to be known: the answer has no series for this pod";
    if (watts > room->free) return fmt::format("{} of headroom; there is {}", kilowatts(watts), kilowatts(room->free));
  }
  if (ramp_limit_ && !ramp_.has_room({out_.at, watts, demand.rule}, *ramp_limit_))
    return fmt::format("{} under the ramp limit of {} a minute", kilowatts(watts), kilowatts(ramp_limit_->watts));
  return std::nullopt;
}

std::size_t PowerGrid::room_for(const Demand& demand) {
  const std::size_t trays = largest_share(demand);
  const bool has_room = !obstacle(demand, trays);
  is_site_full_ = !has_room && !has_site_room(demand, trays);
  return has_room ? trays : 0;
}

bool PowerGrid::has_site_room(const Demand& demand, std::size_t trays) const {
  const double watts = demand.watts_each * static_cast<double>(trays);
  if (budgets_.contains({}) && watts > budgets_of(demand.pod).front().free) return false;
  return !ramp_limit_ || ramp_.has_room({out_.at, watts, demand.rule}, *ramp_limit_);
}

std::string PowerGrid::obstacle(const Demand& demand) const {
  return obstacle(demand, largest_share(demand)).value_or("its turn to draw power");
}

void PowerGrid::count(const Booking& booking, double sign) {
  in_use_[{}] += sign * booking.load.watts;
  for (const Label& label : fleet_[booking.pod].labels) in_use_[label] += sign * booking.load.watts;
}

void PowerGrid::book(VisitId visit, StepId step, PodId pod, const Load& load) {
  const auto [entry, is_new] = bookings_.try_emplace({visit, step}, Booking{pod, load});
  if (!is_new) return;
  count(entry->second, +1);
  ramp_.forget_before(out_.at);
  ramp_.book(load);
}

bool PowerGrid::confirm(VisitId visit, StepId step) {
  Load& load = bookings_.at({visit, step}).load;
  if (out_.at <= load.start + Ramp::lateness) return true;
  ramp_.book({load.start, -load.watts, load.rule});
  load.start = out_.at;
  if (ramp_limit_ && !ramp_.has_room(load, *ramp_limit_)) return false;
  ramp_.book(load);
  return true;
}

void PowerGrid::release(VisitId visit, StepId step) {
  if (const auto ended = bookings_.extract({visit, step})) count(ended.mapped(), -1);
}

void PowerGrid::enqueue(VisitId visit) {
  if (queue_.empty()) next_offer_ = {};
  queue_.insert(visit);
}

void PowerGrid::serve(const std::function<void(VisitId)>& offer) {
  if (queue_.empty() || out_.at < next_offer_) return;
  if (heeds_headroom() && !reading_ && (!read_at_ || out_.at >= *read_at_ + headroom_interval))
    reading_ = inquirer_.ask(CurrentValues{fleet_.prometheus->headroom});
  const bool is_round = out_.at >= next_round_;
  if (is_round) next_round_ = out_.at + round_interval;
  is_site_full_ = false;
  for (auto next = queue_.begin(); next != queue_.end() && (is_round || !is_site_full_);) {
    const VisitId visit = *next;
    offer(visit);
    next = queue_.upper_bound(visit);
  }
  next_offer_ = out_.at + offer_interval;
}

void PowerGrid::take(const Finding& finding) {
  if (reading_ != finding.id) return;
  reading_.reset();
  read_at_ = out_.at;
  next_offer_ = {};
  headroom_error_ = printable(finding.error);
  headroom_.clear();
  std::set<std::string_view> keys;
  for (const Pod& pod : fleet_.pods()) {
    for (const Label& label : pod.labels) keys.insert(label.key);
  }
  for (const Series& series : finding.series) {
    Headroom& room = headroom_.emplace_back(Headroom{.watts = series.samples.back().value});
    std::ranges::copy_if(series.labels, std::back_inserter(room.labels),
                         [&](const Label& label) { return keys.contains(label.key); });
  }
}

std::optional<Instant> PowerGrid::wake() const {
  return queue_.empty() ? next_drain_ : sooner(next_offer_, next_drain_);
}

void PowerGrid::note_drain(double watts, const StressRule& rule) {
  if (!ramp_limit_) return;
  next_drain_ =
      std::max(next_drain_.value_or(out_.at), out_.at) + scaled(Ramp::spacing(watts, rule, *ramp_limit_), drain_margin);
}

std::optional<Hold> PowerGrid::hold_on_draining() const {
  if (next_drain_ <= out_.at) return std::nullopt;
  return Hold{.reason = "its turn under the ramp limit", .until = next_drain_};
}

bool PowerGrid::take_drain_pause_end() {
  return next_drain_ && *next_drain_ <= out_.at && std::exchange(next_drain_, std::nullopt);
}

}  // namespace podwave
