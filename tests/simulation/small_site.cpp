#include "tests/simulation/small_site.hpp"

#include <fmt/core.h>

#include "adapters/adapters.hpp"
#include "adapters/emulator/lab_queries.hpp"
#include "cli/app/twin.hpp"
#include "cli/app/twin_racks.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

/// A lab with one whole pod of each platform.
struct Stock {
  static std::string one_of_each() {
    std::string pods;
    for (const std::string_view model : enum_names(emulator::Model{}))
      pods += fmt::format("{}{}=1", pods.empty() ? "" : ",", model);
    return pods;
  }

  Stock() {
    Problems problems;
    profiles = load_profiles(lab / "profiles", &known_operations(), problems);
    fleet = load_fleet(lab / "fleet.yaml", profiles, NamedFiles::unchecked, problems);
    for (const std::string name : {"new", "sprint"})
      releases[name] =
          load_release(lab / fmt::format("releases/{}.yaml", name), profiles, NamedFiles::must_exist, problems);
    throw_if_errors(problems);
  }

  LabOperator lab{one_of_each()};
  Profiles profiles;
  Fleet fleet;
  std::map<std::string, Release> releases;
};

const Stock& stock() {
  static const Stock made;
  return made;
}

Endpoint endpoint_at(std::string host, std::string owner) {
  static const auto credential = std::make_shared<const Credential>(Credential{"podwave", "password", {}, true});
  return {.host = std::move(host), .credential = credential, .owner = std::move(owner)};
}

void add_pod(Fleet& fleet, const SmallPod& small) {
  const Pod& whole = *std::ranges::find(stock().fleet.pods(), small.platform, &Pod::platform);
  const std::string name = fmt::format("p{}", fleet.pods().size() + 1);
  const PodId pod = fleet.add(Pod{
      .name = name, .platform = small.platform, .scheduler = "slurm", .labels = small.labels, .mirror = whole.mirror});
  std::map<Role, int> counts;
  const std::map<Role, std::pair<int, const char*>> wanted{{Role::compute, {small.trays, "c"}},
                                                           {Role::switch_tray, {small.switches, "s"}},
                                                           {Role::power, {small.shelves, "ps"}}};
  for (const DeviceId id : whole.devices) {
    Device device = stock().fleet[id];
    const auto [most, letters] = wanted.at(device.role);
    const int number = ++counts[device.role];
    if (number > most) continue;
    device.node = device.name = fmt::format("{}-{}{}", name, letters, number);
    device.pod = pod;
    device.rack = name;
    if (device.bmc) device.bmc = endpoint_at(cli::twin_bmc_address(device), device.name);
    if (device.os) device.os = endpoint_at(cli::twin_os_address(device), device.name);
    fleet.add(std::move(device));
  }
}

}  // namespace

SmallSite::SmallSite(const Setting& setting)
    : profiles(stock().profiles),
      release(stock().releases.at(setting.release)),
      seed(setting.conditions.seed.value_or(1)) {
  const emulator::Account account{"podwave", Secret{std::string{simulated_password}}};
  racks = {.login_node = "login", .metrics_host = "metrics", .bmc = account, .switch_os = account, .host = account};
  fleet.name = "small";
  fleet.schedulers.emplace("slurm", Scheduler{Scheduler::Type::slurm, endpoint_at(racks.login_node, "slurm")});
  fleet.prometheus = {.url = "https://" + racks.metrics_host,
                      .node_label = std::string{emulator::lab_queries::node_label},
                      .interruptions = std::string{emulator::lab_queries::interruptions}};
  for (const SmallPod& pod : setting.pods) add_pod(fleet, pod);

  Problems problems;
  policy = parse_policy("format: 1\n" + setting.policy, "the policy", problems);
  throw_if_errors(problems);
  cli::set_conditions(racks, setting.conditions, policy, fleet);
  cli::describe_racks(racks, request(all_pods()), {});
  std::erase_if(release.targets, [&](const Target& target) { return setting.left_out.contains(target.component); });
  for (emulator::PodSpec& pod : racks.pods) {
    for (emulator::DeviceSpec& device : pod.devices) {
      if (setting.defects.contains(device.name)) device.defects = {setting.defects.at(device.name)};
    }
  }
}

PlanRequest SmallSite::request(std::vector<PodId> pods) const {
  return {fleet, profiles, release, policy, std::move(pods), {}, seed};
}

std::vector<PodId> SmallSite::all_pods() const {
  return select_pods(fleet, {});
}

}  // namespace podwave::test
