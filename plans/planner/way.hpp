#pragma once

#include <span>

#include "plans/plan.hpp"
#include "plans/rules.hpp"

// A pod's way from what it runs to a release: through which stepping stones, and in which legs.
namespace podwave {

/// A `Change` before it is frozen.
struct Move {
  const Target* goal = nullptr;
  std::vector<std::string> found;
  const Target* way_back = nullptr;
  /// Set if it goes only so far.
  const Target* stone = nullptr;
  std::size_t leg = 0;
  bool keeps_up_with_firmware = false;
  std::string dead_end;

  [[nodiscard]] const Target& installs() const { return stone != nullptr ? *stone : *goal; }
  bool operator==(const Move&) const = default;
};

/// One device. The moves towards one goal stand together, in their order.
struct Traveller {
  Role role{};
  const Observation* seen = nullptr;
  std::vector<Move> moves;
};

/// What holds for one platform.
struct Terrain {
  Terrain(const Plan& plan, const Profile& of_platform);

  [[nodiscard]] Role role_of(const VersionTest& test) const { return profile.component(test.component)->role; }
  /// Hardware in repair may not be readable, so only what is known to be wrong counts against it.
  [[nodiscard]] bool needs_proof() const { return purpose != Purpose::repair; }

  template <class Kind, class Visit>
  void for_each(Visit visit) const {
    for (const Rule* rule : rules) {
      if (const auto* kind = std::get_if<Kind>(&rule->kind)) visit(*rule, *kind);
    }
  }

  const Profile& profile;
  Purpose purpose;
  std::vector<const Rule*> rules;
};

/// Given one direct move per goal, adds the stepping stones, sets the legs, and takes away the ways back that a rule
/// closes. It uses the fewest legs, and leaves all that can wait to the last. Returns why there is no way.
std::optional<std::string> find_way(const Terrain& terrain, std::span<Traveller> pod);

/// Names a rule that the moves, as they stand, would break.
std::optional<std::string> check_way(const Terrain& terrain, std::span<const Traveller> pod);

/// Adds the target to what a device has been given, in place of an earlier one for the same part.
void note_latest(std::vector<const Target*>& given, const Target& target);

/// A device with the changes that a plan has for it.
Traveller traveller_in(const Plan& plan, Role role, const Observation& seen, std::span<const ChangeId> changes);

}  // namespace podwave
