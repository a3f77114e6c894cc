#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/base/address.hpp"
#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"
#include "plans/role.hpp"

namespace podwave {

/// Where a login's secret is kept. Has one of the two files, or the command.
struct Credential {
  std::string user;
  std::filesystem::path password_file;
  std::filesystem::path key_file;
  bool sudo = false;
  /// Prints the password. Run without a shell, in the fleet file's folder; "{device}" in a word is the device's name.
  std::vector<std::string> password_command;
};

/// `repair` is down and left alone. `absent` is outside all counts.
enum class HardwareState { active, repair, absent };
constexpr auto enum_names(HardwareState /*tag*/) {
  return words("active", "repair", "absent");
}

/// The bastions through which a pod's devices are reached.
struct Via {
  /// For SSH. Null `jump_credential` means none.
  Address jump;
  std::shared_ptr<const Credential> jump_credential;
  /// For HTTPS: an http, https, socks5 or socks5h URL without a password. Empty means none.
  std::string proxy;
};

/// A device's management controller or its operating system.
struct Endpoint {
  std::string host;
  /// A port written in the address is the HTTPS one for `bmc`, and the SSH one for `os`.
  std::uint16_t https_port = 443;
  std::uint16_t ssh_port = 22;
  /// Never null.
  std::shared_ptr<const Credential> credential;
  /// May be null.
  std::shared_ptr<const Via> via;
  /// The device's name, or the scheduler's.
  std::string owner;

  [[nodiscard]] Address https() const { return {host, https_port}; }
  [[nodiscard]] Address ssh() const { return {host, ssh_port}; }
};

struct Device {
  std::string name;
  Role role{};
  PodId pod;
  std::string rack;
  /// The scheduler's name for it.
  std::string node;
  /// Empty if the fleet file gives none.
  std::string serial;
  std::optional<Endpoint> bmc;
  std::optional<Endpoint> os;
  /// No better than its pod's.
  HardwareState state = HardwareState::active;
  /// From the platform's profile.
  int gpus = 0;
};

struct Label {
  std::string key;
  std::string value;

  auto operator<=>(const Label&) const = default;
};

struct Pod {
  std::string name;
  std::string platform;
  /// A key of `Fleet::schedulers`.
  std::string scheduler;
  std::vector<Label> labels;
  std::vector<DeviceId> devices;
  HardwareState state = HardwareState::active;
  /// If not empty, the one release that it may be given.
  std::string pin;
  /// If not empty, the URL of a folder from which its devices can fetch a release's images by their file names.
  std::string mirror;
};

struct Scheduler {
  enum class Type { none, slurm, kubernetes, command };

  Type type = Type::none;
  /// The host on which to run the scheduler's commands. Without it they run on this one.
  std::optional<Endpoint> login;
  /// Kubernetes. Without a kubeconfig, the service account of the pod that podwave runs in.
  std::filesystem::path kubeconfig;
  /// Empty for the kubeconfig's current one.
  std::string context;
  /// The node's allocatable resource that counts its GPUs.
  std::string gpu_resource = "nvidia.com/gpu";
  /// Type `command`: a program and its first arguments, run on this host without a shell.
  std::vector<std::string> command;
};
constexpr auto enum_names(Scheduler::Type /*tag*/) {
  return words("none", "slurm", "kubernetes", "command");
}

struct Trust {
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  /// Empty: the user's and the system's known hosts.
  std::filesystem::path known_hosts;
  /// Instead of `ca_file`: a device's first certificate is trusted from then on, and no other.
  bool pin_on_first_use = false;
  /// Public keys in PEM. If there are any, every release file must be signed with one of them.
  std::vector<std::filesystem::path> release_keys;
};

/// Where images are kept, and how those with a URL are fetched.
struct ImageStore {
  std::filesystem::path cache;
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  /// By the beginning of the URLs that it is for: the file that holds a bearer token.
  std::map<std::string, std::filesystem::path> token_files;
  /// As `Via::proxy`.
  std::string proxy;
};

enum class Moment { before_drain, before_update, before_return, after_return, on_quarantine, external_install };
constexpr auto enum_names(Moment /*tag*/) {
  return words("before_drain", "before_update", "before_return", "after_return", "on_quarantine", "external_install");
}

/// A program on this host that a visit waits for.
struct Hook {
  std::vector<std::string> command;
  /// In real time.
  std::chrono::seconds timeout{300};
};

/// Where notices go. Has one of `url`, `url_file` and `command`.
struct Recipient {
  std::string url;
  /// Holds a URL that is a secret, as Slack's are.
  std::filesystem::path url_file;
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  std::vector<std::string> command;
};

/// Where the gates' queries go, and what the site's metrics are called. A query may be empty.
struct Prometheus {
  std::string url;
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  /// A bearer token; or else, with `user`, a password.
  std::filesystem::path token_file;
  std::string user;
  std::filesystem::path password_file;
  /// The labels that name a device's node, a pod and a job.
  std::string node_label = "node";
  std::string pod_label = "pod";
  std::string job_label = "job_id";
  /// An answer made from samples older than this is stale.
  Duration stale_after = std::chrono::minutes{2};
  /// By node: above 0 just after it has interrupted a job.
  std::string interruptions;
  /// By node: the share of its GPUs that are busy, from 0 to 1.
  std::string busy;
  /// By pod: any measure of work done, of which more is better.
  std::string performance;
  /// Watts to spare: for the pods that have a series' labels, or for the site if it has none of the fleet's keys.
  std::string headroom;
};

/// What exists. Pods and devices are added through the methods, which keep the ids and the name look-ups true.
class Fleet {
 public:
  std::string name;
  Trust trust;
  ImageStore images;
  ClockRate clock;
  std::map<Moment, Hook> hooks;
  std::vector<Recipient> notify;
  std::optional<Prometheus> prometheus;
  std::map<std::string, Scheduler, std::less<>> schedulers;
  /// By platform, the other names that a selector may use.
  std::map<std::string, std::vector<std::string>, std::less<>> platform_aliases;

  /// Names must be new. A device joins the pod that its `pod` names.
  PodId add(Pod pod);
  DeviceId add(Device device);

  [[nodiscard]] const std::vector<Pod>& pods() const { return pods_; }
  [[nodiscard]] const std::vector<Device>& devices() const { return devices_; }
  const Pod& operator[](PodId id) const { return pods_[id.index()]; }
  const Device& operator[](DeviceId id) const { return devices_[id.index()]; }
  [[nodiscard]] std::optional<PodId> find_pod(std::string_view wanted) const;
  [[nodiscard]] std::optional<DeviceId> find_device(std::string_view wanted) const;

  /// These leave out what is `absent`.
  [[nodiscard]] std::size_t gpus(PodId id) const;
  [[nodiscard]] std::size_t present_pods() const;

 private:
  std::vector<Pod> pods_;
  std::vector<Device> devices_;
  std::map<std::string, PodId, std::less<>> pod_ids_;
  std::map<std::string, DeviceId, std::less<>> device_ids_;
};

}  // namespace podwave
