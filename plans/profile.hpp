#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/base/time.hpp"
#include "plans/policy.hpp"
#include "plans/role.hpp"

namespace podwave {

/// A `with:` block: text that only the named operation understands.
using Settings = std::map<std::string, std::string, std::less<>>;

/// Whose jobs an update would hurt.
enum class Disruption { none, tray, pod };
constexpr auto enum_names(Disruption /*tag*/) {
  return words("none", "tray", "pod");
}

struct Component {
  /// `command` takes an image if the release has one.
  enum class Source { image, packages, command };

  /// With its role: "compute.bmc".
  std::string name;
  Role role{};
  /// The inventory entry that a release's `version` speaks of.
  std::string inventory_id;
  Source source = Source::image;
  /// Installed through the host's own operating system, so a rollback restores it only after the firmware.
  bool in_band = false;
  Disruption disrupts = Disruption::pod;
  /// A policy may have it updated under jobs all the same.
  bool may_go_under_jobs = false;
  Settings settings;
};
constexpr auto enum_names(Component::Source /*tag*/) {
  return words("image", "packages", "command");
}

/// What the gates expect of one device's GPUs.
struct GpuSpec {
  int count = 0;
  int watts = 0;
  int links = 0;
  double link_gigabytes_per_second = 0;
  /// The least bus bandwidth that the pod-wide test may measure.
  double least_bus_gigabytes_per_second = 0;
};

struct RoleSpec {
  Role role{};
  /// How many such devices a whole pod has.
  int count = 0;
  GpuSpec gpus;
  /// Read-only operations whose findings together are the device's inventory.
  std::vector<std::string> probes;
  /// For its probes and for all of its steps.
  Settings settings;
};

/// How many of a pod's devices may be in one step together.
struct AtOnce {
  enum class Per { pod, rack };

  Per per = Per::pod;
  Limit max;
  /// If not empty, only the devices that had this trait when the plan was made are held back, and counted.
  std::string among;
};
constexpr auto enum_names(AtOnce::Per /*tag*/) {
  return words("pod", "rack");
}

/// One entry of a profile's `steps`. Names of steps and components are always written with their group here.
struct StepSpec {
  enum class UnderJobs { no, yes, one_at_a_time };
  /// "compute.install", "pod.fabric".
  std::string name;
  /// Empty for a step of the whole pod.
  std::optional<Role> role;
  /// Empty for a pod step that only joins others.
  std::string op;
  /// Judges what `op` measured.
  std::optional<Gate> gate;
  /// One step per changed component among these.
  std::vector<std::string> each;
  /// If either is not empty, the step is kept only when one of those steps is, or one of those components changes.
  std::vector<std::string> when;
  std::vector<std::string> changed;
  /// It is left out if one of these is kept.
  std::vector<std::string> unless;
  /// On the same device within a group; on every device across groups.
  std::vector<std::string> after;
  /// The steps made by `each` run one at a time on a device.
  bool serial = false;
  /// Allowed under jobs.
  bool live = false;
  /// Saves time only if done before the drain, so it is left out once the pod is drained.
  bool ahead_only = false;
  /// Whether it has a place in a visit that drains nothing. A step with `each` follows its components instead.
  UnderJobs under_jobs = UnderJobs::no;
  /// A joining step with this goes on without late trays, once `min_healthy_gpus` have waited for so long.
  std::optional<Duration> patience;
  std::optional<AtOnce> at_once;
  /// One usual duration, or one per entry of `each`. Never empty.
  std::vector<Duration> takes;
  /// The usual duration when the `ahead_only` steps were left out.
  std::optional<Duration> takes_unstaged;
  /// How long one attempt may take.
  Duration deadline{};
  int retries = 2;
  /// A retry starts again from this earlier step of the same device.
  std::optional<std::string> retry_from;
  Settings settings;
  /// Set if the step begins with an upload: the rate that it is granted and kept to under a bandwidth limit.
  std::optional<Bandwidth> upload;
  /// How much of the step the upload usually is, if not all.
  std::optional<Duration> upload_takes;

  /// Whether the step changes what a device will run.
  [[nodiscard]] bool installs() const { return !each.empty() && !live; }
};

constexpr auto enum_names(StepSpec::UnderJobs /*tag*/) {
  return words("never", "allowed", "one-at-a-time");
}

/// A kind of pod.
struct Profile {
  std::string name;
  /// Other names that files and flags may use for it.
  std::vector<std::string> aliases;
  /// The kind of rack that stands in for it in a rehearsal. May be empty.
  std::string rehearsed_as;
  std::string description;
  /// What the profile was checked against.
  std::string evidence;
  std::vector<RoleSpec> roles;
  std::vector<Component> components;
  /// Each after all that its `after`, `when` and `unless` name.
  std::vector<StepSpec> steps;
  /// Self-contained text that loads as this profile. Plans freeze it.
  std::string source;

  /// These return null where there is none.
  [[nodiscard]] const RoleSpec* role(Role wanted) const;
  [[nodiscard]] const Component* component(std::string_view wanted) const;
  [[nodiscard]] const StepSpec* step(std::string_view wanted) const;

  /// Whether a visit does anything to such devices.
  [[nodiscard]] bool has_steps(Role wanted) const;
  /// Whether some step installs it, so that a release may name it.
  [[nodiscard]] bool installs(const Component& wanted) const;
};

using Profiles = std::map<std::string, std::shared_ptr<const Profile>, std::less<>>;

/// By its name or an alias. Null if there is none.
const Profile* find_profile(const Profiles& profiles, std::string_view name);

/// From the first of these that has it. Any may be null.
std::optional<std::string> find_setting(std::string_view key, const Component* component, const StepSpec* step,
                                        const RoleSpec* role);

/// What the adapters offer, so that a profile can be checked without them.
struct OperationInfo {
  enum class Kind { probe, device_step, component_step, pod_step, measurement, pod_measurement };

  Kind kind = Kind::device_step;
  /// The keys that `with:` may have, on the step, its components or its role. A probe's are on its role or
  /// on that role's components.
  std::vector<std::string> settings;
  /// For a measurement, the gates that can judge it.
  std::vector<Gate> gates;
  bool uses_bmc = false;
  bool uses_os = false;
};
using Operations = std::map<std::string, OperationInfo, std::less<>>;

}  // namespace podwave
