#include "cli/app/drift_survey.hpp"

#include "cli/app/planning.hpp"
#include "db/baselines.hpp"
#include "db/readings.hpp"

namespace podwave::cli {
namespace {

using drift::Evidence;

drift::Report judge_by_scan(Site& site, const drift::Request& request, const Console& console) {
  const std::vector<DeviceId> devices = drift::devices_to_judge(request);
  Observations seen =
      devices.empty() ? Observations{} : scan_and_record(site, *make_scanning_world(site), devices, console);
  return drift::judge(request, [&](DeviceId device) { return Evidence{std::move(seen.at(device))}; });
}

drift::Report judge_by_history(Site& site, const drift::Request& request, Instant now, StoredReadings& stored) {
  if (!site.has_history()) return drift::judge(request, [](DeviceId) { return Evidence{}; });
  db::Database& database = site.database();
  const auto reading = database.transaction(db::Transaction::Mode::read);
  const auto ages = db::reading_ages(database.connection(), site.fleet());
  return drift::judge(request, [&](DeviceId device) {
    const auto& [read, is_outdated] = ages[device.index()];
    if (!read) return Evidence{};
    stored.oldest = std::min(stored.oldest.value_or(*read), *read);
    stored.newest = std::max(stored.newest, read);
    Evidence evidence{database.sightings().latest(site.fleet()[device].name)};
    if (now - *read > stored.max_age) evidence.age = Evidence::Age::old;
    if (is_outdated) evidence.age = Evidence::Age::outdated;
    return evidence;
  });
}

}  // namespace

DriftSurvey survey_drift(Site& site, const DriftQuestion& question, const Console& console) {
  const Fleet& fleet = site.fleet();
  std::optional<db::Baselines> baselines;
  if (question.release == nullptr && site.has_history()) baselines.emplace(site.database(), fleet);
  const auto baseline_of = [&](PodId pod) {
    std::vector<const Target*> targets;
    if (!baselines) return targets;
    for (const db::BaselinePart& part : baselines->parts_of(pod, *site.profiles().at(fleet[pod].platform)))
      targets.insert(targets.end(), part.targets.begin(), part.targets.end());
    return targets;
  };
  const drift::Request request{fleet,       site.profiles(),  question.policy,    question.release,
                               baseline_of, question.devices, site.quarantined(), pods_in_rollouts(site)};
  DriftSurvey survey{.release = question.release != nullptr ? question.release->name : "", .at = site.now()};
  survey.report = question.max_age ? judge_by_history(site, request, survey.at,
                                                      survey.stored.emplace(StoredReadings{*question.max_age}))
                                   : judge_by_scan(site, request, console);
  return survey;
}

std::map<PodId, std::string> pods_in_rollouts(Site& site, FinishedPods finished) {
  std::map<PodId, std::string> pods;
  if (!site.has_history()) return pods;
  db::Database& database = site.database();
  const auto reading = database.transaction(db::Transaction::Mode::read);
  for (const db::RolloutListing& listing : database.rollouts()) {
    if (listing.state ? listing.has_ended() : !listing.is_asked_for) continue;
    const auto begun = finished == FinishedPods::left_out ? database.rollout(listing.id) : std::nullopt;
    const Plan& plan = *database.plan_of(listing.id);
    for (std::size_t position = 0; position < plan.pods.size(); ++position) {
      const auto pod = site.fleet().find_pod(plan.pods[position].name);
      if (pod && !(begun && is_final(begun->pods[position].state))) pods.emplace(*pod, listing.name);
    }
  }
  return pods;
}

}  // namespace podwave::cli
