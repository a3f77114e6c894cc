#pragma once

#include "orchestrator/decision.hpp"

namespace podwave {

/// Where the controller keeps what it must not forget.
class Store {
 public:
  virtual ~Store() = default;

  virtual SiteState load() = 0;
  /// Durable when it returns. Throws, having stored nothing, if it cannot be.
  virtual void commit(const Decision& decision) = 0;
  /// What operators have asked for that no commit has marked as done, oldest first.
  virtual std::vector<Request> open_requests() = 0;
};

}  // namespace podwave
