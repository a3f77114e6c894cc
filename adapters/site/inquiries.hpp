#pragma once

#include <optional>
#include <string>

#include "adapters/prometheus/metrics.hpp"

namespace podwave::adapters {

/// Puts the engine's questions to the site's own systems: its Prometheus, its programs and its repair hook.
class Inquiries {
 public:
  Inquiries(const Fleet& fleet, const Outside& outside) : fleet_(fleet), outside_(outside) {}

  /// Whatever goes wrong is the finding's error.
  io::Task<Finding> answer(Inquiry inquiry);
  /// Adds a line if the fleet has a Prometheus that does not answer.
  io::Task<> check_access(std::vector<std::string>& problems);

 private:
  io::Task<Finding> ask(const CurrentValues& question) { return metrics().read(question); }
  io::Task<Finding> ask(const PastValues& question) { return metrics().read(question); }
  io::Task<Finding> ask(const ProgramCall& call);
  io::Task<Finding> ask(const RepairCall& call);
  prometheus::Metrics& metrics();

  const Fleet& fleet_;
  const Outside& outside_;
  /// Made when first needed, as it indexes the fleet.
  std::optional<prometheus::Metrics> metrics_;
};

}  // namespace podwave::adapters
