#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "adapters/io/http.hpp"
#include "orchestrator/inquiry.hpp"

namespace podwave::adapters::prometheus {

/// Why nothing can be judged.
struct NoAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Answer {
  /// A scalar is one series without labels. A sample may be NaN or infinite, and a series may have none.
  std::vector<Series> series;
  bool is_range = false;
  /// The beginning of the reply.
  std::string excerpt;
};

/// Throws NoAnswer for an error, a partial answer, or a reply that is not Prometheus's.
Answer read_answer(const io::HttpResponse& response);

/// Empty if the series has no such label.
std::string_view label_of(const Series& series, std::string_view key);
/// `{node="c1"}`.
std::string describe_labels(const Series& series);

}  // namespace podwave::adapters::prometheus
