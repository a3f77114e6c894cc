#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

// What an answer means for one of the site's own gates.
namespace podwave::sentinel {
namespace {

SiteVerdict undecided(std::string why) {
  return {{.kind = Verdict::Kind::undecided, .detail = std::move(why)}};
}

SiteVerdict judge_program(const Finding& finding) {
  const std::string said = printable(trim(finding.output), 200);
  std::string detail = fmt::format("its command exits with {}{}", finding.status, said.empty() ? "" : ": " + said);
  if (finding.status != 0 && finding.status != 1) return undecided(std::move(detail));
  Verdict verdict{.detail = std::move(detail),
                  .figures = {{.name = "exit_status", .value = static_cast<double>(finding.status), .most = 0}}};
  if (finding.status == 0) return {std::move(verdict)};
  verdict.kind = Verdict::Kind::fail;
  verdict.fault = "the command fails";
  return {std::move(verdict), {""}};
}

/// A pod or a node that a query must answer for.
struct Subject {
  const std::string* name = nullptr;
  const std::string* platform = nullptr;
  bool is_owed = true;
};

/// By the index of its PodId or DeviceId.
std::map<std::size_t, Subject> subjects_of(const Post& post, SiteGate::Per per, bool is_closing) {
  std::map<std::size_t, Subject> subjects;
  if (per == SiteGate::Per::site) return subjects;
  for (const std::size_t position : post.updated_pods()) {
    const PlannedPod& pod = post.rollout.plan().pods[position];
    const bool is_owed = is_closing || *post.rollout.pod(position).returned + settling_time <= post.now();
    if (per == SiteGate::Per::pod) {
      subjects[post.rollout.pod_id(position).index()] = {&pod.name, &pod.platform, is_owed};
      continue;
    }
    for (const DeviceId node : post.serving_nodes(position))
      subjects[node.index()] = {&post.site.fleet[node].name, &pod.platform, is_owed};
  }
  return subjects;
}

std::optional<std::size_t> subject_of(const Series& series, SiteGate::Per per) {
  if (per == SiteGate::Per::pod && series.pod) return series.pod->index();
  if (per == SiteGate::Per::node && series.device) return series.device->index();
  return std::nullopt;
}

std::string brief(const std::set<std::string>& names) {
  return printable(fold_ranges(std::vector<std::string>{names.begin(), names.end()}), 200);
}

std::string limits_of(const SiteGate& gate) {
  if (gate.least && gate.most) return fmt::format("between {:g} and {:g}", *gate.least, *gate.most);
  if (gate.least) return fmt::format("at least {:g}", *gate.least);
  return gate.most ? fmt::format("at most {:g}", *gate.most) : "a number";
}

SiteVerdict judge_series(const Post& post, const SiteGate& gate, const Finding& finding, bool is_closing) {
  auto subjects = subjects_of(post, gate.per, is_closing);
  SiteVerdict judged;
  std::vector<double> values;
  std::set<std::string> offenders;
  for (const Series& series : finding.series) {
    const auto key = subject_of(series, gate.per);
    const auto subject = key ? subjects.find(*key) : subjects.end();
    const bool is_named = subject != subjects.end();
    if (!is_named && gate.per != SiteGate::Per::site) continue;
    if (is_named) subject->second.is_owed = false;
    const double value = values.emplace_back(series.samples.back().value);
    if (value >= gate.least.value_or(value) && value <= gate.most.value_or(value)) continue;
    judged.platforms.insert(is_named ? *subject->second.platform : "");
    if (is_named) offenders.insert(*subject->second.name);
  }
  std::set<std::string> lacking;
  for (const auto& [key, subject] : subjects) {
    if (subject.is_owed) lacking.insert(*subject.name);
  }
  if (judged.platforms.empty() && !lacking.empty())
    return undecided("the answer is partial: it lacks " + brief(lacking));
  if (values.empty()) return undecided("the answer has no series to judge");

  const auto [lowest, highest] = std::ranges::minmax(values);
  Verdict& verdict = judged.verdict;
  verdict.figures = {{"series", static_cast<double>(values.size())},
                     {"lowest", lowest, gate.least, gate.most},
                     {"highest", highest, gate.least, gate.most}};
  verdict.detail = fmt::format(
      "its query gives {}, and must be {}",
      lowest == highest ? fmt::format("{:g}", lowest) : fmt::format("{:g} to {:g}", lowest, highest), limits_of(gate));
  if (judged.platforms.empty()) return judged;
  verdict.kind = Verdict::Kind::fail;
  verdict.fault = "the query is outside its limits";
  if (!offenders.empty()) verdict.detail += "; it is not on " + brief(offenders);
  return judged;
}

}  // namespace

SiteVerdict judge_answer(const Post& post, const SiteGate& gate, const Finding& finding, bool is_closing) {
  if (!finding.error.empty()) return undecided(printable(finding.error, 300));
  return gate.command.empty() ? judge_series(post, gate, finding, is_closing) : judge_program(finding);
}

}  // namespace podwave::sentinel
