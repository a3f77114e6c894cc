#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podwave::adapters::prometheus {

/// A part of a query that reads stored series.
struct SeriesSelector {
  /// `name{label="value"}`.
  std::string text;
  /// How far back it is read, such as "5m". Empty if only its latest sample is.
  std::string range;

  bool operator==(const SeriesSelector&) const = default;
};

/// The selectors of a PromQL query, each once, less those that `offset` or `@` point at the past. It is no parser:
/// the server has accepted the query by then.
std::vector<SeriesSelector> find_selectors(std::string_view query);

}  // namespace podwave::adapters::prometheus
