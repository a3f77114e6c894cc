#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plans/base/error.hpp"
#include "plans/base/ids.hpp"
#include "plans/policy.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

namespace podwave {

/// One component's move. Devices that make the same move share one.
struct Change {
  /// A position in `Plan::targets`.
  std::size_t target = 0;
  /// What runs before it, one item per expectation of what it installs.
  std::vector<std::string> found;
  /// A position in `Plan::previous`, if a known release matches what was found.
  std::optional<std::size_t> way_back;
  /// Set if it goes only as far as a stepping stone on the way to the target: a position in `Plan::previous`.
  std::optional<std::size_t> stone;
  /// A pod's changes of one leg are activated together, and read back before the next leg begins.
  std::size_t leg = 0;
  /// Where firmware goes first, as in a rollback, a rule forbids that this software waits for it.
  bool keeps_up_with_firmware = false;
  /// Why there is no way back, if a rule or a ban is the cause.
  std::string dead_end;

  auto operator<=>(const Change&) const = default;
};

struct PlannedDevice {
  std::string name;
  std::string serial;
  std::vector<ChangeId> changes;
  /// Those of its traits that the profile's steps and the release's variants go by.
  Traits traits;
};

struct PlannedPod {
  std::string name;
  std::string platform;
  std::size_t wave = 0;
  std::size_t gpus = 0;
  /// All that take part, changed or not.
  std::vector<PlannedDevice> devices;
  /// Trays that could not be read. They are drained with the pod, and stay so.
  std::vector<std::string> left_behind;
  /// It was named for its wave, so it never trades places with another.
  bool keeps_wave = false;
  /// Only `devices` are drained and worked on. The pod serves meanwhile.
  bool is_partial = false;
  /// For a repair: the rollouts that made the pod's baseline when it was planned, and that baseline's positions in
  /// `Plan::targets`.
  std::set<RolloutId> baseline;
  std::vector<std::size_t> targets;
};

/// A running job whose pods cannot all go together.
struct SplitJob {
  std::string name;
  std::size_t pods = 0;
  std::size_t rounds = 0;
};

/// Its rules are those of the policy's wave of the same name.
struct Wave {
  std::string name;
  Duration bake{};
};

struct LeftOut {
  std::string pod;
  std::string reason;
};

/// What the profiles' durations predict, if no job has to be waited for.
struct Forecast {
  Duration duration{};
  Duration pod_time_p50{};
  Duration pod_time_p90{};
  /// Summed over GPUs.
  Duration gpu_time_out{};
  /// When each wave opens, counted from the start.
  std::vector<Duration> wave_starts;
};

/// What a plan's visits are for.
enum class Purpose {
  update,
  /// Pods are drained, put through the gates and returned.
  validation,
  /// To a named release, in the order of a rollback.
  rollback,
  /// Quarantined hardware is brought to its baseline, and returns if it passes the gates.
  repair,
  /// Hardware is drained and stays so.
  quarantine,
  /// Quarantined hardware returns untested, on a person's word.
  reinstatement,
  /// The release becomes the pods' baseline. No device is touched.
  adoption,
};
constexpr auto enum_names(Purpose /*tag*/) {
  return words("update", "validation", "rollback", "repair", "quarantine", "reinstatement", "adoption");
}

/// Frozen targets, waves, profiles and policy, with the way back. It names pods and devices, and holds no address.
struct Plan {
  /// A digest of all the rest.
  std::string id;
  std::string site;
  std::string release;
  std::string author;
  Instant created;
  /// What the canaries and the order were drawn with.
  std::uint64_t seed = 0;
  Policy policy;
  Profiles profiles;
  std::vector<Target> targets;
  /// Ways back, and stepping stones.
  std::vector<Target> previous;
  std::vector<Change> changes;
  /// None is empty, and the first is the canary.
  std::vector<Wave> waves;
  /// In the order in which they go.
  std::vector<PlannedPod> pods;
  /// The selected pods that already ran the release. It becomes their baseline too.
  std::vector<std::string> current;
  std::vector<LeftOut> left_out;
  Forecast forecast;
  std::vector<SplitJob> split_jobs;
  Purpose purpose = Purpose::update;
  bool all_or_nothing = false;
  /// The release's, for the platforms in `profiles`. Null if there are none.
  std::shared_ptr<const Rules> rules;
  /// The files that the release was read from.
  std::vector<ReleaseFile> release_files;

  /// Only an update has canaries, bakes and gates that judge it as a whole.
  [[nodiscard]] bool is_update() const { return purpose == Purpose::update; }
  [[nodiscard]] bool only_validates() const { return purpose == Purpose::validation; }
  /// The others are for hardware in quarantine, which needs no slot.
  [[nodiscard]] bool takes_serving_pods() const { return purpose < Purpose::repair; }
  /// Recovery does not.
  [[nodiscard]] bool keeps_calendar() const { return purpose < Purpose::rollback; }

  [[nodiscard]] const Profile& profile_of(const PlannedPod& pod) const { return *profiles.at(pod.platform); }
  /// What it installs.
  [[nodiscard]] const Target& target_of(ChangeId change) const;
  /// The same, as a position in `targets` followed by `previous`.
  [[nodiscard]] std::size_t position_of(ChangeId change) const;
  /// Null if there is none.
  [[nodiscard]] const Target* way_back_of(ChangeId change) const;
  [[nodiscard]] std::size_t gpus() const;

  /// The planned changes that a device still needs. It is an error if it is neither as planned for nor as wanted.
  Result<std::vector<ChangeId>, std::string> remaining_changes(
      const PlannedPod& pod, const PlannedDevice& device, Role role, const Observation& seen,
      const std::set<std::string>& ignored_components = {}) const;
};

}  // namespace podwave
