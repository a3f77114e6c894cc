#pragma once

#include <span>

#include "plans/drift/compliance.hpp"

namespace podwave::drift {

/// Devices of one pod and variant that run different versions of a component.
struct Mixture {
  struct Side {
    std::string version;
    std::vector<DeviceId> devices;
  };

  std::string component;
  /// An inventory id, or a pattern of them.
  std::string entry;
  /// At least two, the commonest first.
  std::vector<Side> sides;
  /// Shelves of which nothing is wanted need not agree, so this is no drift.
  bool is_excused = false;
};

struct Member {
  DeviceId id;
  Evidence evidence;
};

/// At most one for each component and variant. Versions that one target accepts are no mixture. Where nothing is
/// wanted of a component, devices of one manufacturer and model are compared, and cards of one kind.
std::vector<Mixture> find_mixtures(const Fleet& fleet, std::span<const Member> pod, const Standard& standard);

}  // namespace podwave::drift
