#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/random.hpp"
#include "plans/base/text.hpp"

namespace podwave::sentinel {
namespace {

std::size_t whole(double events) {
  return static_cast<std::size_t>(events);
}

}  // namespace

InterruptionTally& InterruptionGate::tally_of(const std::string& platform) {
  return tallies_.try_emplace(platform, post_.site.fleet).first->second;
}

bool InterruptionGate::is_comparing() const {
  return post_.rollout.policy().interruptions.is_on && std::ranges::any_of(post_.cohorts(), [&](const Cohort& cohort) {
           return post_.is_judged(cohort) && expects_more(cohort);
         });
}

/// The updated nodes that the last `busy` answer lacked.
std::size_t InterruptionGate::count_silent(const Cohort& cohort) const {
  const BusyGauge::Reading* busy = busy_.latest();
  if (busy == nullptr) return 0;
  std::size_t silent = 0;
  for (const std::size_t position : cohort.returned) {
    if (!Service::of(post_.rollout.pod(position)).is_updated(busy->at)) continue;
    for (const DeviceId node : post_.serving_nodes(position)) silent += busy->shares[node.index()] < 0 ? 1 : 0;
  }
  return silent;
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
      // A node that reports nothing could not report an interruption either.
      const double share = busy == nullptr ? 1 : std::max(busy->shares[node.index()], 0.0F);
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
                              {"on_untouched", test.on_untouched()},
                              {"e_value", test.e_value()},
                              {.name = "highest_e_value", .value = test.highest_e_value(), .most = threshold}}};
  const auto ratio = test.ruled_out();
  if (ratio) verdict.figures.push_back({.name = "ruled_out_ratio", .value = *ratio, .most = enough});

  if (test.on_updated() + test.on_untouched() > 0) {
    verdict.detail = fmt::format(
        "{} of {} hit updated pods, whose share of the GPUs explains {:.1f}", with_commas(whole(test.on_updated())),
        count_of(whole(test.on_updated() + test.on_untouched()), "interruption"), test.expected_on_updated());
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
    if (test.rules_out(enough) && !is_unread_) verdict.kind = Verdict::Kind::pass;
    verdict.detail +=
        ratio ? fmt::format("; {:g}x the interruptions or more is ruled out", *ratio) : "; no increase is ruled out";
    if (!expects_more(cohort)) verdict.detail += "; no untouched pod is left to compare with";
  }
  if (const std::size_t silent = count_silent(cohort); silent > 0) {
    verdict.figures.push_back({"silent_updated_nodes", static_cast<double>(silent)});
    verdict.detail += fmt::format("; silent, and so left out: {}", count_of(silent, "updated node"));
  }
  if (verdict.kind == Verdict::Kind::pass && !has_query(post_.site.fleet, &Prometheus::busy))
    verdict.detail += "; without a `busy` query, a node that is silent cannot be told from a healthy one";
  note_reading(verdict);
  return verdict;
}

}  // namespace podwave::sentinel
