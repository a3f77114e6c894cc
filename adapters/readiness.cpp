#include "adapters/readiness.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/packages.hpp"
#include "adapters/nvidia/bandwidth.hpp"
#include "adapters/nvidia/switch_images.hpp"
#include "adapters/nvidia/tray_uploads.hpp"
#include "adapters/survey.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

using Problems = std::vector<std::string>;

/// Our own figures: a job's output, and a driver's archives, files and module build.
constexpr std::uint64_t room_for_jobs = 50'000'000;
constexpr std::uint64_t room_for_packages = 2'000'000'000;

/// The programs that an operation runs on a host, beyond a shell and the smallest of its companions.
std::string_view tools_of(std::string_view operation) {
  constexpr std::string_view diagnostic = "flock setsid timeout dcgmi nvidia-smi dmesg";
  static const std::map<std::string_view, std::string_view> tools{
      {"packages.install", "flock setsid apt-get apt-mark dpkg dpkg-query"},
      {"host.shutdown", "flock"},
      {"nvidia.boot", "nvidia-smi"},
      {"nvidia.gpu_state", "nvidia-smi dmesg"},
      {"nvidia.health", diagnostic},
      {"nvidia.links", "nvidia-smi"},
      {"nvidia.bandwidth", "flock setsid timeout"},
      {"nvidia.stress", diagnostic}};
  const auto found = tools.find(operation);
  return found == tools.end() ? "" : found->second;
}

std::string setting_of(const StepSpec& step, const Component& component, std::string_view key) {
  for (const Settings* settings : {&component.settings, &step.settings}) {
    if (const auto found = settings->find(key); found != settings->end()) return found->second;
  }
  return {};
}

/// What a plan's steps will ask of one device.
struct Needs {
  Needs(const Plan& plan, const Profile& profile, Role role, std::span<const ChangeId> changes) {
    for (const StepSpec& step : profile.steps) {
      // Any compute tray may come to lead the pod-wide test.
      if (step.op == "nvidia.bandwidth" && role == Role::compute) {
        add_tools(step);
        tools.merge(nvidia::bandwidth_programs(step.settings));
      }
      if (step.role != role) continue;
      if (step.each.empty()) add_tools(step);
      for (const ChangeId change : changes) {
        const Target& target = plan.target_of(change);
        if (std::ranges::count(step.each, target.component) == 0) continue;
        add_tools(step);
        add_change(step, *profile.component(target.component), target, plan.way_back_of(change));
      }
    }
  }

  void add_tools(const StepSpec& step) {
    for (const std::string_view tool : words_of(tools_of(step.op))) tools.emplace(tool);
  }

  void add_change(const StepSpec& step, const Component& component, const Target& target, const Target* way_back) {
    const auto setting = [&](std::string_view key) { return setting_of(step, component, key); };
    if (step.op == "packages.install") {
      installs.push_back(&target);
      if (!setting("services").empty()) tools.emplace("systemctl");
      if (!setting("dkms").empty()) tools.emplace("dkms");
    }
    for (const Target* one : {&target, way_back}) {
      if (one == nullptr || !one->image) continue;
      if (step.op == "nvidia.install") tray_packages.push_back({setting("targets"), one->image->file});
      if (step.op == "nvue.copy") switch_images.push_back({setting("firmware"), &*one->image});
    }
  }

  std::set<std::string> tools;
  std::vector<const Target*> installs;
  /// These two include the way back.
  std::vector<nvidia::TrayPackage> tray_packages;
  std::vector<nvidia::SwitchImage> switch_images;
};

io::Task<> check_host(Errand& errand, const Device& device, const Needs& needs, Problems& problems) {
  host::Shell shell{errand, os_of(device)};
  std::vector<std::string> folders{"/var/lib"};
  if (!needs.installs.empty()) folders.insert(folders.end(), {"/var/cache", "/usr"});
  const io::CommandOutput output = co_await shell.run(shell.as_root(host::equipment_command(needs.tools, folders)));
  const host::Equipment found = host::parse_equipment(output, folders.size());

  if (!found.missing_tools.empty()) problems.push_back("its host lacks " + join(found.missing_tools));
  const auto fullest = std::ranges::min_element(found.free_bytes);
  const std::uint64_t needed = needs.installs.empty() ? room_for_jobs : room_for_packages;
  if (*fullest < needed) {
    const std::string& folder = folders[static_cast<std::size_t>(fullest - found.free_bytes.begin())];
    const char* purpose = needs.installs.empty() ? "the gates need" : "the package install needs";
    problems.push_back(host::describe_shortage(folder, *fullest, purpose, needed));
  }
  if (std::ranges::count(found.missing_tools, "apt-get") > 0) co_return;
  for (const Target* target : needs.installs) co_await host::simulate_install(shell, *target);
}

io::Task<> check_device(Errand& errand, const Device& device, Needs needs, Problems& problems) {
  std::vector<io::Task<>> checks;
  if (!needs.tools.empty()) checks.push_back(check_host(errand, device, needs, problems));
  if (!needs.tray_packages.empty()) {
    checks.push_back(nvidia::check_tray_uploads(errand, device, needs.tray_packages, problems));
  }
  if (!needs.switch_images.empty()) checks.push_back(nvidia::require_room(errand, device, needs.switch_images));
  for (io::Task<>& check : checks) {
    try {
      co_await std::move(check);
    } catch (const Failed& failed) {
      problems.emplace_back(failed.what());
    }
  }
}

}  // namespace

std::vector<std::string> find_readiness_problems(Peers& peers, const Plan& plan, std::span<const DeviceId> devices) {
  struct Subject {
    const Device& device;
    const Profile& profile;
    std::span<const ChangeId> changes;
    Problems problems;
  };
  const Fleet& fleet = peers.fleet();
  const std::set<DeviceId> asked{devices.begin(), devices.end()};
  std::vector<Subject> subjects;
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& planned : pod.devices) {
      const auto id = fleet.find_device(planned.name);
      if (id && asked.contains(*id)) subjects.push_back({fleet[*id], plan.profile_of(pod), planned.changes});
    }
  }
  run_batch(peers, subjects.size(), devices_at_once, [&](Errand& errand, std::size_t number) {
    Subject& one = subjects[number];
    return check_device(errand, one.device, Needs{plan, one.profile, one.device.role, one.changes}, one.problems);
  });

  std::vector<std::string> lines;
  for (const Subject& one : subjects) {
    for (const std::string& problem : one.problems) {
      lines.push_back(printable(fmt::format("{}: {}", one.device.name, problem)));
    }
  }
  return lines;
}

}  // namespace podwave::adapters
