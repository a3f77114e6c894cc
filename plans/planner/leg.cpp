#include "plans/planner/leg.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

void append(std::vector<StepId>& to, const std::vector<StepId>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// `mention` is a component, or COMPONENT:PATTERN for a change that moves such an inventory entry.
bool is_mentioned(const Plan& plan, ChangeId change, std::string_view mention) {
  const Target& target = plan.target_of(change);
  const std::size_t colon = mention.find(':');
  if (mention.substr(0, colon) != target.component) return false;
  if (colon == std::string_view::npos) return true;
  for (std::size_t index = 0; index < target.expect.size(); ++index) {
    const auto is_found = [&](const std::string& version) {
      return same_version(version, plan.changes[change.index()].found[index]);
    };
    const Expectation& expected = target.expect[index];
    if (matches_pattern(mention.substr(colon + 1), expected.pattern) &&
        std::ranges::none_of(expected.versions, is_found))
      return true;
  }
  return false;
}

}  // namespace

StepId add_step(StepGraph& graph, Step step) {
  std::ranges::sort(step.after);
  const auto repeats = std::ranges::unique(step.after);
  step.after.erase(repeats.begin(), repeats.end());
  graph.push_back(std::move(step));
  return StepId{graph.size() - 1};
}

Leg::Leg(const PodWork& work, Options options) : work_(work), options_(options) {
  for (const StepSpec& spec : work_.profile.steps) {
    auto& slots = slots_[spec.name];
    if (!spec.role) slots.emplace_back();
    for (const DeviceWork& member : work_.devices) {
      if (work_.fleet[member.device].role == spec.role) slots.push_back({.member = &member});
    }
    if (!suits_visit(spec)) continue;
    for (Slot& slot : slots) slot.kept = is_kept(spec, slot.member);
  }
}

bool Leg::has_harmful_step() const {
  return std::ranges::any_of(work_.profile.steps, [&](const StepSpec& spec) {
    const bool is_harmless = spec.gate || spec.live || !spec.each.empty() || spec.under_jobs != StepSpec::UnderJobs::no;
    return !is_harmless && std::ranges::any_of(slots_.at(spec.name), &Slot::kept);
  });
}

std::vector<const StepSpec*> Leg::gates_on(DeviceId device) const {
  std::vector<const StepSpec*> gates;
  const auto is_kept_there = [&](const Slot& slot) { return slot.kept && slot.member->device == device; };
  for (const StepSpec& spec : work_.profile.steps) {
    if (spec.gate && spec.role && std::ranges::any_of(slots_.at(spec.name), is_kept_there)) gates.push_back(&spec);
  }
  return gates;
}

void Leg::add_live_steps(StepGraph& graph) {
  for (const StepSpec& spec : work_.profile.steps) {
    if (spec.live) add_steps(spec, graph);
  }
}

void Leg::add_steps_after(StepId start, StepGraph& graph) {
  start_ = start;
  for (const StepSpec& spec : work_.profile.steps) {
    if (!spec.live || !options_.staged) add_steps(spec, graph);
  }
}

template <class Visit>
void Leg::for_slots(const StepSpec& spec, const DeviceWork* member, const std::string& name, Visit visit) const {
  const bool same_group = work_.profile.step(name)->role == spec.role;
  for (const Slot& slot : slots_.at(name)) {
    if (!same_group || slot.member == member) visit(slot);
  }
}

bool Leg::is_any_kept(const StepSpec& spec, const DeviceWork* member, const std::vector<std::string>& names) const {
  bool found = false;
  for (const std::string& name : names) for_slots(spec, member, name, [&](const Slot& slot) { found |= slot.kept; });
  return found;
}

bool Leg::suits_visit(const StepSpec& spec) const {
  if (spec.ahead_only && !options_.staged) return false;
  if (work_.plan.only_validates() && !spec.gate && !spec.op.empty()) return false;
  if (spec.gate == Gate::before) {
    if (!spec.role) return options_.looks_for_hazards;
    return spec.live ? options_.first : options_.notes_configuration;
  }
  if (!spec.gate && !spec.op.empty()) return true;
  if (spec.gate == Gate::versions && spec.role) return options_.reads_back;
  if (work_.reach == Disruption::none) {
    if (spec.gate != Gate::versions && spec.under_jobs == StepSpec::UnderJobs::no) return false;
  } else if (work_.reach == Disruption::tray && spec.gate && !spec.role) {
    return false;
  }
  if (spec.gate != Gate::performance) return options_.last;
  const PerformanceRule& rule = work_.policy.performance;
  return options_.first && work_.plan.is_update() && rule.is_on && rule.against == PerformanceRule::Against::itself;
}

