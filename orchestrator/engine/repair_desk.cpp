#include "orchestrator/engine/repair_desk.hpp"

#include <algorithm>

#include "orchestrator/engine/sooner.hpp"

namespace podwave {
namespace {

constexpr Duration wait_before_next_call = std::chrono::minutes{5};

}  // namespace

RepairDesk::RepairDesk(const Fleet& fleet, const std::vector<Quarantine>& stored, Ledger& ledger, Inquirer& inquirer,
                       Decision& out)
    : fleet_(fleet), ledger_(ledger), inquirer_(inquirer), out_(out) {
  for (const Quarantine& entry : stored) {
    if (!entry.was_told && fleet_.hooks.contains(Moment::on_quarantine))
      untold_[{entry.pod, entry.device}] = {entry.reason};
  }
}

bool RepairDesk::quarantine(RolloutId rollout, PodId pod, std::optional<DeviceId> device, const std::string& reason) {
  const Quarantine entry{pod, device, out_.at, reason};
  if (!ledger_.add(entry)) return false;
  out_.changes.emplace_back(entry);
  if (fleet_.hooks.contains(Moment::on_quarantine)) untold_[{pod, device}] = {reason};
  // A pod's own change of state says it.
  if (!device) return true;
  out_.events.push_back({.kind = Event::Kind::quarantine,
                         .rollout = rollout,
                         .pod = pod,
                         .device = device,
                         .text = "quarantined: " + reason,
                         .outcome = name_of(PodState::quarantined)});
  return true;
}

bool RepairDesk::lift(RolloutId rollout, PodId pod, std::optional<DeviceId> device, bool was_validated) {
  if (!ledger_.lift_quarantine(pod, device)) return false;
  untold_.erase({pod, device});
  out_.changes.emplace_back(QuarantineLifted{pod, device, was_validated});
  out_.events.push_back(
      {.kind = Event::Kind::quarantine,
       .rollout = rollout,
       .pod = pod,
       .device = device,
       .text = was_validated ? "leaves quarantine, validated" : "leaves quarantine untested, by an override",
       .outcome = name_of(was_validated ? PodState::validated : PodState::reinstated)});
  return true;
}

std::optional<Instant> RepairDesk::call_due() {
  std::optional<Instant> next;
  for (auto& [subject, open] : untold_) {
    if (open.call) continue;
    if (open.due <= out_.at) {
      open.call = inquirer_.ask(RepairCall{subject.first, subject.second, open.reason});
    } else {
      next = sooner(next, open.due);
    }
  }
  return next;
}

void RepairDesk::take(const Finding& finding) {
  const auto found = std::ranges::find_if(untold_, [&](const auto& entry) { return entry.second.call == finding.id; });
  if (found == untold_.end()) return;
  const auto [pod, device] = found->first;
  if (finding.error.empty()) {
    out_.changes.emplace_back(QuarantineTold{pod, device});
    untold_.erase(found);
    return;
  }
  Case& open = found->second;
  open.call.reset();
  open.due = out_.at + wait_before_next_call;
  if (open.failures++ > 0) return;
  out_.events.push_back({.kind = Event::Kind::trouble,
                         .pod = pod,
                         .device = device,
                         .text = "the repair system was not told, and will be tried again: " + finding.error});
}

bool RepairDesk::is_calling() const {
  return std::ranges::any_of(untold_, [](const auto& entry) { return entry.second.call.has_value(); });
}

}  // namespace podwave
