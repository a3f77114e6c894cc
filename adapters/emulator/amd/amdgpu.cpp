#include "adapters/emulator/amd/amdgpu.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/linux/packages.hpp"
#include "adapters/emulator/devices/pod.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using enum InstinctQuirk;

constexpr int odd_gpu = 1;
constexpr std::size_t odd_station = 5;
constexpr Duration late_load = 40s;
constexpr Duration time_at_peak = 20s;

constexpr auto lane_files = words("/sys/bus/pci/devices/0001:01:00.0/ualink/stations/lane_en_bitmap",
                                  "/sys/bus/pci/devices/0002:01:00.0/ualink/stations/lane_en_bitmap",
                                  "/sys/bus/pci/devices/0003:01:00.0/ualink/stations/lane_en_bitmap",
                                  "/sys/bus/pci/devices/0004:01:00.0/ualink/stations/lane_en_bitmap");
constexpr auto units = words("amd-metrics-exporter", "gpuagent");

std::string source_digest(const std::string& version) {
  return fmt::format("{:023X}\n", std::hash<std::string>{}(version));
}

}  // namespace

Amdgpu::Amdgpu(Host& host) : host_(host) {}

bool Amdgpu::has_ifoe() const {
  return tray().pod().blueprint().switches.per_rack > 0;
}

bool Amdgpu::is_loaded() const {
  return !is_held_back_ && (is_in_box() || host_.find<Packages>()->is_driver_loaded());
}

Amdgpu::Start Amdgpu::outcome() const {
  if (has(microcode_missing) && tray().is_updated(Component::driver)) return Start::no_microcode;
  const bool was_too_early = has_rebooted() && has(early_load_fails) && !has(blacklisted);
  return was_too_early || (boots_ == 1 && has(discovery_fails_once)) ? Start::no_discovery : Start::good;
}

int Amdgpu::gpus() const {
  return is_loaded() && outcome() == Start::good ? host_.gpus().count() : 0;
}

std::string Amdgpu::slot(int gpu) {
  return fmt::format("{:04x}:01:00", gpu + 1);
}

std::string Amdgpu::lane_bitmap(int gpu) const {
  std::string digits(static_cast<std::size_t>(host_.gpus().model().links / 2), 'f');
  if (gpu != odd_gpu) return digits;
  if (has(half_station)) digits.at(odd_station) = '3';
  if (has(station_off) || (has(station_goes_off) && has_rebooted())) digits.at(odd_station) = '0';
  return digits;
}

bool Amdgpu::lacks_power_firmware() const {
  return has(old_power_firmware) && tray().is_updated(Component::driver) && !tray().is_updated(Component::bundle);
}

int Amdgpu::watts(int gpu) const {
  const bool is_low = has(power_stays_low) || (has(power_sags) && tray().now() > load_began_ + time_at_peak);
  const int drawn = host_.gpus().watts(gpu);
  return gpu == odd_gpu && is_low ? drawn * 3 / 5 : drawn;
}

void Amdgpu::on_boot() {
  ++boots_;
  is_held_back_ = has(blacklisted);
}

std::optional<std::string_view> Amdgpu::unfinished_work() const {
  if (host_.is_running() && gpus() == 0) return "has no GPU that has started";
  return {};
}

std::span<const std::string_view> Amdgpu::services() const {
  return units;
}

std::span<const std::string_view> Amdgpu::kernel_paths() const {
  return std::span(lane_files).first(has_ifoe() ? static_cast<std::size_t>(gpus()) : 0);
}

std::optional<std::string> Amdgpu::kernel_file(std::string_view path) const {
  if (path == "/proc/cmdline") {
    return fmt::format("ro pci=realloc=off iommu=pt{}\n", has(blacklisted) ? " modprobe.blacklist=amdgpu" : "");
  }
  // Hides what the packages would show.
  if (path == "/sys/module/amdgpu/version" && (is_held_back_ || is_in_box())) return "";
  if (!path.starts_with("/sys/") && path != "/dev/kfd") return {};
  if (!is_loaded()) return {};
  if (path == "/sys/module/amdgpu/initstate") return "live\n";
  if (path == "/sys/module/amdgpu/srcversion")
    return source_digest(is_in_box() ? "in-box" : tray().version_of("driver"));
  if (path == "/sys/module/ifoe/initstate" && has_ifoe()) return "live\n";
  // The module makes it, even if no GPU starts.
  if (path == "/dev/kfd") return "";
  const auto files = kernel_paths();
  const auto found = std::ranges::find(files, path);
  if (found == files.end()) return {};
  return lane_bitmap(static_cast<int>(found - files.begin())) + '\n';
}

