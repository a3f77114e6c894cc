#include "adapters/amd/health.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/admission.hpp"
#include "adapters/amd/agfhc.hpp"
#include "adapters/amd/reader.hpp"
#include "adapters/host/edac.hpp"
#include "adapters/host/quoting.hpp"
#include "orchestrator/gates/waiver.hpp"

namespace podwave::adapters::amd {
namespace {

using namespace std::chrono_literals;

class Examination {
 public:
  Examination(Attempt& attempt, Reader& reader)
      : reader_(reader),
        spec_(gpu_spec_of(attempt)),
        fabric_(fabric_of(attempt)),
        agent_(attempt.setting("agent", "none")),
        has_edac_(host::has_edac(attempt)) {
    if (!is_made_of(agent_, "-_")) refuse_setting("agent", "a program's name", agent_);
  }

  io::Task<HealthMeasurement> run() {
    kernel_ = co_await reader_.kernel_state();
    check_modules();
    found_.driver_faults = co_await reader_.driver_faults();
    co_await read_host_memory();
    if (!kernel_.has_driver() || !kernel_.has_compute_device) {
      found_.complaint = kernel_.has_driver() ? "amdgpu has started none" : "amdgpu is not loaded";
      co_return found_;
    }
    co_await read_gpus();
    if (found_.gpus.empty()) co_return found_;
    if (fabric_ == Fabric::xgmi) {
      co_await read_baseboard();
    } else if (kernel_.modules.contains("ifoe")) {
      co_await read_fabric();
    }
    if (agent_ != "none") co_await check_agent();
    co_return found_;
  }

 private:
  void check_modules() {
    std::vector<std::string> faults;
    if (!kernel_.has_driver()) faults.emplace_back("amdgpu is not loaded");
    if (!kernel_.has_compute_device) faults.emplace_back("there is no /dev/kfd");
    if (fabric_ == Fabric::ifoe && !kernel_.modules.contains("ifoe")) faults.emplace_back("ifoe is not loaded");
    found_.tests.push_back(outcome_of("module", faults));
  }

  io::Task<> check_agent() {
    // The brackets keep the pattern from finding the command that holds it.
    const std::string pattern = fmt::format("[{}]{}", agent_.front(), agent_.substr(1));
    const io::CommandOutput output = co_await reader_.run("pgrep -f " + host::quote(pattern));
    std::vector<std::string> faults;
    if (output.status == 1) faults.push_back(agent_ + " is not running");
    if (output.status > 1) fail(fmt::format("cannot look for {} ({})", agent_, host::describe(output)));
    found_.tests.push_back(outcome_of("agent", faults));
  }

  io::Task<> read_host_memory() {
    if (!has_edac_) co_return found_.tests.push_back(waived(host_memory_check));
    const io::CommandOutput counters = co_await reader_.run(host::edac_command());
    found_.host_memory = host::parse_edac(counters);
  }

  io::Task<> read_gpus() {
    listed_ = co_await reader_.smi("list");
    found_.complaint = listed_.error;
    if (listed_.gpus.empty()) {
      if (found_.driver_faults && std::ranges::any_of(*found_.driver_faults, &DriverFault::is_serious)) co_return;
      // It may be the tool's own trouble, which says nothing about the GPUs.
      fail("amd-smi: " + listed_.error);
    }
    const SmiReply metrics = co_await reader_.smi("metric");
    const SmiReply pages = co_await reader_.smi("bad-pages");
    const SmiReply facts = co_await reader_.smi("static --ras");
    std::optional<SmiReply> later;
    for (const auto& [index, record] : listed_.gpus) {
      GpuState gpu{.index = index,
                   .uncorrected_errors = uncorrected_errors(metrics.of(index)),
                   .throttled = is_throttled(metrics.of(index))};
      add_memory_wear(pages.of(index), facts.of(index), gpu);
      const auto earlier = time_throttled(metrics.of(index));
      if (!gpu.throttled && earlier) {
        // Some firmware only counts. The polling floor spaces the two readings.
        if (!later) later = co_await reader_.smi("metric");
        if (const auto since = time_throttled(later->of(index))) gpu.throttled = *since > *earlier;
      }
      found_.gpus.push_back(gpu);
    }
  }

  io::Task<> read_baseboard() {
    const SmiReply status = co_await reader_.smi("xgmi -l");
    for (GpuState& gpu : found_.gpus) {
      // Single links are the links gate's to judge.
      if (const auto links = xgmi_links(status.of(gpu.index))) gpu.fabric_joined = std::ranges::count(*links, true) > 0;
    }
  }

  io::Task<> read_fabric() {
    const std::vector<FabricDevice> devices = co_await reader_.fabric_devices();
    for (GpuState& gpu : found_.gpus) {
      const auto device = std::ranges::find(devices, slot_of(listed_.of(gpu.index)["bdf"].text()), &FabricDevice::slot);
      gpu.fabric_joined = device != devices.end() && device->is_active();
    }
    const auto ports = co_await reader_.ports(devices);
    found_.tests.push_back(check_fabric_devices(devices, spec_));
    found_.tests.push_back(check_stations(devices, kernel_, spec_));
    found_.tests.push_back(check_ports(devices, ports, kernel_, spec_));
  }

  Reader& reader_;
  const GpuSpec& spec_;
  Fabric fabric_;
  std::string agent_;
  bool has_edac_;
  KernelState kernel_;
  SmiReply listed_;
  HealthMeasurement found_;
};

}  // namespace

io::Task<Success> measure_gpu_state(Attempt& attempt) {
  attempt.set_patience(30s);
  Reader reader{attempt, attempt.device()};
  Examination examination{attempt, reader};
  HealthMeasurement health = co_await examination.run();
  co_return reader.measured(std::move(health));
}

io::Task<Success> measure_health(Attempt& attempt) {
  Reader reader{attempt, attempt.device()};
  Examination examination{attempt, reader};
  TestResult agfhc = co_await run_agfhc(attempt, reader);
  // Afterwards, so that what the tests brought out shows.
  HealthMeasurement health = co_await examination.run();
  health.tests.push_back(std::move(agfhc));
  co_return reader.measured(std::move(health));
}

io::Task<Success> measure_vpod(Attempt& attempt) {
  attempt.set_patience(30s);
  Reader reader{attempt, attempt.device()};
  const KernelState kernel = co_await reader.kernel_state();
  const std::vector<FabricDevice> devices = co_await reader.fabric_devices();
  ConfigurationMeasurement found;
  // A device that is not active has no configuration, which the health check finds.
  for (const FabricDevice& device : devices) {
    if (!device.is_active()) continue;
    found.values["the vPod of " + device.slot] = device.vpod.empty() ? "none" : write_ranges(device.vpod);
    const auto bitmap = kernel.stations.find(device.slot);
    if (bitmap != kernel.stations.end()) found.values["the lane bitmap of " + device.slot] = bitmap->second;
  }
  co_return reader.measured(std::move(found));
}

}  // namespace podwave::adapters::amd
