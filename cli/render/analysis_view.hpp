#pragma once

#include "cli/app/analysis.hpp"

namespace podwave::cli {

/// A part of a report, the same on a terminal and on a page.
struct Section {
  std::string title;
  /// Its first row names the columns. May be empty.
  Table table;
  Lines remarks;
};

/// By platform and by label, where there are several of either.
std::vector<PodGroup> groups_worth_showing(const Analysis& analysis);
/// Those that have something to say: the forecast, where the time went, the slowest pods, the trend and reliability.
std::vector<Section> sections_of(const Analysis& analysis);

Lines describe_analysis(const Analysis& analysis);
boost::json::object analysis_json(const Analysis& analysis);

}  // namespace podwave::cli
