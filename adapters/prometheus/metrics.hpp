#pragma once

#include "adapters/adapters.hpp"
#include "adapters/prometheus/client.hpp"
#include "adapters/prometheus/subjects.hpp"

namespace podwave::adapters::prometheus {

/// What the fleet's Prometheus, which it must have, says of its pods and devices. These throw NoAnswer.
class Metrics {
 public:
  Metrics(const Fleet& fleet, const Outside& outside);

  io::Task<Finding> read(CurrentValues question);
  io::Task<Finding> read(PastValues question);
  /// Tries the address and the login.
  io::Task<> ping();

 private:
  const Fleet& fleet_;
  io::Runtime& runtime_;
  Client client_;
  Subjects subjects_;
};

}  // namespace podwave::adapters::prometheus
