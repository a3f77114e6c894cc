#pragma once

#include <map>

#include "plans/planner/step_graph.hpp"

namespace podwave {

/// Appends the step, with its `after` sorted and free of repeats.
StepId add_step(StepGraph& graph, Step step);

/// One pass over a profile's steps: which are kept, on which devices, and in what order.
class Leg {
 public:
  struct Options {
    /// The live steps run before the drain.
    bool staged = false;
    /// Health is recorded before anything changes.
    bool first = false;
    /// The gates judge the result.
    bool last = false;
    /// The versions are read back.
    bool reads_back = last;
    bool looks_for_hazards = first;
    /// What must stay as it is gets read, by the devices' `before` gates that are not live.
    bool notes_configuration = first;
  };

  Leg(const PodWork& work, Options options);

  /// Whether it keeps a step that changes a device and is not known to be harmless to jobs.
  [[nodiscard]] bool has_harmful_step() const;
  /// The gates that it keeps for the device.
  [[nodiscard]] std::vector<const StepSpec*> gates_on(DeviceId device) const;
  void add_live_steps(StepGraph& graph);
  /// Adds all that `add_live_steps` has not, each no sooner than `start`.
  void add_steps_after(StepId start, StepGraph& graph);

 private:
  using StepIds = std::vector<StepId>;

  /// One step of the profile on one device, or on the pod if `member` is null.
  struct Slot {
    const DeviceWork* member = nullptr;
    bool kept = false;
    /// What a later step waits for: the slot's own steps or, if it was pruned, what it would have waited for.
    StepIds ends;
  };

  /// Calls `visit` for the named step's slots that concern `member`: its own within a group, all across groups.
  template <class Visit>
  void for_slots(const StepSpec& spec, const DeviceWork* member, const std::string& name, Visit visit) const;
  [[nodiscard]] bool is_any_kept(const StepSpec& spec, const DeviceWork* member,
                                 const std::vector<std::string>& names) const;
  [[nodiscard]] bool suits_visit(const StepSpec& spec) const;
  [[nodiscard]] bool is_kept(const StepSpec& spec, const DeviceWork* member) const;
  [[nodiscard]] std::optional<AtOnce> limit_on(const StepSpec& spec) const;
  /// The group within which the limit holds; none if it does not concern the device.
  [[nodiscard]] std::optional<std::string_view> scope_of(const AtOnce& limit, const Slot& slot) const;
  void add_steps(const StepSpec& spec, StepGraph& graph);
  StepIds add_slot(const StepSpec& spec, const DeviceWork* member, StepIds after, StepGraph& graph) const;
  void hold_back(Step& step, const StepGraph& graph) const;
  [[nodiscard]] Duration usual_duration(const StepSpec& spec, std::size_t component) const;

  const PodWork& work_;
  Options options_;
  std::map<std::string_view, std::vector<Slot>> slots_;
  std::optional<StepId> start_;
};

}  // namespace podwave