int Amdgpu::dmesg(shell::Call& call) const {
  if (!call.arguments.empty()) return call.reject(1, call.take());
  if (!call.is_root) return call.fail(1, "dmesg: read kernel buffer failed: Operation not permitted");
  const auto log = [&](double seconds, int gpu, std::string_view text) {
    call.print(fmt::format("[{:12.6f}] amdgpu {}.0: {}\n", seconds, slot(gpu), text));
  };
  call.print("[    3.100000] nvme nvme1: discovery failed, will try again\n");
  if (!is_loaded()) return 0;
  call.print("[   12.000000] [drm] amdgpu kernel modesetting enabled.\n");
  for (int gpu = 0; gpu < host_.gpus().count(); ++gpu) {
    if (outcome() == Start::good) {
      log(13, gpu, "amdgpu: SMU is initialized successfully!");
      continue;
    }
    const bool lacks_file = outcome() == Start::no_microcode;
    log(13, gpu,
        lacks_file ? "Direct firmware load for amdgpu/psp_13_0_12_sos.bin failed with error -2"
                   : "[drm:amdgpu_discovery_set_ip_blocks [amdgpu]] *ERROR* get invalid ip discovery binary signature");
    log(13.1, gpu, "amdgpu: Fatal error during GPU init");
    log(13.2, gpu, fmt::format("probe with driver amdgpu failed with error {}", lacks_file ? -2 : -22));
  }
  for (const Gpus::Xid& error : host_.gpus().xids()) {
    log(to_seconds(error.when - host_.powered_on_at()), error.gpu,
        "amdgpu: 1 uncorrectable hardware errors detected in umc block");
  }
  return 0;
}

shell::Job Amdgpu::modprobe(shell::Call& call) {
  const std::string name = call.take();
  if (!call.arguments.empty()) co_return call.reject(1, call.take());
  if (!call.is_root)
    co_return call.fail(1, fmt::format("modprobe: ERROR: could not insert '{}': Operation not permitted", name));
  const bool is_there =
      (name == "amdgpu" || (name == "ifoe" && has_ifoe())) && host_.find<Packages>()->is_driver_loaded();
  if (!is_there) co_return call.fail(1, fmt::format("modprobe: FATAL: Module {} not found", name));
  if (name == "amdgpu" && is_held_back_) {
    co_await call.machine->sleep(late_load);
    is_held_back_ = false;
  }
  co_return 0;
}

int Amdgpu::modinfo(shell::Call& call) const {
  const auto field = call.take_value("-F");
  if ((field != "srcversion" && field != "version") || call.take() != "amdgpu")
    return call.reject(1, "anything but amdgpu's version or srcversion");
  const std::string& version = host_.find<Packages>()->driver_on_disk();
  call.print(field == "version" ? version + '\n' : source_digest(version));
  return 0;
}

int Amdgpu::pgrep(shell::Call& call) const {
  if (!call.take_flag("-f") || call.arguments.size() != 1) return call.reject(2, call.take());
  std::string pattern = call.take();
  // Without brackets it also finds the commands that started it.
  const bool finds_itself = std::erase_if(pattern, [](char letter) { return letter == '[' || letter == ']'; }) == 0;
  if (!finds_itself && (pattern != "inb-node-agent" || !has_ifoe() || has(agent_stopped))) return 1;
  call.print("812\n");
  return 0;
}

bool Amdgpu::has_program(std::string_view name) const {
  if (name == "afmctl") return has_ifoe();
  if (name == "/opt/amd/agfhc/agfhc") return !has(no_agfhc);
  return std::ranges::count(words("amd-smi", "/opt/rocm/bin/rvs", "dmesg", "modprobe", "modinfo", "pgrep"), name) > 0;
}

shell::Job Amdgpu::start(shell::Call& call) {
  const std::string& name = call.program;
  if (name == "amd-smi") return amd_smi(*this, call);
  if (name == "afmctl") return afmctl(*this, call);
  if (name.ends_with("/rvs")) return rvs(*this, call);
  if (name.ends_with("/agfhc")) return agfhc(*this, call);
  if (name == "modprobe") return modprobe(call);
  if (name == "modinfo") return shell::ended_with(modinfo(call));
  return shell::ended_with(name == "pgrep" ? pgrep(call) : dmesg(call));
}

}  // namespace podwave::emulator
