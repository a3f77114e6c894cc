#include "adapters/operations.hpp"

#include "adapters/amd/agfhc.hpp"
#include "adapters/amd/boot.hpp"
#include "adapters/amd/domain.hpp"
#include "adapters/amd/health.hpp"
#include "adapters/amd/links.hpp"
#include "adapters/amd/rvs.hpp"
#include "adapters/amd/stress.hpp"
#include "adapters/amd/versions.hpp"
#include "adapters/loads/bandwidth.hpp"

namespace podwave::adapters::amd {
namespace {

std::vector<std::string> state_tools(const Prospect& prospect) {
  std::vector<std::string> tools;
  if (prospect.setting("fabric") == "ifoe") tools.emplace_back("afmctl");
  if (prospect.setting("agent", "none") != "none") tools.emplace_back("pgrep");
  if (!prospect.setting("modprobe").empty()) tools.emplace_back("modprobe");
  for (std::string& tool : agfhc_tools(prospect.setting("agfhc"), prospect.setting("agfhc_program"))) {
    tools.push_back(std::move(tool));
  }
  return tools;
}

std::vector<std::string> stress_tools(const Prospect& prospect) {
  return {prospect.setting("rvs", usual_rvs)};
}

io::Task<> check_workload(Errand& /*errand*/, const Device& /*device*/, std::span<const Prospect> prospects,
                          std::vector<std::string>& /*problems*/) {
  for (const Prospect& prospect : prospects) rvs_configuration(1, Duration{}, prospect.setting("workload"));
  co_return;
}

}  // namespace

OperationTable offered_operations() {
  using enum OperationInfo::Kind;
  return {
      {"amd.versions", {.info = {.kind = probe, .settings = {"in_band_as"}, .uses_os = true}, .probe = probe_versions}},
      {"amd.domain",
       {.info = {.kind = probe, .settings = {"fabric"}, .uses_os = true}, .probe = probe_domain, .is_extra = true}},
      {"amd.await_gpus",
       {.info = {.kind = device_step,
                 .settings = {"fabric", "modprobe", "driver_wait", "fabric_wait"},
                 .uses_os = true},
        .run = await_gpus,
        .tools = "timeout amd-smi dmesg modinfo",
        .more_tools = state_tools}},
      {"amd.gpu_state",
       {.info = {.kind = measurement,
                 .settings = {"fabric", "agent", "host_memory"},
                 .gates = {Gate::before, Gate::health},
                 .uses_os = true},
        .run = measure_gpu_state,
        .tools = "timeout amd-smi dmesg",
        .more_tools = state_tools}},
      {"amd.health",
       {.info = {.kind = measurement,
                 .settings = {"fabric", "agent", "host_memory", "agfhc", "agfhc_program", "recipe"},
                 .gates = {Gate::health},
                 .uses_os = true},
        .run = measure_health,
        .tools = "flock setsid timeout amd-smi dmesg",
        .more_tools = state_tools}},
      {"amd.vpod",
       {.info = {.kind = measurement, .gates = {Gate::before, Gate::health}, .uses_os = true},
        .run = measure_vpod,
        .tools = "timeout afmctl"}},
      {"amd.links",
       {.info = {.kind = measurement,
                 .settings = {"fabric", "pings", "counters", "error_counter"},
                 .gates = {Gate::links},
                 .uses_os = true},
        .run = measure_links,
        .tools = "timeout amd-smi",
        .more_tools = state_tools}},
      {"amd.bandwidth", loads::bandwidth_operation()},
      {"amd.stress",
       {.info = {.kind = measurement,
                 .settings = {"rvs", "workload", "unread_limit"},
                 .gates = {Gate::stress},
                 .uses_bmc = true,
                 .uses_os = true},
        .run = measure_stress,
        .tools = "flock setsid timeout amd-smi dmesg",
        .more_tools = stress_tools,
        .check = check_workload}},
  };
}

}  // namespace podwave::adapters::amd
