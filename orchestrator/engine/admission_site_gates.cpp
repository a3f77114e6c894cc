#include "orchestrator/engine/admission_site_gates.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace podwave {
namespace {

/// Every updated pod is of a halted platform, so nothing is left that the failure could be put down to.
bool is_settled_by_halts(const Rollout& rollout) {
  const auto& pods = rollout.plan().pods;
  for (std::size_t position = 0; position < pods.size(); ++position) {
    if (rollout.pod(position).state == PodState::updated && rollout.halt_of(pods[position].platform) == nullptr)
      return false;
  }
  return !rollout.record().halts.empty();
}

}  // namespace

const Standing* open_failure_of(const Rollout& rollout, const SiteGate& gate) {
  if (gate.on_fail == OnFail::observe || rollout.is_overridden(Gate::site)) return nullptr;
  const auto& standings = rollout.record().standings;
  const auto found = std::ranges::find_if(standings, [&](const Standing& each) {
    return each.gate == Gate::site && each.name == gate.name && each.verdict.kind == Verdict::Kind::fail;
  });
  if (found == standings.end() || (gate.on_fail == OnFail::rollback && is_settled_by_halts(rollout))) return nullptr;
  return &*found;
}

std::optional<Hold> hold_for_site_gates(const Rollout& rollout) {
  for (const SiteGate& gate : rollout.policy().site_gates) {
    if (const Standing* failure = open_failure_of(rollout, gate)) {
      return Hold{
          .reason = fmt::format("the site's gate {} to pass, as it has failed: {}", gate.name, failure->verdict.detail),
          .command = rollout.command("override site --for TIME")};
    }
  }
  return std::nullopt;
}

}  // namespace podwave
