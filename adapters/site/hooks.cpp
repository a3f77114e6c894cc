#include "adapters/site/hooks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/shell.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

io::Environment told_to_every_hook(const Fleet& fleet, Moment moment, PodId pod, const std::vector<DeviceId>& members) {
  std::vector<std::string> devices;
  std::vector<std::string> nodes;
  for (const DeviceId id : members) {
    const Device& device = fleet[id];
    devices.push_back(device.name);
    if (device.role == Role::compute) nodes.push_back(device.node);
  }
  return {{"PODWAVE_HOOK", std::string{name_of(moment)}},
          {"PODWAVE_POD", fleet[pod].name},
          {"PODWAVE_DEVICES", join(devices, ",")},
          {"PODWAVE_NODES", join(nodes, ",")}};
}

io::Environment environment_of(const Fleet& fleet, const Action& action, Moment moment) {
  auto environment =
      told_to_every_hook(fleet, moment, action.pod, action.device ? std::vector{*action.device} : action.members);
  environment.emplace("PODWAVE_ROLLOUT", action.rollout);
  return environment;
}

io::Task<> call(Attempt& attempt, Moment moment, io::Environment environment) {
  Peers& peers = attempt.peers();
  const Hook& hook = peers.fleet().hooks.at(moment);
  const std::string effect = fmt::format("run the {} hook", name_of(moment));
  co_await attempt.intend(effect, Reading());
  co_await attempt.begin_request(peers.local(), "");
  const io::CommandResult result = co_await peers.outside().programs.run_with(environment, hook.command, hook.timeout);
  attempt.end_request(peers.local(), "");

  if (result && result->status == 0) co_return;
  const std::string cause = result ? host::describe(*result) : host::describe_unfinished(result.error());
  const std::string message = fmt::format("the {} hook failed ({})", name_of(moment), cause);
  // A program that cannot even be started will not start on another try.
  if (!result && result.error().kind == io::Fault::Kind::unreachable) refuse(message);
  fail(message);
}

}  // namespace

io::Environment environment_of(const Fleet& fleet, const RepairCall& call) {
  std::vector<DeviceId> members = call.device ? std::vector{*call.device} : fleet[call.pod].devices;
  std::erase_if(members, [&](DeviceId id) { return fleet[id].state == HardwareState::absent; });
  auto environment = told_to_every_hook(fleet, Moment::on_quarantine, call.pod, members);
  environment.emplace("PODWAVE_DEVICE", call.device ? fleet[*call.device].name : "");
  environment.emplace("PODWAVE_SERIAL", call.device ? fleet[*call.device].serial : "");
  environment.emplace("PODWAVE_REASON", printable(call.reason));
  return environment;
}

io::Task<Success> run_hook(Attempt& attempt) {
  Peers& peers = attempt.peers();
  const std::string name = attempt.setting("hook");
  const std::optional<Moment> moment = parse_enum<Moment>(name);
  if (!moment) refuse(fmt::format("the step's `hook` is \"{}\", which is not the name of a hook", name));
  if (!peers.fleet().hooks.contains(*moment)) co_return noted(fmt::format("the fleet file has no {} hook", name));
  const io::Environment environment = environment_of(peers.fleet(), attempt.action(), *moment);
  co_await call(attempt, *moment, environment);
  co_return Success();
}

io::Environment environment_of_change(const Attempt& attempt) {
  const Action& action = attempt.action();
  const Target& target = *action.target;
  const Device& device = attempt.device();
  std::vector<std::string> expected;
  expected.reserve(target.expect.size());
  for (const Expectation& one : target.expect)
    expected.push_back(fmt::format("{}={}", one.pattern, one.versions.front()));
  const auto own = std::ranges::find(target.expect, action.component->inventory_id, &Expectation::pattern);

  io::Environment environment = environment_of_component(attempt.peers().fleet(), device, *action.component);
  environment.insert({{"PODWAVE_VERSION", (own == target.expect.end() ? target.expect.front() : *own).versions.front()},
                      {"PODWAVE_EXPECT", join(expected, "\n")},
                      {"PODWAVE_RELEASE", target.release},
                      {"PODWAVE_ROLLOUT", action.rollout},
                      {"PODWAVE_ROLLBACK", action.is_rollback ? "yes" : "no"}});
  return environment;
}

io::Environment environment_of_component(const Fleet& fleet, const Device& device, const Component& component) {
  return {{"PODWAVE_POD", fleet[device.pod].name},
          {"PODWAVE_DEVICE", device.name},
          {"PODWAVE_NODE", device.node},
          {"PODWAVE_BMC", device.bmc ? device.bmc->host : ""},
          {"PODWAVE_OS", device.os ? device.os->host : ""},
          {"PODWAVE_COMPONENT", component.name},
          {"PODWAVE_ENTRY", component.inventory_id}};
}

void require_external_install(const Fleet& fleet, const Target& target, const Target* way_back) {
  if (fleet.hooks.contains(Moment::external_install)) return;
  if (!target.is_external && (way_back == nullptr || !way_back->is_external)) return;
  refuse(fmt::format("{} has `method: external`{}, and the fleet file has no external_install hook", target.component,
                     target.is_external ? "" : " on its way back"));
}

io::Task<Success> run_external_install(Attempt& attempt) {
  const Fleet& fleet = attempt.peers().fleet();
  require_external_install(fleet, *attempt.action().target, nullptr);
  io::Environment environment = environment_of_change(attempt);
  environment.merge(environment_of(fleet, attempt.action(), Moment::external_install));
  co_await call(attempt, Moment::external_install, std::move(environment));
  co_return noted("handed to the site's hook");
}

}  // namespace podwave::adapters
