#pragma once

#include "plans/base/time.hpp"

namespace podwave::cli {

/// What reports and the page group by, and measure against.
struct ReportSettings {
  /// A label's key. Empty for `building`, if the site has that.
  std::string label;
  std::optional<Duration> p90;
  int mtbi_gpu_hours = 100'000;

  [[nodiscard]] std::string label_key() const { return label.empty() ? "building" : label; }
  [[nodiscard]] Duration target_p90() const { return p90.value_or(std::chrono::hours{2}); }
};

}  // namespace podwave::cli
