// Checks a profile against what the adapters offer.
#include <algorithm>

#include <fmt/core.h>

#include "plans/loader/profile_parts.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

using Kind = OperationInfo::Kind;

std::string_view proper_place(Kind kind) {
  constexpr auto places =
      words("a role's `probes`", "a device's step with no `each` or `gate`", "a step with `each`",
            "a step of the `pod` group", "a step with a `gate`", "a step of the `pod` group with a `gate`");
  return places.at(static_cast<std::size_t>(kind));
}

Kind kind_wanted_by(const WrittenStep& step) {
  if (!step.spec.role) return step.fields["gate"] ? Kind::pod_measurement : Kind::pod_step;
  if (step.fields["each"]) return Kind::component_step;
  return step.fields["gate"] ? Kind::measurement : Kind::device_step;
}

void check_settings(const Value& with, const std::vector<std::string_view>& allowed) {
  for (const Value& entry : with.entries()) {
    if (std::ranges::find(allowed, entry.key()) != allowed.end()) continue;
    entry.key_error(fmt::format("unknown setting `{}`; {}", entry.key(), suggest(entry.key(), allowed)));
  }
}

void check_gate(const WrittenStep& step, const OperationInfo& operation) {
  if (!step.spec.gate || operation.gates.empty()) return;
  if (std::ranges::find(operation.gates, *step.spec.gate) != operation.gates.end()) return;
  std::vector<std::string_view> gates;
  gates.reserve(operation.gates.size());
  for (const Gate gate : operation.gates) gates.push_back(name_of(gate));
  step.fields["gate"].error(fmt::format("the gate `{}` cannot judge what `{}` measures; {}", name_of(*step.spec.gate),
                                        step.spec.op, suggest("", gates)));
}

/// Adds what the operation understands. Returns false if it is unknown, which has been reported.
bool allow_for(std::string_view name, const Operations& operations, std::vector<std::string_view>& allowed) {
  const auto operation = operations.find(name);
  if (operation == operations.end()) return false;
  for (const std::string& setting : operation->second.settings) {
    if (std::ranges::find(allowed, setting) == allowed.end()) allowed.emplace_back(setting);
  }
  return true;
}

/// The settings of a role, or of a component, go to every operation that handles it, and each must be of use to one.
void check_shared(const Value& with, const RoleSpec& role, const Component* component, const Profile& profile,
                  const Operations& operations) {
  std::vector<std::string_view> allowed;
  for (const std::string& probe : role.probes) {
    if (!allow_for(probe, operations, allowed)) return;
  }
  for (const StepSpec& step : profile.steps) {
    if (step.role != role.role || (component != nullptr && std::ranges::count(step.each, component->name) == 0))
      continue;
    if (!allow_for(step.op, operations, allowed)) return;
  }
  check_settings(with, allowed);
}

}  // namespace

const OperationInfo* find_operation(const Value& name, Kind kind, const Operations& operations) {
  const std::string_view written = name.written();
  const auto found = operations.find(written);
  if (found == operations.end()) {
    std::vector<std::string_view> fitting;
    for (const auto& [other, operation] : operations) {
      if (operation.kind == kind) fitting.emplace_back(other);
    }
    name.error(fmt::format("unknown operation `{}`; {}", written, suggest(written, fitting)));
    return nullptr;
  }
  if (found->second.kind == kind) return &found->second;
  name.error(
      fmt::format("`{}` belongs in {}, not in {}", written, proper_place(found->second.kind), proper_place(kind)));
  return nullptr;
}

void check_operations(const Profile& profile, const Value& roles, const std::vector<WrittenStep>& steps,
                      const std::vector<WrittenComponent>& components, const Operations& operations) {
  for (const WrittenStep& step : steps) {
    if (step.spec.op.empty()) continue;
    const OperationInfo* operation = find_operation(step.fields["op"], kind_wanted_by(step), operations);
    if (operation == nullptr) continue;
    check_gate(step, *operation);
    check_settings(step.fields["with"], {operation->settings.begin(), operation->settings.end()});
  }
  for (const auto& [component, with] : components)
    check_shared(with, *profile.role(component.role), &component, profile, operations);
  for (const Value& role : roles.entries()) {
    const auto kind = parse_enum<Role>(role.key());
    if (!kind || profile.role(*kind) == nullptr) continue;
    for (const Value& entry : role.entries()) {
      if (entry.key() == "with") check_shared(entry, *profile.role(*kind), nullptr, profile, operations);
    }
  }
}

}  // namespace podwave::loader
