#include "cli/app/explanations.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/app/slips.hpp"
#include "cli/campus/absent_members.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "db/history.hpp"
#include "orchestrator/engine/engine.hpp"

namespace podwave::cli {
namespace {

/// What was asked about: a device, a pod, or with neither, the rollouts.
struct Subject {
  std::optional<PodId> pod;
  std::optional<DeviceId> device;
};

Subject find_subject(const Fleet& fleet, const std::string& name) {
  if (name.empty()) return {};
  if (const auto pod = fleet.find_pod(name)) return {pod};
  if (const auto device = fleet.find_device(name)) return {fleet[*device].pod, device};
  throw InputError{fmt::format("the fleet has no pod or device {}{}", name, hint_at_hardware(fleet, name))};
}

class Explainer {
 public:
  Explainer(const Inspected& site, Subject subject)
      : site_(site),
        fleet_(site.fleet),
        subject_(subject),
        engine_(fleet_, site.database.load()),
        absences_(holds_for_absent_members(site.database.connection(), fleet_)) {}

  void explain(const RolloutSnapshot& rollout, std::vector<Explanation>& explanations) const {
    const RolloutRecord& record = rollout.record;
    if (!subject_.pod) {
      Explanation explanation{record.name, "rollout " + record.name, std::string{name_of(record.state)}};
      if (!record.halts.empty()) explanation.note = record.halts.front().reason;
      explanation.remedy = advice_after_halt(rollout);
      if (auto hold = engine_.hold(record.id, fleet_.clock.now())) explanation.holds.push_back(std::move(*hold));
      explanations.push_back(with_remedy(std::move(explanation), record));
    }
    for (const PodRecord& pod : rollout.pods) {
      const std::string& name = record.plan->pods[pod.position].name;
      const auto id = fleet_.find_pod(name);
      if (!id || (subject_.pod && subject_.pod != id)) continue;
      // The rollout's own hold speaks for those that wait for their turn.
      if (!subject_.pod && (pod.state == PodState::pending || pod.state == PodState::staged)) continue;
      Explanation explanation{record.name, name, words_for(pod.state), pod.note,
                              engine_.holds(record.id, *id, fleet_.clock.now())};
      if (const auto absent = absences_.find(name); absent != absences_.end() && !explanation.holds.empty()) {
        // No deadline runs while nobody carries the steps out.
        for (Hold& hold : explanation.holds) hold.until.reset();
        explanation.holds.insert(explanation.holds.begin(), absent->second.begin(), absent->second.end());
      }
      if (pod.state == PodState::not_started) explanation.note = "the rollout halted: " + record.halts.front().reason;
      if (record.plan->purpose == Purpose::adoption && pod.state == PodState::current) {
        explanation.state = "adopted";
        explanation.note =
            fmt::format("release {} became its baseline; `podwave drift --pod {}` shows whether it runs that",
                        record.plan->release, name);
      }
      if (subject_.device) narrow_to_device(explanation);
      if (subject_.pod || !explanation.holds.empty())
        explanations.push_back(with_remedy(std::move(explanation), record));
    }
  }

 private:
  /// A device with nothing of its own to wait for is waiting for the rest of its pod.
  void narrow_to_device(Explanation& explanation) const {
    std::vector<Hold> own;
    for (Hold hold : explanation.holds) {
      if (std::ranges::count(hold.devices, *subject_.device) == 0) continue;
      hold.devices = {*subject_.device};
      own.push_back(std::move(hold));
    }
    if (own.empty()) return;
    std::ranges::copy_if(explanation.holds, std::back_inserter(own), [](const Hold& hold) {
      return hold.devices.empty() && hold.command.starts_with("podwave worker");
    });
    explanation.holds = std::move(own);
  }

  [[nodiscard]] Explanation with_remedy(Explanation explanation, const RolloutRecord& record) const {
    if (!record.ended && !site_.has_controller) {
      explanation.remedy = fmt::format("No controller is running. Continue with {}.", command_to_continue(record));
    }
    return explanation;
  }

  const Inspected& site_;
  const Fleet& fleet_;
  Subject subject_;
  Engine engine_;
  std::map<std::string, std::vector<Hold>> absences_;
};

}  // namespace

bool Explanation::waits_for_person() const {
  return std::ranges::any_of(holds, [](const Hold& hold) { return !hold.command.empty(); });
}

std::string command_to_repair(const Fleet& fleet, const Quarantine& quarantine) {
  return quarantine.device ? "podwave quarantine repair --device " + fleet[*quarantine.device].name
                           : "podwave quarantine repair --pod " + fleet[quarantine.pod].name;
}

std::vector<Explanation> explain(const Inspected& site, const std::string& name, const std::string& rollout_name) {
  const Fleet& fleet = site.fleet;
  const Subject subject = find_subject(fleet, name);
  std::vector<Explanation> explanations;
  const auto reading = site.database.transaction(db::Transaction::Mode::read);
  for (const Quarantine& entry : site.database.quarantines()) {
    if (entry.pod != subject.pod || (subject.device && entry.device && entry.device != subject.device)) continue;
    explanations.push_back(
        {.subject = entry.device ? fleet[*entry.device].name : fleet[entry.pod].name,
         .state = "in quarantine",
         .note = entry.reason,
         .holds = {{.reason = "a repair", .since = entry.since, .command = command_to_repair(fleet, entry)}}});
  }
  for (const Restraint& restraint : site.database.restraints()) {
    if (restraint.pod != subject.pod) continue;
    explanations.push_back({.subject = fleet[restraint.pod].name,
                            .state = restraint.kind == Restraint::Kind::stop ? "stopped" : "held",
                            .note = "by " + restraint.origin});
  }
  const Explainer explainer{site, subject};
  for (const RolloutId id : db::choose_rollouts(db::read_rollout_entries(site.database.connection()), rollout_name))
    explainer.explain(site.database.rollout(id).value(), explanations);
  return explanations;
}

std::vector<Explanation> explain(Site& site, const std::string& name, const std::string& rollout_name) {
  if (site.has_history()) return explain({site.fleet(), site.database(), site.has_controller()}, name, rollout_name);
  // These throw if something is named that there is not.
  find_subject(site.fleet(), name);
  site.rollouts(rollout_name);
  return {};
}

}  // namespace podwave::cli
