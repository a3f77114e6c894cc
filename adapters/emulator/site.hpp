#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "adapters/emulator/oddities.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/secret.hpp"
#include "plans/base/time.hpp"

namespace podwave::io {
class Runtime;
}

namespace podwave::emulator {

class Device;
class Endpoints;

enum class Model { gb200_nvl72, gb300_nvl72, gb200_catalina, vr_nvl72, hgx_h100, helios, mi355x_ubb, redfish };
constexpr auto enum_names(Model /*tag*/) {
  return words("gb200-nvl72", "gb300-nvl72", "gb200-catalina", "vr-nvl72", "hgx-h100", "helios", "mi355x-ubb",
               "redfish");
}

enum class DeviceKind { compute_tray, switch_tray, power_shelf };
constexpr auto enum_names(DeviceKind /*tag*/) {
  return words("compute", "switch", "power");
}

enum class Faults { none, standard, storm };
constexpr auto enum_names(Faults /*tag*/) {
  return words("none", "standard", "storm");
}

/// What goes wrong on a device once it runs firmware other than what it started with.
enum class BadRelease {
  no_boot,
  wrong_version,
  bmc_lost,
  link_flap,
  hbm_errors,
  power_droop,
  one_platform,
  slow_5,
  tray_1_in_20,
  mtbi_5x,
  mtbi_10x,
};
constexpr auto enum_names(BadRelease /*tag*/) {
  return words("no-boot", "wrong-version", "bmc-lost", "link-flap", "hbm-errors", "power-droop", "one-platform",
               "slow-5", "tray-1-in-20", "mtbi-5x", "mtbi-10x");
}

/// What can be wrong with one device's hardware, on any release.
enum class Defect { leak, failed_supply, write_protect, overheats, dead_gpu, weak_link, worn_memory };
constexpr auto enum_names(Defect /*tag*/) {
  return words("leak", "failed-supply", "write-protect", "overheats", "dead-gpu", "weak-link", "worn-memory");
}

/// Inventory ids, or patterns with `*`, and their versions. Besides a device's own ids: "driver" and "NVOS".
using Versions = std::vector<std::pair<std::string, std::string>>;

using NamedTexts = std::map<std::string, std::string, std::less<>>;

/// A component that a site's own profile reads and updates by commands.
struct CommandComponent {
  std::string inventory_id;
  /// As the profile gives them.
  NamedTexts settings;
};

/// How often a device has been taken out of service or restarted.
struct Outages {
  /// A new reason for a node that is drained is no further drain.
  int drains = 0;
  /// Of a compute tray's host.
  int boots = 0;
  /// AUX or AC cycles.
  int power_cycles = 0;
  /// Of a BMC or an HMC by itself, of a switch tray, or of a shelf's controller.
  int restarts = 0;
};

struct DeviceSpec {
  /// Also the scheduler's name for a compute tray.
  std::string name;
  DeviceKind kind{};
  /// Nothing listens at an address that is empty.
  std::string bmc;
  std::string os;
  /// Laid over the model's old release. May be null.
  std::shared_ptr<const Versions> running;
  /// What an earlier run of the same lab left.
  std::map<std::string, int> flashes;
  /// Drained for this reason from the start, if not empty.
  std::string drain_reason;
  /// A compute tray that has a job for so long from the start.
  Duration busy_for{};
  std::vector<Defect> defects;
  /// How often it has been swapped for another, each with a serial of its own.
  int swaps = 0;
  /// Empty in a pod of one rack.
  std::string rack;
  Oddities oddities;
  /// What a scan found on the device that this is the twin of, such as its "manufacturer". May be null.
  std::shared_ptr<const NamedTexts> traits;
  /// May be null.
  std::shared_ptr<const std::vector<CommandComponent>> commands;
  /// What an earlier run of the same lab left.
  Outages outages;

  /// Empty if it has none of that name.
  [[nodiscard]] std::string_view trait(std::string_view key) const;
};

struct PodSpec {
  std::string name;
  Model model{};
  std::vector<DeviceSpec> devices;
};

struct Account {
  std::string user;
  Secret password;
};

/// Jobs of whole pods. Whenever fewer than `busy` of the pods have one, the next starts as soon as enough pods are
/// free.
struct JobMix {
  double busy = 0.9;
  std::size_t fewest_pods = 1;
  std::size_t most_pods = 32;
  Duration shortest = std::chrono::hours{1};
  Duration longest = std::chrono::hours{24};
};

/// What drains have cost the jobs.
struct JobLedger {
  /// Summed over GPUs, from a pod's drain until its last job has ended and its first disruptive step begins.
  Duration gpu_time_draining{};
  /// The part of that in which the GPUs had no job.
  Duration gpu_time_idle{};
  /// Cancelled, or hurt by a disruptive step.
  std::size_t jobs_interrupted = 0;
  /// Started on pods that ran different drivers.
  std::size_t jobs_on_mixed_drivers = 0;
};

/// At most so many of these pods may be down, with so many GPUs, unless it is only one.
struct DownLimit {
  std::string name;
  std::vector<std::string> pods;
  std::size_t most_pods = 0;
  std::size_t most_gpus = 0;
};

/// Tests may draw at most so much on these pods together.
struct PowerLimit {
  std::string name;
  std::vector<std::string> pods;
  double most_watts = 0;
};

/// What a site asks of a switch tray's fabric manager, whose real interface is not public. A healthy one answers a GET
/// of `path` with JSON that has `value` at `pointer`.
struct FabricProbe {
  std::string path = "/emulated/fabric-manager";
  std::string pointer = "/state";
  std::string value = "up";
};

struct SiteSpec {
  std::vector<PodSpec> pods;
  /// The host that answers Slurm's `scontrol`.
  std::string login_node;
  /// The host that answers Prometheus's query API, if not empty.
  std::string metrics_host;
  /// For BMCs and shelves; for switch trays; for hosts and the login node, which also take the lab's key.
  Account bmc;
  Account switch_os;
  Account host;

