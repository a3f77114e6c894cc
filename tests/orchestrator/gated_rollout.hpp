#pragma once

#include "tests/orchestrator/world.hpp"

namespace podwave::test {

/// A rollout on a site whose metrics and programs answer as a test says. Pods are known by their place in the plan.
class GatedRollout {
 public:
  /// The queries are named after their keys: "interruptions", "busy", "performance".
  GatedRollout(SampleSite sample, const std::vector<std::string>& queries, Manner manner = {});

  [[nodiscard]] PodId pod(std::size_t position) const { return site.pod(plan.pods[position].name); }
  [[nodiscard]] DeviceId node(std::size_t position, std::size_t tray = 0) const {
    return site.fleet[pod(position)].devices[tray];
  }
  [[nodiscard]] Instant now() const { return world.devices.now(); }
  [[nodiscard]] RolloutSnapshot snapshot() const { return world.rollout(id); }
  [[nodiscard]] RolloutRecord record() const { return snapshot().record; }
  [[nodiscard]] std::size_t count(PodState state) const { return summarise(snapshot(), now()).count(state); }
  [[nodiscard]] bool runs_release(PodId which) const;
  /// The first standing of that gate.
  [[nodiscard]] Verdict verdict(Gate gate) const;
  [[nodiscard]] double figure(Gate gate, std::string_view name) const;
  /// As another process sees it.
  [[nodiscard]] Hold hold() const;
  [[nodiscard]] std::string history() const;

  /// Until the wave is done, and then for so long.
  void run_into_bake(std::size_t wave, Duration time);
  void resume() { world.ask(id, Steer{Steer::Verb::resume}); }
  /// Rolls the plan's first so many pods back by name, and gives them another turn.
  void take_back_and_retry(std::size_t pods);
  /// A series for each pod, or each node, that gets a value.
  [[nodiscard]] Finding by_pod(const std::function<std::optional<double>(PodId)>& value) const;
  [[nodiscard]] Finding by_node(const std::function<std::optional<double>(DeviceId)>& value) const;

  SampleSite site;
  Plan plan;
  World world{site};
  RolloutId id;
  /// What the `interruptions` query knows of.
  std::vector<Interruption> events;
  /// By query, or by a command's first word.
  std::map<std::string, std::function<Finding()>> answers;
  std::vector<Inquiry> asked;

 private:
  Finding answer(const Inquiry& inquiry);
};

}  // namespace podwave::test
