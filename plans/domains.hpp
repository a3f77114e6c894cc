#pragma once

#include <string>
#include <vector>

#include "plans/fleet.hpp"
#include "plans/policy.hpp"

namespace podwave {

/// Pods that share a limit: the whole site, or those with one value of a label.
struct Domain {
  /// "out_of_service", "power=msb1".
  std::string name;
  /// Without those that are absent.
  std::vector<PodId> pods;
  std::size_t most_pods = 0;
  /// All of the domain's, unless the limit is of GPUs.
  std::size_t most_gpus = 0;

  /// One pod may always be down.
  [[nodiscard]] bool allows(std::size_t pods_down, std::size_t gpus_down) const {
    return pods_down <= 1 || (pods_down <= most_pods && gpus_down <= most_gpus);
  }
};

/// The site's comes first.
std::vector<Domain> domains_of(const Fleet& fleet, const Policy& policy);

}  // namespace podwave
