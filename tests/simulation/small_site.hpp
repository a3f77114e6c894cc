#pragma once

#include "tests/simulation/setting.hpp"

namespace podwave::test {

/// It appears nowhere else, so that it can be looked for in what podwave writes.
constexpr std::string_view simulated_password = "w1ld-Tr0ut-9921";

/// A setting as podwave's files would give it, and as the emulator needs it. Profiles and releases are a lab's.
struct SmallSite {
  explicit SmallSite(const Setting& setting);

  [[nodiscard]] PlanRequest request(std::vector<PodId> pods) const;
  [[nodiscard]] std::vector<PodId> all_pods() const;

  const Profiles& profiles;
  Fleet fleet;
  Policy policy;
  Release release;
  std::uint64_t seed;
  emulator::SiteSpec racks;
};

}  // namespace podwave::test
