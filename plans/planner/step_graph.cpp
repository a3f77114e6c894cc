#include "plans/planner/step_graph.hpp"

#include <algorithm>
#include <functional>

#include "plans/planner/leg.hpp"
#include "plans/planner/visit_steps.hpp"
#include "plans/variants.hpp"

namespace podwave {
namespace {

using StepIds = std::vector<StepId>;

/// Adds a pod step that follows everything from `first` on.
StepId add_join(StepGraph& graph, const StepSpec& spec, std::size_t first) {
  std::vector<bool> followed(graph.size());
  for (const Step& step : graph) {
    if (step.spec->patience) continue;  // it may go on without some
    for (const StepId earlier : step.after) followed[earlier.index()] = true;
  }
  Step join{.spec = &spec};
  for (std::size_t index = first; index < graph.size(); ++index) {
    if (!followed[index]) join.after.emplace_back(index);
  }
  return add_step(graph, std::move(join));
}

StepId add_hook(StepGraph& graph, const Fleet& fleet, Moment moment, StepId after) {
  if (!fleet.hooks.contains(moment)) return after;
  return add_step(graph, {.spec = &visit_steps::hook(moment), .after = {after}});
}

/// Drains as much as the work disturbs. A pod that serves is drained with the site's hooks.
StepId add_taking(StepGraph& graph, const PodWork& work, StepId after) {
  if (work.reach == Disruption::none) return after;
  if (work.reach == Disruption::tray) after = add_step(graph, {.spec = &visit_steps::trays_only(), .after = {after}});
  if (work.is_serving) after = add_hook(graph, work.fleet, Moment::before_drain, after);
  after = add_step(graph, {.spec = &visit_steps::drain(), .after = {after}});
  after = add_step(graph, {.spec = &visit_steps::empty(), .after = {after}});
  return work.is_serving ? add_hook(graph, work.fleet, Moment::before_update, after) : after;
}

void add_return(StepGraph& graph, const Fleet& fleet, StepId start, Disruption reach) {
  const StepId validated = add_join(graph, visit_steps::validated(), start.index());
  if (reach != Disruption::none) return add_giving_back(graph, fleet, std::nullopt, {validated});
  // It lifts no drain, and only ends the pod's turn.
  add_step(graph, {.spec = &visit_steps::giving_back(), .after = {validated}});
}

bool has_changes(const PodWork& work) {
  return std::ranges::any_of(work.devices, [](const DeviceWork& member) { return !member.changes.empty(); });
}

/// What the earlier legs wrote is judged in the last.
void leave_gates_to(PodWork& last, const PodWork& whole) {
  const Leg all{whole, {.last = true}};
  for (DeviceWork& member : last.devices) {
    const auto gates = all.gates_on(member.device);
    member.unfinished.insert(member.unfinished.end(), gates.begin(), gates.end());
  }
}

/// By device, then in the order of the legs.
using PutOff = std::vector<std::vector<std::vector<ChangeId>>>;

/// A stretch of a restoration that ends with a restart.
struct Part {
  PodWork work;
  bool ends_leg = true;
};

/// Moves the software out of a leg. Returns what goes right after its firmware; that of hosts which may be down is put
/// off until all of their firmware is back, whatever the rules ask.
PodWork take_software(PodWork& leg, PutOff& put_off) {
  PodWork software = leg;
  for (std::size_t index = 0; index < leg.devices.size(); ++index) {
    DeviceWork& member = leg.devices[index];
    const auto is_firmware = [&](ChangeId change) {
      return !leg.profile.component(leg.plan.target_of(change).component)->in_band ||
             (leg.plan.changes[change.index()].keeps_up_with_firmware && !member.may_be_down);
    };
    std::vector<ChangeId>& own = software.devices[index].changes;
    std::erase_if(own, is_firmware);
    std::erase_if(member.changes, std::not_fn(is_firmware));
    software.devices[index].unfinished.clear();
    if (member.may_be_down && !own.empty()) put_off[index].push_back(std::exchange(own, {}));
  }
  return software;
}

std::vector<Part> parts_of(const PodWork& work) {
  std::vector<Part> parts;
  PutOff put_off(work.devices.size());
  PodWork software = work;
  const auto add_software = [&](std::optional<std::size_t> round) {
    for (std::size_t index = 0; round && index < put_off.size(); ++index) {
      if (*round < put_off[index].size()) software.devices[index].changes = put_off[index][*round];
    }
    if (!has_changes(software)) return false;
    parts.push_back({software});
    for (DeviceWork& member : software.devices) member.changes.clear();
    return true;
  };
  std::vector<PodWork> legs = legs_of(work);
  for (PodWork& leg : legs) {
    software.devices = take_software(leg, put_off).devices;
    const std::size_t firmware = parts.size();
    parts.push_back({leg});
    if (add_software(&leg == &legs.back() ? std::optional<std::size_t>{0} : std::nullopt))
      parts[firmware].ends_leg = false;
  }
  for (std::size_t round = 1; add_software(round);) ++round;
  return parts;
}

void add_restoration(StepGraph& graph, const PodWork& work, bool looks_for_hazards) {
  std::vector<Part> parts = parts_of(work);
  if (parts.size() > 1) leave_gates_to(parts.back().work, work);
  StepId start = add_taking(graph, work, add_join(graph, visit_steps::admitted(), graph.size()));
  for (const Part& part : parts) {
    const bool is_first = &part == &parts.front();
    const bool is_last = &part == &parts.back();
    const Leg::Options options{.last = is_last,
                               .reads_back = part.ends_leg,
                               .looks_for_hazards = is_first && looks_for_hazards,
                               .notes_configuration = is_first && work.is_serving};
    Leg{part.work, options}.add_steps_after(start, graph);
    if (!is_last)
      start = add_join(graph, part.ends_leg ? visit_steps::stepped() : visit_steps::restored(), start.index());
  }
  add_return(graph, work.fleet, start, work.reach);
}

}  // namespace

void add_giving_back(StepGraph& graph, const Fleet& fleet, std::optional<DeviceId> device, std::vector<StepId> after) {
  const auto role = device ? std::optional{fleet[*device].role} : std::nullopt;
  const auto add = [&](const StepSpec& spec) {
    after = {add_step(graph, {.spec = &spec, .device = device, .after = after})};
  };
  if (fleet.hooks.contains(Moment::before_return)) add(visit_steps::hook(Moment::before_return, role));
  add(visit_steps::giving_back(role));
  if (fleet.hooks.contains(Moment::after_return)) add(visit_steps::hook(Moment::after_return, role));
}

Duration critical_path(const StepGraph& graph, StepId start) {
  std::vector<Duration> ends(graph.size());
  for (std::size_t index = start.index(); index < graph.size(); ++index) {
    for (const StepId earlier : graph[index].after) ends[index] = std::max(ends[index], ends[earlier.index()]);
    ends[index] += graph[index].takes;
  }
  return std::ranges::max(ends);
}

std::vector<PodWork> legs_of(const PodWork& work) {
  const auto leg_of = [&](ChangeId change) { return work.plan.changes[change.index()].leg; };
  std::set<std::size_t> numbers;
  for (const DeviceWork& member : work.devices)
    std::ranges::transform(member.changes, std::inserter(numbers, numbers.end()), leg_of);
  if (numbers.size() < 2) return {work};
  std::vector<std::size_t> order{numbers.begin(), numbers.end()};
  if (work.is_undoing) std::ranges::reverse(order);
  std::vector<PodWork> legs;
  legs.reserve(order.size());
  // What was left half-way is seen through in the last leg that the device began, and a repair's restart in the last.
  const auto leg_to_finish_in = [&](const DeviceWork& member) {
    if (!work.is_undoing || member.changes.empty()) return *numbers.rbegin();
    return leg_of(std::ranges::max(member.changes, {}, leg_of));
  };
  for (const std::size_t number : order) {
    for (DeviceWork& member : legs.emplace_back(work).devices) {
      if (number != leg_to_finish_in(member)) member.unfinished.clear();
      std::erase_if(member.changes, [&](ChangeId change) { return leg_of(change) != number; });
    }
  }
  return legs;
}

StepGraph compile_update(const PodWork& work, StepGraph graph) {
  const std::size_t first = graph.size();
  std::vector<PodWork> legs = legs_of(work);
  if (legs.size() > 1) leave_gates_to(legs.back(), work);
  StepId start;
  for (const PodWork& part : legs) {
    const bool is_first = &part == &legs.front();
    // A later leg's images are for devices that run the earlier legs, so they are not sent ahead.
    const bool staged = is_first && work.policy.staging == Staging::under_jobs;
    Leg leg{part, {.staged = staged, .first = is_first, .last = &part == &legs.back(), .reads_back = true}};
    if (staged) leg.add_live_steps(graph);
    start = is_first ? add_taking(graph, work, add_join(graph, visit_steps::admitted(), first))
                     : add_join(graph, visit_steps::stepped(), start.index());
    leg.add_steps_after(start, graph);
  }
  add_return(graph, work.fleet, start, work.reach);
  return graph;
}

StepGraph compile_rollback(const PodWork& work, StepGraph graph) {
  add_restoration(graph, work, false);
  return graph;
}

StepGraph compile_repair(PodWork work) {
  // What a profile repeats from, when a host does not come up, is its restart. That also clears a mended fault's
  // traces.
  for (DeviceWork& member : work.devices) {
    for (const StepSpec& spec : work.profile.steps) {
      if (spec.retry_from && spec.role == work.fleet[member.device].role)
        member.unfinished.push_back(work.profile.step(*spec.retry_from));
    }
    member.may_be_down = std::ranges::find(work.pod.devices, work.fleet[member.device].name, &PlannedDevice::name)
                             ->traits.contains(unread_trait);
  }
  StepGraph graph;
  add_restoration(graph, work, true);
  return graph;
}

StepGraph compile_quarantine() {
  return {{.spec = &visit_steps::admitted()}, {.spec = &visit_steps::drain(), .after = {StepId{0}}}};
}

StepGraph compile_reinstatement(const Fleet& fleet) {
  StepGraph graph{{.spec = &visit_steps::admitted()}};
  add_return(graph, fleet, StepId{0}, Disruption::pod);
  return graph;
}

}  // namespace podwave
