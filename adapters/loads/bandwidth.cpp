#include "adapters/loads/bandwidth.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/host/transcript.hpp"
#include "adapters/loads/nccl.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::loads {
namespace {

struct Setting {
  std::string_view key;
  std::string_view usual;

  [[nodiscard]] std::vector<std::string_view> words_in(const Settings& settings) const {
    const auto found = settings.find(key);
    return words_of(found == settings.end() ? usual : std::string_view{found->second});
  }
};

constexpr std::array command_parts{
    Setting{"launcher", "mpirun --allow-run-as-root --bind-to none -np {gpus} -H {slots}"},
    Setting{"test", "all_reduce_perf -b 16G -e 16G -g 1 -n 2000"}};

using Placeholders = std::map<std::string_view, std::string>;

Placeholders placeholders_for(const std::vector<const Device*>& trays, int gpus_per_tray) {
  std::vector<std::string> hosts;
  std::vector<std::string> slots;
  for (const Device* tray : trays) {
    // A comma would name another host, and a leading hyphen an option.
    if (!is_made_of(tray->node, "-_.") || tray->node.starts_with('-')) {
      refuse(fmt::format("the node name \"{}\" cannot be given to a launcher", printable(tray->node)));
    }
    hosts.push_back(tray->node);
    slots.push_back(fmt::format("{}:{}", tray->node, gpus_per_tray));
  }
  return {{"{gpus}", std::to_string(std::ssize(trays) * gpus_per_tray)},
          {"{gpus_per_node}", std::to_string(gpus_per_tray)},
          {"{nodes}", std::to_string(trays.size())},
          {"{hosts}", join(hosts, ",")},
          {"{slots}", join(slots, ",")}};
}

std::string test_command(const Settings& settings, const Placeholders& placeholders) {
  std::vector<std::string> command;
  for (const Setting& part : command_parts) {
    const auto written = part.words_in(settings);
    if (written.empty()) refuse(fmt::format("the profile's `{}` is empty", part.key));
    for (const std::string_view one : written) {
      std::string word{one};
      for (const auto& [name, value] : placeholders) word = replaced(std::move(word), name, value);
      if (contains(word, "{")) {
        refuse(fmt::format("the profile's `{}` has an unknown placeholder in \"{}\"", part.key, one));
      }
      command.push_back(std::move(word));
    }
  }
  return host::command_line(command);
}

io::Task<Success> measure_bandwidth(Attempt& attempt) {
  const Action& action = attempt.action();
  const Fleet& fleet = attempt.peers().fleet();
  const RoleSpec* role = action.profile->role(Role::compute);
  std::vector<const Device*> trays;
  for (const DeviceId member : action.members) {
    if (fleet[member].role == Role::compute) trays.push_back(&fleet[member]);
  }
  if (trays.empty() || role == nullptr || role->gpus.count <= 0) refuse("the pod-wide test has no GPUs to run on");
  const Placeholders placeholders = placeholders_for(trays, role->gpus.count);
  // mpirun can hang on SIGTERM while it waits for a rank that is stuck.
  const std::string command =
      host::time_limited(action.allowed, test_command(action.step->settings, placeholders), std::chrono::seconds{10});

  // An earlier attempt's test may have had other members. It is waited for, since it holds their GPUs.
  const Reading before{{"leader", trays.front()->name}, {"hosts", placeholders.at("{hosts}")}};
  const auto earlier_leader = fleet.find_device(attempt.seen("leader").value_or(""));
  const bool has_same_hosts = attempt.seen("hosts").value_or(before.at("hosts")) == before.at("hosts");
  host::JobRunner runner{attempt, earlier_leader ? fleet[*earlier_leader] : *trays.front()};
  auto output = co_await runner.earlier_result();
  if (!has_same_hosts) fail("the pod's trays have changed since its test began");
  if (!output) {
    const std::string effect = fmt::format("run the pod-wide test on {}", count_of(trays.size(), "tray"));
    output = co_await runner.run(effect, command, before);
  }

  host::Transcript transcript;
  transcript.add(command, *output);
  Success success{.measurement = parse_nccl_test(*output), .output = transcript.text()};
  co_return success;
}

/// The launcher and the test program.
std::vector<std::string> programs_of(const Prospect& prospect) {
  std::vector<std::string> programs;
  for (const Setting& part : command_parts) {
    const auto written = part.words_in(prospect.step->settings);
    if (!written.empty()) programs.emplace_back(written.front());
  }
  return programs;
}

}  // namespace

Operation bandwidth_operation() {
  return {.info = {.kind = OperationInfo::Kind::pod_measurement,
                   .settings = {"launcher", "test"},
                   .gates = {Gate::links, Gate::performance}},
          .run = measure_bandwidth,
          .tools = "flock setsid timeout",
          .more_tools = programs_of};
}

}  // namespace podwave::adapters::loads
