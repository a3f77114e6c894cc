#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/random.hpp"
#include "plans/base/text.hpp"

namespace podwave::sentinel {
namespace {

/// Samples may reach the server this long after their time, so each poll reads as far back again.
constexpr Duration overlap = std::chrono::minutes{5};

std::size_t whole(double events) {
  return static_cast<std::size_t>(events);
}

}  // namespace

InterruptionGate::InterruptionGate(Post& post, const BusyGauge& busy, const std::vector<WeighedInterruption>& weighed)
    : post_(post), busy_(busy) {
  const Fleet& fleet = post_.site.fleet;
  for (const WeighedInterruption& each : weighed) tally_of(fleet[fleet[each.event.device].pod].platform).add(each);
}

InterruptionTally& InterruptionGate::tally_of(const std::string& platform) {
  return tallies_.try_emplace(platform, post_.site.fleet).first->second;
}

bool InterruptionGate::is_comparing() const {
  return post_.rollout.policy().interruptions.is_on && std::ranges::any_of(post_.cohorts(), [&](const Cohort& cohort) {
           return post_.is_judged(cohort) && expects_more(cohort);
         });
}

std::optional<Instant> InterruptionGate::unread_from() const {
  std::optional<Instant> from;
  if (!post_.rollout.policy().interruptions.is_on || !has_query(post_.site.fleet, &Prometheus::interruptions))
    return from;
  for (const Cohort& cohort : post_.cohorts()) {
    const Instant start = read_until_ ? std::max(cohort.compared_from, *read_until_ - overlap) : cohort.compared_from;
    if (post_.is_judged(cohort) && start < cohort.compared_until) from = sooner(from, start);
  }
  return from;
}

void InterruptionGate::ask(Instant since) {
  poll_.ask(post_.site.inquirer, PastValues{post_.site.fleet.prometheus->interruptions, since}, post_.now());
}

void InterruptionGate::advance() {
  if (reviewed_ != post_.edition()) review();
  const auto from = unread_from();
  if (from && *from + poll_interval <= post_.now() && poll_.is_due(post_.now(), poll_interval)) ask(*from);
}

std::optional<Instant> InterruptionGate::wake() const {
  const auto from = unread_from();
  return from ? std::max(std::optional{*from + poll_interval}, poll_.next(poll_interval)) : std::nullopt;
}

void InterruptionGate::catch_up() {
  if (hold() && !poll_.is_open()) ask(*unread_from());
}

std::optional<Hold> InterruptionGate::hold() const {
  const auto from = unread_from();
  if (!from || *from >= post_.now() || poll_.is_answered_since(post_.closing_since())) return std::nullopt;
  return Hold{.reason = "the latest interruptions to be read",
              .since = post_.closing_since(),
              .until = post_.answer_deadline(poll_)};
}

void InterruptionGate::take(const Finding& finding) {
  if (!poll_.accept(finding)) return;
  std::vector<Interruption> events;
  for (const Series& series : finding.series) {
    if (!series.device) continue;
    const auto job = std::ranges::find(series.labels, post_.site.fleet.prometheus->job_label, &Label::key);
    for (const Sample& sample : series.samples) {
      if (sample.value <= 0) continue;
      events.push_back({*series.device, sample.at, job == series.labels.end() ? "" : printable(job->value, 200)});
    }
  }
  std::string error = printable(finding.error, 300);
  if (error.empty() && !finding.series.empty() &&
      std::ranges::none_of(finding.series, [](const Series& series) { return series.device.has_value(); })) {
    error = "its series name no node of the fleet";
  }
  if (finding.error.empty()) read_until_ = poll_.asked();
  output_ = finding.output;
  // The first of a run of errors is kept, so that its wording does not make news of each.
  const bool is_news = error_.empty() != error.empty();
  if (is_news) error_ = std::move(error);
  if (weigh(std::move(events)).counted > 0 || is_news) review();
}

Answer InterruptionGate::take(std::span<const Interruption> reported) {
  const std::string& name = post_.rollout.record().name;
  if (!post_.rollout.policy().interruptions.is_on)
    return refusal(fmt::format("rollout {} has its interruptions gate turned off", name));
  const Counts counts = weigh({reported.begin(), reported.end()});
  review();
  return {
      fmt::format("rollout {}: of {}, {} counted, {} of a device or an incident that has counted, and {} outside "
                  "the comparison",
                  name, count_of(reported.size(), "interruption"), with_commas(counts.counted),
                  with_commas(counts.repeats), with_commas(reported.size() - counts.counted - counts.repeats))};
}

const Cohort* InterruptionGate::cohort_at_risk(const Interruption& event) const {
  const auto position = post_.rollout.position_of(post_.site.fleet[event.device].pod);
  if (!position) return nullptr;
  const Cohort& cohort =
      *std::ranges::find(post_.cohorts(), post_.rollout.plan().pods[*position].platform, &Cohort::platform);
  const Service service = Service::of(post_.rollout.pod(*position));
  const bool is_compared = cohort.compared_from <= event.at && event.at < cohort.compared_until;
  const bool is_in_group = service.is_updated(event.at) || service.is_untouched(event.at);
  return post_.is_judged(cohort) && is_compared && is_in_group ? &cohort : nullptr;
}

Exposure InterruptionGate::exposure_of(const Cohort& cohort, const BusyGauge::Reading* busy) const {
  Exposure exposure{post_.site.fleet};
  for (const std::size_t position : cohort.positions) {
    const Service service = Service::of(post_.rollout.pod(position));
    for (const DeviceId node : post_.serving_nodes(position)) {
      double share = busy == nullptr ? 1 : busy->shares[node.index()];
      if (busy != nullptr && share < 0) share = busy->mean;
      exposure.add(node, share * post_.site.fleet[node].gpus, service);
    }
  }
  return exposure;
}

InterruptionGate::Counts InterruptionGate::weigh(std::vector<Interruption> events) {
  Counts counts;
  if (events.empty() || !post_.rollout.policy().interruptions.is_on) return counts;
  post_.recount();
  // The first event stands for its incident, so among those of one moment neither group may be favoured.
  std::ranges::sort(events, {}, [](const Interruption& event) {
    const auto moment = static_cast<std::uint64_t>(event.at.time_since_epoch().count());
    return std::pair{event.at, Random{Random{moment}.next() + event.device.index()}.next()};
  });
  std::map<std::pair<const Cohort*, const BusyGauge::Reading*>, Exposure> exposures;
  for (const Interruption& event : events) {
    const Cohort* cohort = cohort_at_risk(event);
    if (cohort == nullptr) continue;
    InterruptionTally& tally = tally_of(cohort->platform);
    if (tally.has_faulted(event.device)) {
      ++counts.repeats;
      continue;
    }
    const std::pair key{cohort, busy_.reading_before(event.at)};
    if (!exposures.contains(key)) exposures.emplace(key, exposure_of(*cohort, key.second));
    auto weighed = tally.weigh(event, exposures.at(key));
    if (!weighed) continue;
    ++(weighed->updated_share ? counts.counted : counts.repeats);
    weighed->rollout = post_.rollout.record().id;
    post_.site.out.changes.emplace_back(std::move(*weighed));
  }
  return counts;
}

void InterruptionGate::review() {
  reviewed_ = post_.edition();
  for (const Cohort& cohort : post_.cohorts()) {
    if (!post_.rollout.policy().interruptions.is_on || !post_.is_judged(cohort)) continue;
    const Verdict verdict = judge(cohort, tally_of(cohort.platform).test());
    post_.publish({.gate = Gate::interruptions, .platform = cohort.platform, .verdict = verdict}, output_);
  }
}

Verdict InterruptionGate::judge(const Cohort& cohort, const RateRatioTest& test) const {
  const double enough = post_.rollout.policy().interruptions.rule_out;
  const double threshold = 1 / std::max(post_.false_halt_chance(), 1e-12);
  Verdict verdict{.kind = Verdict::Kind::undecided,
                  .figures = {{"on_updated", test.on_updated()},
                              {"expected_on_updated", test.expected_on_updated()},
                              {"on_untouched", test.on_controls()},
                              {"e_value", test.e_value()},
                              {.name = "highest_e_value", .value = test.highest_e_value(), .most = threshold}}};
  const auto ratio = test.ruled_out();
  if (ratio) verdict.figures.push_back({.name = "ruled_out_ratio", .value = *ratio, .most = enough});

  if (test.on_updated() + test.on_controls() > 0) {
    verdict.detail = fmt::format(
        "{} of {} hit updated pods, whose share of the GPUs explains {:.1f}", with_commas(whole(test.on_updated())),
        count_of(whole(test.on_updated() + test.on_controls()), "interruption"), test.expected_on_updated());
  } else if (has_query(post_.site.fleet, &Prometheus::interruptions)) {
    verdict.detail = "no interruption has counted yet";
  } else {
    verdict.detail =
        "there is no source of events: set the `interruptions` query in the fleet file, or run `podwave interruptions "
        "import FILE`";
  }
  if (test.shows_harm(post_.false_halt_chance())) {
    verdict.kind = Verdict::Kind::fail;
    verdict.fault = "updated pods are interrupted more often";
    verdict.detail += fmt::format("; the evidence of harm reached {:.3g}, and the limit is {:.3g}",
                                  test.highest_e_value(), threshold);
  } else {
    if (test.rules_out(enough)) verdict.kind = Verdict::Kind::pass;
    verdict.detail +=
        ratio ? fmt::format("; {:g}x the interruptions or more is ruled out", *ratio) : "; no increase is ruled out";
    if (!expects_more(cohort)) verdict.detail += "; no untouched pod is left to compare with";
  }
  if (!error_.empty()) verdict.detail += "; the `interruptions` query fails: " + error_;
  return verdict;
}

}  // namespace podwave::sentinel