bool Leg::is_kept(const StepSpec& spec, const DeviceWork* member) const {
  if (member != nullptr && std::ranges::count(member->unfinished, &spec) > 0) return true;
  const auto is_changed = [&](const std::string& mention) {
    return std::ranges::any_of(member->changes,
                               [&](ChangeId change) { return is_mentioned(work_.plan, change, mention); });
  };
  if (!spec.each.empty() && std::ranges::none_of(spec.each, is_changed)) return false;
  // Whatever an earlier leg wrote is read back too.
  if (spec.gate == Gate::versions && !options_.first) return true;
  if (is_any_kept(spec, member, spec.unless)) return false;
  return (spec.when.empty() && spec.changed.empty()) || std::ranges::any_of(spec.changed, is_changed) ||
         is_any_kept(spec, member, spec.when);
}

std::optional<AtOnce> Leg::limit_on(const StepSpec& spec) const {
  const bool goes_singly = work_.reach == Disruption::none && spec.under_jobs == StepSpec::UnderJobs::one_at_a_time;
  return goes_singly && spec.role ? AtOnce{.max = {.count = 1}} : spec.at_once;
}

std::optional<std::string_view> Leg::scope_of(const AtOnce& limit, const Slot& slot) const {
  const Device& device = work_.fleet[slot.member->device];
  if (!limit.among.empty()) {
    const auto planned = std::ranges::find(work_.pod.devices, device.name, &PlannedDevice::name);
    if (!planned->traits.contains(limit.among)) return std::nullopt;
  }
  return limit.per == AtOnce::Per::pod ? std::string_view{} : device.rack;
}

void Leg::add_steps(const StepSpec& spec, StepGraph& graph) {
  const auto limit = limit_on(spec);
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
    if (const auto scope = limit ? scope_of(*limit, slot) : std::nullopt) {
      auto& queue = queues[*scope];
      const std::size_t width = limit->max.of(static_cast<std::size_t>(
          std::ranges::count(slots_.at(spec.name), scope, [&](const Slot& other) { return scope_of(*limit, other); })));
      if (queue.size() >= width) append(after, queue[queue.size() - width]->ends);
      queue.push_back(&slot);
    }
    slot.ends = add_slot(spec, slot.member, std::move(after), graph);
  }
}

Leg::StepIds Leg::add_slot(const StepSpec& spec, const DeviceWork* member, StepIds after, StepGraph& graph) const {
  Step step{.spec = &spec, .takes = usual_duration(spec, 0), .after = std::move(after)};
  if (member != nullptr) step.device = member->device;
  hold_back(step, graph);
  if (spec.each.empty()) return {add_step(graph, std::move(step))};

  StepIds added;
  for (std::size_t index = 0; index < spec.each.size(); ++index) {
    Step next = step;
    next.takes = usual_duration(spec, index);
    // A component has several changes if its cards are of several kinds. They never overlap.
    for (const ChangeId change : member->changes) {
      if (work_.plan.target_of(change).component != spec.each[index]) continue;
      next.change = change;
      added.push_back(add_step(graph, next));
      next.after = {added.back()};
    }
    if (spec.serial) step.after = std::move(next.after);
  }
  return added;
}

/// Makes the step wait for the leg's start, and for its own device's share of any join that may go on without it.
void Leg::hold_back(Step& step, const StepGraph& graph) const {
  if (start_) {
    std::erase_if(step.after, [&](StepId earlier) { return earlier < *start_; });
    const auto is_own = [&](StepId earlier) { return graph[earlier.index()].device == step.device; };
    if (std::ranges::none_of(step.after, is_own)) step.after.push_back(*start_);
  }
  if (!step.device) return;
  for (StepIds joins = step.after; !joins.empty();) {
    const Step& join = graph[joins.back().index()];
    joins.pop_back();
    if (join.device) continue;
    for (const StepId earlier : join.after) {
      const auto& device = graph[earlier.index()].device;
      if (!device) joins.push_back(earlier);
      if (device == step.device && join.spec->patience) step.after.push_back(earlier);
    }
  }
}

Duration Leg::usual_duration(const StepSpec& spec, std::size_t component) const {
  if (spec.gate == Gate::stress) return work_.policy.stress.length();
  if (spec.takes_unstaged && !options_.staged) return *spec.takes_unstaged;
  return spec.takes[std::min(component, spec.takes.size() - 1)];
}

}  // namespace podwave
