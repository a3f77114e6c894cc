#include "cli/app/hardware_in_use.hpp"

#include <fmt/core.h>

#include "db/database.hpp"

namespace podwave::cli {
namespace {

/// A change by which a plan no longer fits, or a drain can no longer be lifted. A new address or serial is none.
struct Disturbance {
  enum class Kind { to_device, to_pod, joins };

  Kind kind{};
  std::string name;
  std::string what;
};
using Kind = Disturbance::Kind;

/// By the pod's name.
std::multimap<std::string, Disturbance> disturbances_of(const importing::Proposal& proposal) {
  const importing::Difference& difference = proposal.difference;
  const Fleet& before = proposal.before;
  std::multimap<std::string, Disturbance> found;
  for (const Device* device : difference.removed) {
    found.insert({before[device->pod].name, {Kind::to_device, device->name, "would be removed"}});
  }
  for (const Device* device : difference.added) {
    const std::string& pod = proposal.after[device->pod].name;
    if (before.find_pod(pod)) found.insert({pod, {Kind::joins, device->name, "would join its pod"}});
  }
  for (const auto& move : difference.moved) {
    found.insert({move.from, {Kind::to_device, move.name, "would leave its pod"}});
    found.insert({move.to, {Kind::joins, move.name, "would join another pod"}});
  }
  for (const auto& change : difference.changed) {
    if (change.field != "role" && change.field != "node") continue;
    const Device& device = before[before.find_device(change.name).value()];
    found.insert({before[device.pod].name, {Kind::to_device, change.name, "would get another " + change.field}});
  }
  for (const auto& change : difference.changed_pods) {
    if (change.field != "platform" && change.field != "scheduler") continue;
    found.insert({change.name, {Kind::to_pod, change.name, "would get another " + change.field}});
  }
  return found;
}

}  // namespace

importing::Remarks hardware_in_use(const importing::Proposal& proposal, db::Database& database) {
  const Fleet& fleet = proposal.before;
  const auto disturbances = disturbances_of(proposal);
  importing::Remarks uses;
  const auto object = [&](const std::string& pod, std::string_view use, const auto& matters) {
    for (auto [each, end] = disturbances.equal_range(pod); each != end; ++each) {
      const Disturbance& disturbance = each->second;
      if (matters(disturbance)) uses[fmt::format("{} {}", disturbance.what, use)].push_back(disturbance.name);
    }
  };

  // A tray that joins is not drained with its pod, since the plan does not know it.
  for (const db::RolloutListing& rollout : database.rollouts()) {
    if (rollout.state ? rollout.has_ended() && !rollout.is_asked_for : !rollout.is_asked_for) continue;
    const std::string use = fmt::format("during the rollout {}", rollout.name);
    for (const PlannedPod& pod : database.plan_of(rollout.id)->pods) {
      object(pod.name, use, [](const Disturbance& /*any*/) { return true; });
    }
  }
  for (const Quarantine& quarantine : database.quarantines()) {
    object(fleet[quarantine.pod].name, "while in quarantine", [&](const Disturbance& each) {
      return each.kind == Kind::to_pod ||
             (each.kind == Kind::to_device && (!quarantine.device || fleet[*quarantine.device].name == each.name));
    });
  }
  // These go by the pod's name, so a device would slip out of them by moving.
  std::set<std::string_view> moving;
  for (const auto& move : proposal.difference.moved) moving.emplace(move.name);
  for (const Restraint& restraint : database.restraints()) {
    object(fleet[restraint.pod].name, fmt::format("while that is under a {}", name_of(restraint.kind)),
           [&](const Disturbance& each) { return each.kind == Kind::to_device && moving.contains(each.name); });
  }
  return uses;
}

}  // namespace podwave::cli
