#pragma once

#include <memory>

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

/// One scale-up domain: its devices, its fabric, and the promises that concern it as a whole.
class Pod {
 public:
  Pod(World& world, const PodSpec& spec);
  ~Pod();

  [[nodiscard]] World& world() const { return world_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Model model() const { return model_; }
  [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
  /// What is wrong with the new release here.
  [[nodiscard]] std::optional<BadRelease> flaw() const { return world_.flaw_on(model_); }
  [[nodiscard]] bool has_updated_switch() const;
  /// Each in the order of the pod's specification.
  [[nodiscard]] const auto& devices() const { return devices_; }
  [[nodiscard]] const auto& trays() const { return trays_; }
  [[nodiscard]] const auto& switches() const { return switches_; }
  [[nodiscard]] const auto& shelves() const { return shelves_; }

  [[nodiscard]] Fabric& fabric() const { return *fabric_; }
  /// For what `cause`, a switch tray or a shelf, does to all the trays.
  void judge_disruption(const Device& cause, std::string_view what);
  /// The factor by which the next pod-wide test is off.
  double draw_performance() { return performance_luck_.performance(); }
  /// Changes what tests draw here, and judges the budgets.
  void add_test_power(int watts);

  [[nodiscard]] std::size_t serving_trays() const;
  [[nodiscard]] bool is_down() const { return is_down_; }
  /// To be called when a tray enters or leaves service. Returns whether that took the pod down.
  bool recount();
  void judge_drain();
  void judge_return(const ComputeTray& tray) const;

  [[nodiscard]] Instant last_job_ends() const;
  [[nodiscard]] bool has_job() const { return world_.now() < last_job_ends(); }

  /// As in JobLedger, over all of podwave's drains so far.
  struct DrainCost {
    Duration draining{};
    Duration idle{};
  };
  [[nodiscard]] DrainCost drain_cost() const;
  /// To be called before a tray is resumed.
  void end_draining();
  void note_disruption();

 private:
  [[nodiscard]] std::optional<std::string> objection_to(const ComputeTray& tray) const;

  World& world_;
  std::string name_;
  Model model_;
  const Blueprint& blueprint_;
  Luck performance_luck_;
  std::unique_ptr<Fabric> fabric_;
  bool is_down_ = false;
  std::vector<World::Tally*> tallies_;
  std::vector<World::Draw*> draws_;
  std::optional<Instant> draining_since_;
  DrainCost earlier_drains_;
  std::vector<std::unique_ptr<ComputeTray>> trays_;
  std::vector<std::unique_ptr<Device>> switches_;
  std::vector<std::unique_ptr<Device>> shelves_;
  std::vector<Device*> devices_;
};

}  // namespace podwave::emulator
