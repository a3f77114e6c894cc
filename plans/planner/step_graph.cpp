#include "plans/planner/step_graph.hpp"

#include <algorithm>
#include <map>

#include "plans/planner/visit_steps.hpp"

namespace podwave {
namespace {

using StepIds = std::vector<StepId>;

void append(StepIds& to, const StepIds& more) {
  to.insert(to.end(), more.begin(), more.end());
}

StepId add_step(StepGraph& graph, Step step) {
  std::ranges::sort(step.after);
  const auto repeats = std::ranges::unique(step.after);
  step.after.erase(repeats.begin(), repeats.end());
  graph.push_back(std::move(step));
  return StepId{graph.size() - 1};
}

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

StepId add_drain(StepGraph& graph, StepIds after) {
  const StepId drain = add_step(graph, {.spec = &visit_steps::drain(), .after = std::move(after)});
  return add_step(graph, {.spec = &visit_steps::empty(), .after = {drain}});
}

void add_return(StepGraph& graph, const Fleet& fleet, StepId start) {
  add_giving_back(graph, fleet, std::nullopt, {add_join(graph, visit_steps::validated(), start.index())});
}

/// One pass over a profile's steps.
class Leg {
 public:
  struct Options {
    /// The live steps run before the drain.
    bool staged = false;
    /// Health is recorded before anything changes.
    bool first = false;
    /// The gates judge the result.
    bool last = false;
    bool looks_for_hazards = first;
  };

  Leg(const PodWork& work, Options options, StepGraph& graph) : work_(work), options_(options), graph_(graph) {
    for (const StepSpec& spec : work_.profile.steps) {
      auto& slots = slots_[spec.name];
      if (!spec.role) slots.emplace_back();
      for (const DeviceWork& member : work_.devices) {
        if (work_.fleet[member.device].role == spec.role) slots.push_back({.member = &member});
      }
      for (Slot& slot : slots) slot.kept = is_kept(spec, slot.member);
    }
  }

  void add_live_steps() {
    for (const StepSpec& spec : work_.profile.steps) {
      if (spec.live) add_steps(spec);
    }
  }

  /// Adds all that `add_live_steps` has not, each no sooner than `start`.
  void add_steps_after(StepId start) {
    start_ = start;
    for (const StepSpec& spec : work_.profile.steps) {
      if (!spec.live || !options_.staged) add_steps(spec);
    }
  }

 private:
  /// One step of the profile on one device, or on the pod if `member` is null.
  struct Slot {
    const DeviceWork* member = nullptr;
    bool kept = false;
    /// What a later step waits for: the slot's own steps or, if it was pruned, what it would have waited for.
    StepIds ends;
  };

  /// Calls `visit` for the named step's slots that concern `member`: its own within a group, all across groups.
  template <class Visit>
  void for_slots(const StepSpec& spec, const DeviceWork* member, const std::string& name, Visit visit) const {
    const bool same_group = work_.profile.step(name)->role == spec.role;
    for (const Slot& slot : slots_.at(name)) {
      if (!same_group || slot.member == member) visit(slot);
    }
  }

  [[nodiscard]] std::optional<ChangeId> change_of(const DeviceWork& member, const std::string& component) const {
    const auto found = std::ranges::find_if(
        member.changes, [&](ChangeId change) { return work_.plan.target_of(change).component == component; });
    return found == member.changes.end() ? std::nullopt : std::optional{*found};
  }

  [[nodiscard]] bool is_kept(const StepSpec& spec, const DeviceWork* member) const {
    if (spec.ahead_only && !options_.staged) return false;
    if (work_.plan.only_validates() && !spec.gate && !spec.op.empty()) return false;
    if (spec.gate == Gate::before) return member != nullptr ? options_.first : options_.looks_for_hazards;
    if (spec.gate == Gate::performance) {
      const PerformanceRule& rule = work_.policy.performance;
      return options_.first && work_.plan.is_update() && rule.is_on && rule.against == PerformanceRule::Against::itself;
    }
    if (spec.gate && member == nullptr && work_.is_partial) return false;
    if ((spec.gate || spec.op.empty()) && !options_.last) return false;
    if (member != nullptr && std::ranges::count(member->unfinished, &spec) > 0) return true;
    const auto is_changed = [&](const std::string& component) { return change_of(*member, component).has_value(); };
    if (!spec.each.empty() && std::ranges::none_of(spec.each, is_changed)) return false;
    // Whatever an earlier leg wrote is read back too.
    if (spec.gate == Gate::versions && !options_.first) return true;
    bool is_ousted = false;
    for (const std::string& name : spec.unless)
      for_slots(spec, member, name, [&](const Slot& slot) { is_ousted |= slot.kept; });
    if (is_ousted) return false;
    bool wanted = (spec.when.empty() && spec.changed.empty()) || std::ranges::any_of(spec.changed, is_changed);
    for (const std::string& name : spec.when)
      for_slots(spec, member, name, [&](const Slot& slot) { wanted |= slot.kept; });
    return wanted;
  }

