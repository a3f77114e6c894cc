#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "orchestrator/inquiry.hpp"

namespace podwave::adapters::prometheus {

/// Tells which device and pod a series is about. The fleet must have a Prometheus.
class Subjects {
 public:
  explicit Subjects(const Fleet& fleet);

  void identify(Series& series) const;

 private:
  /// A name that several devices share names none.
  using Index = std::unordered_map<std::string_view, std::optional<DeviceId>>;

  [[nodiscard]] std::optional<DeviceId> find_device(std::string_view name) const;

  const Fleet& fleet_;
  Index by_node_;
  Index by_host_;
};

}  // namespace podwave::adapters::prometheus
