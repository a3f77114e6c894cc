#pragma once

#include "adapters/adapters.hpp"
#include "db/database.hpp"
#include "tests/adapters/lone_pod.hpp"

namespace podwave::test {

/// The real planner, engine and adapters before a lone pod, with a release of some of its components.
class LoneRollout : public LonePod, private Clock {
 public:
  struct Choices {
    std::vector<std::string> components{"compute.bmc", "compute.bios"};
    /// A site's profile named "own", in place of the model's.
    std::string profile;
    bool has_mirror = true;
    /// The one that podwave is given.
    std::string password = LonePod::password;
  };

  LoneRollout(const LoneSpec& layout, Choices choices);
  ~LoneRollout() override;

  Observation scan();
  /// What the scan, the planner or the preflight checks object to. Empty if nothing.
  std::string objection();
  /// These run until only a person could move anything on, and log out. They return the pod's state.
  /// The controller is replaced whenever it has run for `lifetime`.
  std::string apply(std::optional<Duration> lifetime = {});
  std::string roll_back();
  /// That the pod is in that state with no harm done, and each image was written once. `writes_lost` began besides, and
  /// did not end in a usable image.
  void check_updated(const std::string& state, int writes_lost = 0);
  void check_rolled_back(const std::string& state);

  /// What an operator would have read, and what the device saw.
  [[nodiscard]] std::string story();
  /// Whether all the components run that release.
  [[nodiscard]] bool runs(emulator::Generation generation) const;

  [[nodiscard]] long count(emulator::Effect::Kind kind, std::string_view detail = {}) const;
  /// Violations, open sessions, and flags left set on the UpdateService.
  std::vector<std::string> harm();

  Release release{.name = "new"};

 private:
  [[nodiscard]] Instant now() const override { return runtime->now(); }
  /// How often each of the components has been written whole.
  [[nodiscard]] std::vector<int> flashes() const;
  Plan plan();
  void start_adapters();
  std::string run_controller(std::optional<Duration> lifetime);

  Choices choices_;
  Fleet fleet_;
  Profiles profiles_;
  Policy policy_;
  std::vector<emulator::Effect> effects_;
  /// The last is in use. The others' tasks may still refer to them.
  std::vector<std::unique_ptr<Adapters>> adapters_;
  std::optional<db::Database> database_;
  RolloutId rollout_;
  bool has_lost_a_controller_ = false;
};

}  // namespace podwave::test
