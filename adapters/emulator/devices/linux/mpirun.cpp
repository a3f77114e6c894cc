#include "adapters/emulator/devices/linux/mpirun.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int cuda_failure = 2;
constexpr int nccl_failure = 3;
constexpr int daemon_lost = 255;

constexpr double slow_release = 0.95;
constexpr double with_weak_link = 0.55;
constexpr double beside_a_diagnostic = 0.5;

struct Member {
  ComputeTray* tray;
  int ranks;
  Instant powered_on_at;
};

/// A number of bytes, perhaps with K, M or G.
std::optional<std::uint64_t> to_bytes(std::string_view text) {
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("KMG").find(text.back());
  if (unit != std::string_view::npos) text.remove_suffix(1);
  const auto count = to_number<std::uint32_t>(text);
  if (!count || *count == 0) return {};
  return std::uint64_t{*count} << (unit == std::string_view::npos ? 0 : 10 * (unit + 1));
}

ComputeTray* tray_named(const Pod& pod, std::string_view name) {
  for (const auto& tray : pod.trays()) {
    if (tray->name() == name || tray->host_address() == name) return tray.get();
  }
  return nullptr;
}

int lose_daemon(const shell::Call& call, std::string_view host, std::string_view cause) {
  return call.fail(daemon_lost, fmt::format("ssh: connect to host {} port 22: {}\n"
                                            "ORTE was unable to reliably start one or more daemons.",
                                            host, cause));
}

/// Says why the ranks cannot work together, and returns the status for it; or 0.
int complain(const shell::Call& call, const std::vector<Member>& members, GpuRuntime runtime) {
  const bool is_cuda = runtime == GpuRuntime::cuda;
  for (const auto& [tray, ranks, powered_on_at] : members) {
    const Host& host = tray->host();
    if (!host.is_running() || host.powered_on_at() != powered_on_at) {
      return call.fail(daemon_lost, "ORTE has lost communication with a remote daemon on node " + tray->name());
    }
    if (!host.does_driver_match() || ranks > host.gpus().count()) {
      const char* no_driver = is_cuda ? "system has unsupported display driver / cuda driver combination"
                                      : "no ROCm-capable device is detected";
      call.print(fmt::format("{}: Test {} failure common.cu:941 '{}'\n", tray->name(), is_cuda ? "CUDA" : "HIP",
                             host.does_driver_match() ? "invalid device ordinal" : no_driver));
      return cuda_failure;
    }
    // IMEX is what lets a GPU reach the memory of another host's.
    if (!host.is_in_fabric() || (is_cuda && members.size() > 1 && !host.is_service_active("nvidia-imex"))) {
      call.print(
          fmt::format("{}: Test NCCL failure common.cu:1005 'unhandled cuda error (run with NCCL_DEBUG=INFO for "
                      "details) / '\n",
                      tray->name()));
      return nccl_failure;
    }
  }
  return 0;
}

bool is_disturbed(const std::vector<Member>& members) {
  return std::ranges::any_of(members, [](const Member& one) { return one.tray->host().is_diagnosing(); });
}

/// A ring is as fast as its slowest member.
double bandwidth_of(const std::vector<Member>& members) {
  double share = 1;
  for (const Member& member : members) {
    if (member.tray->suffers(BadRelease::slow_5)) share = std::min(share, slow_release);
    if (member.tray->has(Defect::weak_link)) share = std::min(share, with_weak_link);
  }
  Pod& pod = members.front().tray->pod();
  return pod.blueprint().gpu.bus_bandwidth * share * pod.draw_performance();
}

std::string device_lines(const std::vector<Member>& members) {
  std::string text = "#\n# Using devices\n";
  for (int rank = 0; const Member& member : members) {
    for (int gpu = 0; gpu < member.ranks; ++gpu) {
      text += fmt::format("#  Rank {:2} Group  0 Pid {:6} on {:>10} device {:2} [{}] {}\n", rank++, 5068 + gpu,
                          member.tray->name(), gpu, Gpus::bus_id(gpu).substr(4, 10),
                          member.tray->host().gpus().model().name);
    }
  }
  return text;
}

std::string result_lines(std::uint64_t bytes, int ranks, double bus_bandwidth) {
  const double algorithm_bandwidth = bus_bandwidth * ranks / (2.0 * (ranks - 1));
  const std::string half =
      fmt::format("  {:7.0f}  {:6.2f}  {:6.2f}      0", static_cast<double>(bytes) / algorithm_bandwidth / 1000,
                  algorithm_bandwidth, bus_bandwidth);
  return fmt::format(
      "#\n"
      "#                                                              out-of-place                       in-place\n"
      "#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw "
      "#wrong\n"
      "#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)\n"
      "{0:12}  {1:12}     float     sum      -1{2}{2}\n"
      "# Out of bounds values : 0 OK\n"
      "# Avg bus bandwidth    : {3:g} \n#\n\n",
      bytes, bytes / sizeof(float), half, bus_bandwidth);
}