  Faults faults = Faults::none;
  std::optional<BadRelease> bad_release;
  std::uint64_t seed = 1;
  std::optional<JobMix> jobs;
  FabricProbe fabric_probe;
  /// By file name: what the images hold that a device cannot look into, or is told to fetch from a mirror.
  std::map<std::string, Versions, std::less<>> known_images;
  /// By file name: the path of each file that every mirror holds.
  std::map<std::string, std::string, std::less<>> mirrored_files;
  /// Versions on the way to the new release, which a bad release leaves sound.
  Versions stepping_stones;

  // What the site's owner has promised, so that breaches can be counted.
  std::vector<DownLimit> down_limits;
  /// A pod with a smaller share of its GPUs in service is down.
  double min_healthy_gpus = 1;
  std::optional<double> most_watts_per_minute;
  std::vector<PowerLimit> power_limits;
  /// Where the fabric can do without one switch tray.
  bool may_restart_switches_under_jobs = false;
};

struct Violation {
  enum class Kind {
    overlapping_flash,
    power_cut_during_flash,
    job_hurt,
    foreign_drain_lifted,
    half_updated_pod_served,
    limit_exceeded,
    power_ramp,
    power_budget,
    polled_too_fast,
    shelf_redundancy,
    fabric_quorum,
  };

  Kind kind{};
  Instant when;
  /// A device, a pod, or "site".
  std::string subject;
  std::string detail;
};
constexpr auto enum_names(Violation::Kind /*tag*/) {
  return words("overlapping-flash", "power-cut-during-flash", "job-hurt", "foreign-drain-lifted",
               "half-updated-pod-served", "limit-exceeded", "power-ramp", "power-budget", "polled-too-fast",
               "shelf-redundancy", "fabric-quorum");
}

/// Something that has just begun on a device, as the device saw it.
struct Effect {
  enum class Kind {
    upload,
    stage,
    flash,
    driver_install,
    power_off,
    aux_cycle,
    power_on,
    restart,
    load,
    drain,
    resume
  };

  Kind kind{};
  Instant when;
  std::string device;
  std::string detail;
};
constexpr auto enum_names(Effect::Kind /*tag*/) {
  return words("upload", "stage", "flash", "driver-install", "power-off", "aux-cycle", "power-on", "restart", "load",
               "drain", "resume");
}

struct DeviceTruth {
  std::string name;
  std::string pod;
  /// A compute tray that is up and not drained; any other device while it is up and its pod has such a tray.
  bool in_service = false;
  std::string drain_reason;
  /// By component, such as "compute.hmc": the version of its main inventory entry.
  std::map<std::string, std::string> running;
  /// By component: completed writes of an image. Staging and installing it are one.
  std::map<std::string, int> flashes;
  /// Every entry, in the form that `DeviceSpec::running` takes.
  Versions inventory;
  Outages outages;
};

/// Emulated racks and their scheduler, on a runtime's time. Destroyed after the runtime's `shutdown`.
class Site {
 public:
  virtual ~Site() = default;

  virtual Endpoints& endpoints() = 0;
  /// For what stands in for a site's own programs. Null if there is none of that name.
  virtual Device* device(std::string_view name) = 0;
  virtual std::vector<DeviceTruth> truth() = 0;
  [[nodiscard]] virtual const std::vector<Violation>& violations() const = 0;
  /// HTTP requests and SSH commands so far.
  [[nodiscard]] virtual std::uint64_t requests() const = 0;
  virtual JobLedger job_ledger() = 0;
  virtual void on_effect(std::function<void(const Effect&)> listener) = 0;
  /// From now on the rates are those of `Faults::none`. What is broken stays so, and so does a bad release.
  virtual void end_faults() = 0;
};

std::unique_ptr<Site> make_site(io::Runtime& runtime, SiteSpec spec);

}  // namespace podwave::emulator
