#include "adapters/amd/links.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/admission.hpp"
#include "adapters/amd/reader.hpp"
#include "orchestrator/gates/waiver.hpp"

namespace podwave::adapters::amd {
namespace {

constexpr long most_pings = 100;

/// A link that is up needs a speed above 0. One that cannot be read matters only if the profile names a speed.
double speed_or_doubt(std::optional<double> speed, const GpuSpec& spec, LinkMeasurement& found) {
  if (speed > 0) return *speed;
  const std::string name = "link speed";
  if (spec.link_gigabytes_per_second > 0 && std::ranges::count(found.tests, name, &TestResult::name) == 0) {
    found.tests.push_back({name, TestResult::Status::not_run, "the tool gives no speed"});
  }
  return std::max(spec.link_gigabytes_per_second, 1.0);
}

bool wants_counters(const Attempt& attempt, LinkMeasurement& found) {
  const std::string use = attempt.setting("counters", "required");
  if (use != "required" && use != "none") refuse_setting("counters", "required or none", use);
  if (use == "none") found.tests.push_back(waived(link_counters_check));
  return use == "required";
}

io::Task<LinkMeasurement> read_baseboard(Attempt& attempt, Reader& reader) {
  LinkMeasurement found;
  SmiReply metrics;
  if (wants_counters(attempt, found)) metrics = co_await reader.smi("metric --ecc-blocks");
  const SmiReply status = co_await reader.smi("xgmi -l");
  if (status.gpus.empty()) fail("amd-smi: " + status.error);
  const SmiReply rates = co_await reader.smi("xgmi -m");
  for (const auto& [index, record] : status.gpus) {
    const auto links = xgmi_links(record);
    if (!links) fail(fmt::format("amd-smi gives no state for the links of GPU {}", index));
    const double speed = speed_or_doubt(xgmi_gigabytes_per_second(rates.of(index)), gpu_spec_of(attempt), found);
    GpuLinks& gpu = found.gpus.emplace_back();
    gpu.index = index;
    for (const bool is_up : *links) gpu.gigabytes_per_second.push_back(is_up ? speed : 0);
    if (const auto errors = xgmi_errors(metrics.of(index))) gpu.counters.push_back({*errors});
  }
  co_return found;
}

std::vector<LinkCounters> counters_of(const GpuLinks& gpu, const std::map<long, long>& errors) {
  std::vector<LinkCounters> counters;
  for (std::size_t link = 0; link < gpu.gigabytes_per_second.size(); ++link) {
    const auto counted = errors.find(static_cast<long>(link));
    if (counted == errors.end() && gpu.gigabytes_per_second[link] > 0) return {};
    counters.push_back({counted == errors.end() ? 0 : counted->second});
  }
  return counters;
}

/// Each GPU pings the next of its own tray, which crosses the switches and depends on no other tray.
io::Task<> ping_all(Reader& reader, const std::vector<FabricDevice>& devices, const KernelState& kernel, long count,
                    LinkMeasurement& found) {
  for (std::size_t at = 0; at < devices.size(); ++at) {
    const FabricDevice& from = devices[at];
    const FabricDevice& to = devices[(at + 1) % devices.size()];
    std::set<long> ports;
    for (long port = 0; port < from.ports.value_or(0); ++port) {
      const long station = port / ports_per_station;
      if (kernel.is_station_on(from.slot, station) && kernel.is_station_on(to.slot, station)) ports.insert(port);
    }
    TestResult result{"ping", TestResult::Status::not_run, "there is no accelerator or port to ping"};
    if (to.accelerator && !ports.empty()) {
      const std::string choice = std::ssize(ports) == from.ports ? "" : " -p " + write_ranges(ports);
      const io::CommandOutput output =
          co_await reader.run(fmt::format("afmctl test ping -b {}.1 -c {}{} --dst-accelerator {} --skip-pass",
                                          from.slot, count, choice, *to.accelerator));
      result = parse_ping(output);
    }
    if (!result.detail.empty()) result.detail = fmt::format("from {} to {}: {}", from.slot, to.slot, result.detail);
    found.tests.push_back(std::move(result));
  }
}

io::Task<LinkMeasurement> read_fabric(Attempt& attempt, Reader& reader) {
  const GpuSpec& spec = gpu_spec_of(attempt);
  const auto pings = parse_integer(attempt.setting("pings", "0"));
  if (!pings || *pings < 0 || *pings > most_pings) {
    refuse_setting("pings", fmt::format("a number from 0 to {}", most_pings), attempt.setting("pings"));
  }
  LinkMeasurement found;
  std::map<std::string, std::map<long, long>> errors;
  if (wants_counters(attempt, found)) {
    errors = co_await reader.port_counter(attempt.setting("error_counter", "fec_cw_symbol_errs_uncorrectable"));
  }
  const KernelState kernel = co_await reader.kernel_state();
  std::vector<FabricDevice> devices = co_await reader.fabric_devices();
  // As amd-smi numbers them.
  std::ranges::sort(devices, {}, &FabricDevice::slot);
  auto ports = co_await reader.ports(devices);
  for (const FabricDevice& device : devices) {
    GpuLinks gpu{.index = static_cast<int>(found.gpus.size())};
    for (const Port& port : ports[device.slot]) {
      const auto link = static_cast<std::size_t>(port.number);
      gpu.gigabytes_per_second.resize(std::max(gpu.gigabytes_per_second.size(), link + 1));
      if (port.is_up()) gpu.gigabytes_per_second[link] = speed_or_doubt(port.gigabytes_per_second, spec, found);
      if (port.station && !kernel.is_station_on(device.slot, *port.station)) gpu.switched_off.push_back(link);
    }
    gpu.counters = counters_of(gpu, errors[device.slot]);
    found.gpus.push_back(std::move(gpu));
  }
  if (*pings > 0) co_await ping_all(reader, devices, kernel, *pings, found);
  co_return found;
}

}  // namespace

io::Task<Success> measure_links(Attempt& attempt) {
  Reader reader{attempt, attempt.device()};
  const auto read = fabric_of(attempt) == Fabric::ifoe ? read_fabric : read_baseboard;
  LinkMeasurement links = co_await read(attempt, reader);
  co_return reader.measured(std::move(links));
}

}  // namespace podwave::adapters::amd
