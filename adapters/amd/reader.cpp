#include "adapters/amd/reader.hpp"

#include <fmt/core.h>

#include "adapters/host/job_commands.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

using namespace std::chrono_literals;

/// amd-smi hangs on a wedged driver. Newer ones give up by themselves after as long.
constexpr Duration tool_limit = 60s;

}  // namespace

Fabric fabric_of(const Attempt& attempt) {
  const std::string word = attempt.setting("fabric", "xgmi");
  const auto fabric = parse_enum<Fabric>(word);
  if (!fabric) refuse_setting("fabric", "ifoe or xgmi", word);
  return *fabric;
}

const GpuSpec& gpu_spec_of(const Attempt& attempt) {
  const RoleSpec* role = attempt.action().profile->role(attempt.device().role);
  if (role == nullptr || role->gpus.count <= 0) refuse("the profile gives this device no GPUs; set `gpus` on its role");
  return role->gpus;
}

io::Task<io::CommandOutput> Reader::run_unrecorded(std::string program) {
  io::CommandOutput output = co_await shell_.run(shell_.as_root(host::time_limited(tool_limit, program, 5s)));
  if (host::ran_out_of_time(output)) {
    fail(fmt::format("`{}` hung for {}", program, format_duration(tool_limit)));
  }
  co_return output;
}

io::Task<io::CommandOutput> Reader::run(std::string program) {
  io::CommandOutput output = co_await run_unrecorded(program);
  transcript.add(program, output);
  co_return output;
}

void Reader::record_digest(std::string_view program, io::CommandOutput output, std::string digest) {
  output.out = std::move(digest);
  transcript.add(program, output);
}

io::Task<SmiReply> Reader::smi(std::string arguments) {
  const std::string program = "amd-smi " + arguments;
  const io::CommandOutput json = co_await run(program + " --json");
  SmiReply reply = parse_smi(json);
  if (!reply.gpus.empty() || !reply.error.empty()) co_return reply;
  const io::CommandOutput text = co_await run(program);
  reply = parse_smi_text(text.out);
  if (reply.gpus.empty()) reply.error = fmt::format("`{}` lists no GPU ({})", program, host::describe(text));
  co_return reply;
}

io::Task<KernelState> Reader::kernel_state() {
  const io::CommandOutput output = co_await run(kernel_state_command());
  if (output.status != 0) fail(fmt::format("cannot look for the driver ({})", host::describe(output)));
  co_return parse_kernel_state(output.out);
}

io::Task<std::optional<std::vector<DriverFault>>> Reader::driver_faults() {
  const io::CommandOutput output = co_await run_unrecorded("dmesg");
  std::vector<DriverFault> faults = parse_driver_faults(output.out);
  // The rest of the kernel's log is long, and may hold what is none of podwave's business.
  std::string digest = "[only amdgpu's faults]\n";
  for (const DriverFault& fault : faults) digest.append(fault.text).append("\n");
  record_digest("dmesg", output, std::move(digest));
  if (output.status != 0) co_return std::nullopt;
  co_return faults;
}

io::Task<std::vector<FabricDevice>> Reader::fabric_devices() {
  const io::CommandOutput output = co_await run("afmctl show device --json");
  std::vector<FabricDevice> devices = parse_fabric_devices(output.out);
  if (devices.empty()) fail(fmt::format("afmctl lists no device ({})", host::describe(output)));
  co_return devices;
}

io::Task<std::map<std::string, std::vector<Port>>> Reader::ports(const std::vector<FabricDevice>& devices) {
  std::vector<std::string> addresses;
  addresses.reserve(devices.size());
  for (const FabricDevice& device : devices) addresses.push_back(device.slot + ".1");
  const std::string program = fmt::format("afmctl show port -b {} --json", join(addresses, ","));
  const io::CommandOutput output = co_await run_unrecorded(program);
  auto found = parse_ports(output.out);
  if (found.empty()) fail(fmt::format("afmctl lists no port ({})", host::describe(output)));
  std::string digest = "[only the ports that are not up]\n";
  for (const auto& [slot, listed] : found) {
    for (const Port& port : listed) {
      if (!port.is_up()) digest += fmt::format("{} port {}: {}\n", slot, port.number, port.status);
    }
  }
  record_digest(program, output, std::move(digest));
  co_return found;
}

io::Task<std::map<std::string, std::map<long, long>>> Reader::port_counter(std::string counter) {
  const std::string program = "afmctl show port statistics fec --json";
  const io::CommandOutput output = co_await run_unrecorded(program);
  auto counts = parse_port_counter(output.out, counter);
  std::string digest = fmt::format("[only {}, where it is not 0]\n", counter);
  for (const auto& [slot, by_port] : counts) {
    for (const auto& [port, count] : by_port) {
      if (count != 0) digest += fmt::format("{} port {}: {}\n", slot, port, count);
    }
  }
  record_digest(program, output, counts.empty() ? output.out : digest);
  co_return counts;
}

Success Reader::measured(Measurement measurement) const {
  return {.measurement = std::move(measurement), .output = transcript.text()};
}

}  // namespace podwave::adapters::amd
