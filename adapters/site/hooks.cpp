#include "adapters/site/hooks.hpp"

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
  const auto found = peers.fleet().hooks.find(*moment);
  if (found == peers.fleet().hooks.end()) co_return noted(fmt::format("the fleet file has no {} hook", name));
  const Hook& hook = found->second;

  const std::string effect = fmt::format("run the {} hook", name);
  co_await attempt.intend(effect, Reading());
  const io::Environment environment = environment_of(peers.fleet(), attempt.action(), *moment);
  co_await attempt.begin_request(peers.local(), "");
  const io::CommandResult result = co_await peers.outside().programs.run_with(environment, hook.command, hook.timeout);
  attempt.end_request(peers.local(), "");

  if (result && result->status == 0) co_return Success();
  const std::string cause = result ? host::describe(*result) : host::describe_unfinished(result.error());
  const std::string message = fmt::format("the {} hook failed ({})", name, cause);
  // A program that cannot even be started will not start on another try.
  if (!result && result.error().kind == io::Fault::Kind::unreachable) refuse(message);
  fail(message);
}

}  // namespace podwave::adapters
