#pragma once

#include <set>
#include <string>
#include <vector>

#include "adapters/access/attempt.hpp"
#include "adapters/schedulers/kubernetes/api.hpp"
#include "adapters/schedulers/kubernetes/objects.hpp"

namespace podwave::adapters::kubernetes {

/// The evictions of one attempt. Only the eviction API is used, so disruption budgets hold.
class Evictions {
 public:
  Evictions(Attempt& attempt, Api& api) : attempt_(attempt), api_(api) {}

  /// Asks once for each that is not yet leaving. Returns what held the first one back, if anything.
  io::Task<std::string> request(std::vector<Tenant> tenants);

 private:
  io::Task<std::string> evict(const Tenant& tenant);

  Attempt& attempt_;
  Api& api_;
  /// The journal gets an intent for each new tenant and each new obstacle, not for each try.
  std::set<std::string> intended_uids_;
  std::set<std::string> told_obstacles_;
  std::string obstacle_;
};

}  // namespace podwave::adapters::kubernetes
