#include "orchestrator/gates/interruption_series.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave {

std::vector<Interruption> interruptions_in(const Finding& finding, const Prometheus& server) {
  std::vector<Interruption> events;
  for (const Series& series : finding.series) {
    if (!series.device) continue;
    const auto job = std::ranges::find(series.labels, server.job_label, &Label::key);
    for (const Sample& sample : series.samples) {
      if (sample.value <= 0) continue;
      events.push_back({*series.device, sample.at, job == series.labels.end() ? "" : printable(job->value, 200)});
    }
  }
  return events;
}

std::string why_no_interruptions(const Finding& finding) {
  const auto names_node = [](const Series& series) { return series.device.has_value(); };
  if (finding.error.empty() && !finding.series.empty() && std::ranges::none_of(finding.series, names_node))
    return "its series name no node of the fleet";
  return printable(finding.error, 300);
}

}  // namespace podwave
