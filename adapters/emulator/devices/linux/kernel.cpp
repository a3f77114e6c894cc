#include "adapters/emulator/devices/linux/kernel.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"

namespace podwave::emulator {
namespace {

/// One memory controller for each processor.
constexpr auto edac_files =
    words("/sys/devices/system/edac/mc/mc0/ce_count", "/sys/devices/system/edac/mc/mc0/ue_count",
          "/sys/devices/system/edac/mc/mc1/ce_count", "/sys/devices/system/edac/mc/mc1/ue_count");

bool has_nvidia_module(const Host& host) {
  return host.kernel_file("/sys/module/nvidia/version").has_value();
}

shell::Job dmesg(Host& host, shell::Call& call) {
  if (!call.arguments.empty()) co_return call.reject(1, call.take());
  if (!call.is_root) co_return call.fail(1, "dmesg: read kernel buffer failed: Operation not permitted");
  const Packages* packages = host.find<Packages>();
  call.print(fmt::format("[    0.000000] Linux version {}\n",
                         packages == nullptr ? shell::kernel_release : std::string_view(packages->kernel())));
  if (has_nvidia_module(host)) {
    call.print(
        fmt::format("[   12.000000] NVRM: loading NVIDIA UNIX Open Kernel Module for aarch64  {}  Release Build\n",
                    host.tray().version_of("driver")));
  }
  for (const Gpus::Xid& xid : host.gpus().xids()) {
    const std::chrono::duration<double> uptime = xid.when - host.powered_on_at();
    call.print(fmt::format("[{:12.6f}] NVRM: Xid (PCI:{}): {}, pid='<unknown>', name=<unknown>, {}\n", uptime.count(),
                           Gpus::bus_id(xid.gpu).substr(4, 10), xid.number, xid.text));
  }
  co_return 0;
}

int modinfo(const Host& host, shell::Call& call) {
  if (call.take_value("-F") != "version" || call.arguments.size() != 1)
    return call.reject(1, "anything but the version of one module");
  const std::string name = call.take();
  const Packages* packages = host.find<Packages>();
  if (name != "nvidia" || packages == nullptr || !has_nvidia_module(host))
    return call.fail(1, fmt::format("modinfo: ERROR: Module {} not found.", name));
  call.print(packages->driver_on_disk() + '\n');
  return 0;
}

class Kernel final : public HostSoftware {
 public:
  explicit Kernel(Host& host) : host_(host) {}

  [[nodiscard]] bool has_program(std::string_view name) const override { return name == "dmesg" || name == "modinfo"; }
  shell::Job start(shell::Call& call) override {
    if (call.program == "modinfo") return shell::ended_with(modinfo(host_, call));
    return dmesg(host_, call);
  }
  [[nodiscard]] std::span<const std::string_view> kernel_paths() const override { return edac_files; }
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;

 private:
  Host& host_;
};

std::optional<std::string> Kernel::kernel_file(std::string_view path) const {
  if (path == edac_files.front()) return fmt::format("{}\n", host_.corrected_memory_errors());
  if (std::ranges::count(edac_files, path) > 0) return "0\n";
  if (path != "/proc/driver/nvidia/version" || !has_nvidia_module(host_)) return {};
  return fmt::format(
      "NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  {}  Release Build\nGCC version:  gcc version 13.3.0\n",
      host_.tray().version_of("driver"));
}

}  // namespace

Fitting linux_kernel() {
  return {.software = [](Host& host) { return std::make_unique<Kernel>(host); }};
}

}  // namespace podwave::emulator
