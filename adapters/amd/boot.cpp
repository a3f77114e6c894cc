#include "adapters/amd/boot.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/amd/reader.hpp"
#include "adapters/host/arrival.hpp"
#include "adapters/host/job_commands.hpp"

namespace podwave::adapters::amd {
namespace {

using namespace std::chrono_literals;

/// Below the time-out of a command over SSH. The kernel goes on loading if it runs out.
constexpr Duration modprobe_limit = 100s;

std::vector<std::string> modules_to_load(const Attempt& attempt) {
  const std::string listed = attempt.setting("modprobe");
  std::vector<std::string> modules;
  for (const std::string_view name : words_of(listed)) {
    if (name != "amdgpu" && name != "ifoe")
      refuse(fmt::format("the profile's `modprobe` may name amdgpu and ifoe, not \"{}\"", name));
    modules.emplace_back(name);
  }
  return modules;
}

/// Loading a module twice does nothing, so a lost reply needs no more than the next look.
io::Task<> load_module(Attempt& attempt, Reader& reader, const std::string& name) {
  const Reading before{{"module", name}};
  co_await attempt.intend("modprobe " + name, before);
  host::Shell& shell = reader.shell();
  const host::Output output =
      co_await shell.try_run(shell.as_root(host::time_limited(modprobe_limit, "modprobe " + name)));
  if (output && output->status == 1) fail(fmt::format("cannot load {} ({})", name, host::describe(*output)));
}

io::Task<> fail_on_logged_fault(Reader& reader) {
  const auto faults = co_await reader.driver_faults();
  if (!faults) co_return;
  const auto first = std::ranges::find_if(*faults, &DriverFault::is_serious);
  if (first != faults->end()) fail(fmt::format("no GPU started: the driver logged {}: {}", first->name, first->text));
}

io::Task<> await_driver(Attempt& attempt, Reader& reader, const std::vector<std::string>& modules) {
  const Duration allowed = attempt.duration_setting("driver_wait", 5min);
  Watch watch = Watch::for_state(attempt, allowed);
  std::map<std::string, int> sends;
  KernelState kernel;
  while (co_await watch.next()) {
    kernel = co_await reader.kernel_state();
    bool has_sent = false;
    for (const std::string& name : modules) {
      if (kernel.modules.contains(name) || ++sends[name] > most_sends) continue;
      co_await load_module(attempt, reader, name);
      has_sent = true;
    }
    if (has_sent || !kernel.has_driver()) continue;
    if (kernel.has_compute_device) co_return;
    co_await fail_on_logged_fault(reader);
  }
  co_await fail_on_logged_fault(reader);
  if (kernel.has_driver()) fail("amdgpu is loaded, and has started no GPU");
  const io::CommandOutput line = co_await reader.run("cat /proc/cmdline");
  const auto options = words_of(line.out);
  const bool is_blacklisted = std::ranges::any_of(
      options, [](std::string_view option) { return contains(option, "blacklist=") && contains(option, "amdgpu"); });
  if (is_blacklisted && modules.empty()) {
    refuse("the kernel's command line blacklists amdgpu, and nothing loaded it; give the profile `modprobe: amdgpu`");
  }
  fail(fmt::format("amdgpu is not loaded {} after the boot", format_duration(allowed)));
}

/// Returns what is still amiss when the time is up.
io::Task<std::string> await_fabric(Attempt& attempt, Reader& reader) {
  Watch watch = Watch::until_due(attempt);
  watch.allow(attempt.duration_setting("fabric_wait", 10min));
  std::string shortfall;
  while (co_await watch.next()) {
    try {
      const std::vector<FabricDevice> devices = co_await reader.fabric_devices();
      const auto late = std::ranges::find_if_not(devices, &FabricDevice::is_active);
      if (late == devices.end()) co_return "";
      shortfall = fmt::format("{} is in phase \"{}\"", late->slot, late->phase);
    } catch (const Failed& trouble) {
      if (trouble.kind == Failure::Kind::refused) throw;
      shortfall = trouble.what();
    }
  }
  co_return "the fabric is not active: " + shortfall;
}

}  // namespace

io::Task<Success> await_gpus(Attempt& attempt) {
  const Fabric fabric = fabric_of(attempt);
  const std::vector<std::string> modules = modules_to_load(attempt);
  Reader reader{attempt, attempt.device()};
  // sshd turns users away until the boot is complete.
  attempt.expect_restart(1min);
  co_await host::await_late_driver(attempt);
  co_await await_driver(attempt, reader, modules);

  // The module is live only once it has tried every GPU, so none is still to come.
  const SmiReply listed = co_await reader.smi("list");
  const int expected = gpu_spec_of(attempt).count;
  if (listed.gpus.empty()) co_await fail_on_logged_fault(reader);
  if (std::ssize(listed.gpus) < expected)
    co_return noted(fmt::format("amd-smi lists {} of {} GPUs", listed.gpus.size(), expected));
  std::string shortfall;
  if (fabric == Fabric::ifoe) shortfall = co_await await_fabric(attempt, reader);
  co_return noted(std::move(shortfall));
}

}  // namespace podwave::adapters::amd
