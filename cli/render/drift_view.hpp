#pragma once

#include "cli/app/drift_remedies.hpp"

// drift_view.cpp has the text, and drift_json.cpp the JSON.
namespace podwave::cli {

/// The labels to count by.
struct LabelKeys {
  std::vector<std::string> keys;
  /// Else only the worst few values of each are listed.
  bool were_asked_for = false;
};

/// The tables, what is called out, and the verdict.
Lines describe_drift(const Fleet& fleet, const DriftSurvey& survey, const LabelKeys& labels);
/// One line.
Line describe_verdict(const DriftSurvey& survey);
Lines describe_remedies(const std::vector<Remedy>& remedies);

boost::json::object drift_json(const Fleet& fleet, const DriftSurvey& survey, const LabelKeys& labels,
                               const std::vector<Remedy>& remedies);

}  // namespace podwave::cli
