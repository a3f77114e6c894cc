#include "adapters/operations.hpp"

#include <algorithm>

#include "adapters/schedulers/scheduler.hpp"
#include "adapters/site/hooks.hpp"
#include "adapters/survey.hpp"

namespace podwave {
namespace adapters {
namespace {

OperationTable make_table() {
  using enum OperationInfo::Kind;
  OperationTable all{
      {operations::inventory, {{.kind = measurement, .gates = {Gate::versions}}, take_inventory}},
      {operations::drain, {{.kind = pod_step}, drain_nodes}},
      {operations::await_empty, {{.kind = pod_step}, await_empty_nodes}},
      {operations::resume, {{.kind = pod_step}, resume_nodes}},
      {operations::hook, {{.kind = pod_step, .settings = {"hook"}}, run_hook}},
  };
  for (const auto offered : {amd::offered_operations, host::offered_operations, mellanox::offered_operations,
                             nvidia::offered_operations, pensando::offered_operations, redfish::offered_operations,
                             shelves::offered_operations, sonic::offered_operations}) {
    all.merge(offered());
  }
  return all;
}

const OperationTable& table() {
  static const OperationTable all = make_table();
  return all;
}

}  // namespace

std::string Probing::setting(std::string_view key, const Component* component) const {
  return find_setting(key, component, nullptr, profile.role(device.role)).value_or("");
}

std::vector<std::pair<const Component*, const StepSpec*>> Probing::handled_by(std::string_view operation) const {
  std::vector<std::pair<const Component*, const StepSpec*>> handled;
  for (const StepSpec& step : profile.steps) {
    if (step.role != device.role || step.op != operation) continue;
    for (const std::string& name : step.each) handled.emplace_back(profile.component(name), &step);
  }
  return handled;
}

std::string Prospect::setting(std::string_view key, std::string_view otherwise) const {
  return find_setting(key, component, step, step->role ? profile->role(*step->role) : nullptr)
      .value_or(std::string{otherwise});
}

void add_problem(std::vector<std::string>& problems, std::string problem) {
  if (std::ranges::count(problems, problem) == 0) problems.push_back(std::move(problem));
}

const Operation* find_operation(std::string_view name) {
  const auto found = table().find(name);
  return found == table().end() ? nullptr : &found->second;
}

}  // namespace adapters

const Operations& known_operations() {
  static const Operations known = [] {
    Operations infos;
    for (const auto& [name, operation] : adapters::table()) infos.emplace(name, operation.info);
    return infos;
  }();
  return known;
}

}  // namespace podwave