  void add_steps(const StepSpec& spec) {
    std::map<std::string_view, std::vector<const Slot*>> queues;
    for (Slot& slot : slots_.at(spec.name)) {
      StepIds after;
      for (const std::string& name : spec.after) {
        for_slots(spec, slot.member, name, [&](const Slot& earlier) { append(after, earlier.ends); });
      }
      if (!slot.kept) {
        slot.ends = std::move(after);
        continue;
      }
      if (spec.at_once && slot.member != nullptr) {
        const std::string_view scope = scope_of(spec, slot);
        auto& queue = queues[scope];
        const std::size_t width = spec.at_once->max.of(static_cast<std::size_t>(
            std::ranges::count(slots_.at(spec.name), scope, [&](const Slot& other) { return scope_of(spec, other); })));
        if (queue.size() >= width) append(after, queue[queue.size() - width]->ends);
        queue.push_back(&slot);
      }
      slot.ends = add_slot(spec, slot.member, std::move(after));
    }
  }

  [[nodiscard]] std::string_view scope_of(const StepSpec& spec, const Slot& slot) const {
    if (spec.at_once->per == AtOnce::Per::pod) return {};
    return work_.fleet[slot.member->device].rack;
  }

  StepIds add_slot(const StepSpec& spec, const DeviceWork* member, StepIds after) {
    Step step{.spec = &spec, .takes = usual_duration(spec, 0), .after = std::move(after)};
    if (member != nullptr) step.device = member->device;
    hold_back(step);
    if (spec.each.empty()) return {add_step(graph_, std::move(step))};

    StepIds added;
    for (std::size_t index = 0; index < spec.each.size(); ++index) {
      step.change = change_of(*member, spec.each[index]);
      if (!step.change) continue;
      step.takes = usual_duration(spec, index);
      added.push_back(add_step(graph_, step));
      if (spec.serial) step.after = {added.back()};
    }
    return added;
  }

  /// Makes the step wait for the leg's start, and for its own device's share of any join that may go on without it.
  void hold_back(Step& step) const {
    if (start_) {
      std::erase_if(step.after, [&](StepId earlier) { return earlier < *start_; });
      const auto is_own = [&](StepId earlier) { return graph_[earlier.index()].device == step.device; };
      if (std::ranges::none_of(step.after, is_own)) step.after.push_back(*start_);
    }
    if (!step.device) return;
    for (StepIds joins = step.after; !joins.empty();) {
      const Step& join = graph_[joins.back().index()];
      joins.pop_back();
      if (join.device) continue;
      for (const StepId earlier : join.after) {
        const auto& device = graph_[earlier.index()].device;
        if (!device) joins.push_back(earlier);
        if (device == step.device && join.spec->patience) step.after.push_back(earlier);
      }
    }
  }

  [[nodiscard]] Duration usual_duration(const StepSpec& spec, std::size_t component) const {
    if (spec.gate == Gate::stress) return work_.policy.stress.length();
    if (spec.takes_unstaged && !options_.staged) return *spec.takes_unstaged;
    return spec.takes[std::min(component, spec.takes.size() - 1)];
  }

  const PodWork& work_;
  Options options_;
  StepGraph& graph_;
  std::map<std::string_view, std::vector<Slot>> slots_;
  std::optional<StepId> start_;
};

PodWork part_of(const PodWork& whole, bool in_band) {
  PodWork part = whole;
  for (DeviceWork& member : part.devices) {
    std::erase_if(member.changes, [&](ChangeId change) {
      return whole.profile.component(whole.plan.target_of(change).component)->in_band != in_band;
    });
    if (in_band) member.unfinished.clear();
  }
  return part;
}

bool has_changes(const PodWork& work) {
  return std::ranges::any_of(work.devices, [](const DeviceWork& member) { return !member.changes.empty(); });
}

void add_restoration(StepGraph& graph, const PodWork& work, bool looks_for_hazards) {
  const PodWork firmware = part_of(work, false);
  const PodWork software = part_of(work, true);
  StepId start = add_join(graph, visit_steps::admitted(), graph.size());
  // A pod that serves is drained with the site's hooks, as for an update.
  if (work.is_serving) start = add_hook(graph, work.fleet, Moment::before_drain, start);
  start = add_drain(graph, {start});
  if (work.is_serving) start = add_hook(graph, work.fleet, Moment::before_update, start);
  Leg{firmware, {.last = !has_changes(software), .looks_for_hazards = looks_for_hazards}, graph}.add_steps_after(start);
  if (has_changes(software)) {
    start = add_join(graph, visit_steps::restored(), start.index());
    Leg{software, {.last = true}, graph}.add_steps_after(start);
  }
  add_return(graph, work.fleet, start);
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

StepGraph compile_update(const PodWork& work, StepGraph graph) {
  const std::size_t first = graph.size();
  const bool staged = work.policy.staging == Staging::under_jobs;
  Leg leg{work, {.staged = staged, .first = true, .last = true}, graph};
  if (staged) leg.add_live_steps();
  const StepId admitted = add_join(graph, visit_steps::admitted(), first);
  const StepId emptied = add_drain(graph, {add_hook(graph, work.fleet, Moment::before_drain, admitted)});
  const StepId start = add_hook(graph, work.fleet, Moment::before_update, emptied);
  leg.add_steps_after(start);
  add_return(graph, work.fleet, start);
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
  add_return(graph, fleet, StepId{0});
  return graph;
}

}  // namespace podwave