shell::Job all_reduce(Host& host, shell::Call& call, std::vector<Member> members, int ranks, GpuRuntime runtime) {
  const auto smallest = to_bytes(call.take_value("-b --minbytes").value_or("32M"));
  const auto largest = to_bytes(call.take_value("-e --maxbytes").value_or("32M"));
  const auto rounds = to_number<unsigned>(call.take_value("-n --iters").value_or("20"));
  if (call.take_value("-g --ngpus").value_or("1") != "1" || !smallest || smallest != largest || !rounds || ranks < 2 ||
      !call.arguments.empty()) {
    co_return call.reject(
        1, call.arguments.empty() ? "only one size, and one GPU for each of several ranks" : call.take());
  }
  for (const Member& member : members) {
    member.tray->judge_disruption("a bandwidth test");
    member.tray->record(Effect::Kind::load, "all_reduce_perf");
  }
  call.print(
      fmt::format("# nThread 1 nGpus 1 minBytes {0} maxBytes {0} step: 1048576(bytes) warmup iters: 5 iters: {1} "
                  "agg iters: 1 validation: 1 graph: 0\n{2}",
                  *largest, *rounds, device_lines(members)));
  if (const int status = complain(call, members, runtime)) co_return status;
  const bool was_disturbed = is_disturbed(members);
  const Duration takes = host.luck().vary(benchmark::link_test);
  co_await call.machine->sleep(takes);
  if (const int status = complain(call, members, runtime)) co_return status;
  for (const Member& member : members) member.tray->host().gpus().carry_traffic(takes);
  const double share = was_disturbed || is_disturbed(members) ? beside_a_diagnostic : 1;
  call.print(result_lines(*largest, ranks, share * bandwidth_of(members)));
  co_return 0;
}

shell::Job all_reduce_perf(Host& /*host*/, shell::Call& call) {
  co_return call.reject(1, "a start without mpirun");
}

template <GpuRuntime Runtime>
shell::Job mpirun(Host& host, shell::Call& call) {
  using shell::ended_with;
  bool may_be_root = false;
  std::string hosts;
  int ranks = 0;
  while (const auto option = call.take_option()) {
    if (option == "--allow-run-as-root") {
      may_be_root = true;
    } else if (option == "-H" || option == "--host") {
      hosts = call.take();
    } else if (option == "-np" || option == "-n") {
      ranks = to_number<int>(call.take()).value_or(0);
    } else if (option != "--bind-to" || call.take() != "none") {
      return ended_with(call.reject(1, *option));
    }
  }
  if (call.is_root && !may_be_root) return ended_with(call.fail(1, "mpirun has detected an attempt to run as root."));
  if (const std::string program = call.take(); program != "all_reduce_perf") return ended_with(call.reject(1, program));

  if (hosts.empty()) hosts = fmt::format("{}:{}", host.tray().name(), ranks);
  std::vector<Member> members;
  int unplaced = ranks;
  for (const std::string_view entry : split(hosts, ',')) {
    const auto parts = split(entry, ':');
    const int slots = parts.size() == 1 ? 1 : to_number<int>(parts.back()).value_or(0);
    if (parts.size() > 2 || slots < 1 || ranks < 1) return ended_with(call.reject(1, entry));
    ComputeTray* tray = tray_named(host.tray().pod(), parts.front());
    if (tray == nullptr || !tray->host().is_running()) {
      return ended_with(lose_daemon(call, parts.front(), "No route to host"));
    }
    if (std::ranges::count(members, tray, &Member::tray) > 0) return ended_with(call.reject(1, entry));
    if (unplaced > 0) members.push_back({tray, std::min(slots, unplaced), tray->host().powered_on_at()});
    unplaced -= std::min(slots, unplaced);
  }
  if (unplaced > 0) return ended_with(call.fail(1, "There are not enough slots available in the system."));
  return all_reduce(host, call, std::move(members), ranks, Runtime);
}

}  // namespace

Fitting mpi_tests(GpuRuntime runtime) {
  return programs({{"mpirun", runtime == GpuRuntime::cuda ? mpirun<GpuRuntime::cuda> : mpirun<GpuRuntime::hip>},
                   {"all_reduce_perf", all_reduce_perf}});
}

}  // namespace podwave::emulator
