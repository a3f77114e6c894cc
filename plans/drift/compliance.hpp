#pragma once

#include "plans/fleet.hpp"
#include "plans/profile.hpp"
#include "plans/release.hpp"

// Whether one device runs what it should.
namespace podwave::drift {

/// From the best to the worst. `unjudged`: nothing is wanted of it, or it is set aside.
enum class Compliance { unjudged, compliant, unknown, drifted };
constexpr auto enum_names(Compliance /*tag*/) {
  return words("unjudged", "compliant", "unknown", "drifted");
}

/// What is known of a device.
struct Evidence {
  /// `outdated`: podwave has written to the device since it was read.
  enum class Age { fresh, old, outdated };

  /// Empty if it was never read.
  std::optional<Observation> seen;
  Age age = Age::fresh;

  /// Null unless it may still hold.
  [[nodiscard]] const Observation* usable() const { return seen && age != Age::outdated ? &*seen : nullptr; }
};

struct Finding {
  enum class Kind {
    differs,
    banned,
    /// A restart would activate a version that is not wanted.
    pending,
    /// An inactive image that does no harm.
    staged,
    // The rest leave a device unknown.
    unreachable,
    incomplete,
    never_scanned,
    stale,
    other_serial,
    no_variant,
    unreadable,
  };

  Kind kind{};
  // Each of these is empty where it does not apply.
  std::string component;
  /// An inventory id, or a pattern of them.
  std::string entry;
  std::string running;
  std::string wanted;
  std::string inactive;
  std::string note;
  /// It casts doubt on a device that has nothing to prove, and so decides nothing.
  bool is_excused = false;

  auto operator<=>(const Finding&) const = default;
  [[nodiscard]] Compliance compliance() const;
};
constexpr auto enum_names(Finding::Kind /*tag*/) {
  return words("differs", "banned", "pending", "staged", "unreachable", "incomplete", "never-scanned", "stale",
               "other-serial", "no-variant", "unreadable");
}

struct DeviceVerdict {
  Compliance compliance = Compliance::unjudged;
  /// For each component of which something is wanted on this device.
  std::map<const Component*, Compliance> components;
  std::vector<Finding> findings;
};

/// What a pod is held against.
struct Standard {
  const Profile& profile;
  /// Of the profile's platform, with all variants.
  std::vector<const Target*> targets;
  const Policy& policy;
};

/// Only a whole and fresh reading shows compliance. Any that may still hold can show drift.
DeviceVerdict judge_device(const Device& device, const Evidence& evidence, const Standard& standard);

/// "ConnectX/PSID/*" for a card, whose address says nothing, and else the id itself.
std::string without_address(const std::string& entry);

}  // namespace podwave::drift
