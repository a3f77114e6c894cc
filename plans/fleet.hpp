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

/// Where a login's secret is kept. Has one of the two files.
struct Credential {
  std::string user;
  std::filesystem::path password_file;
  std::filesystem::path key_file;
  bool sudo = false;
};

/// `repair` is down and left alone. `absent` is outside all counts.
enum class HardwareState { active, repair, absent };
constexpr auto enum_names(HardwareState /*tag*/) {
  return words("active", "repair", "absent");
}

/// A device's management controller or its operating system.
struct Endpoint {
  std::string host;
  /// A port written in the address is the HTTPS one for `bmc`, and the SSH one for `os`.
  std::uint16_t https_port = 443;
  std::uint16_t ssh_port = 22;
  /// Never null.
  std::shared_ptr<const Credential> credential;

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
};

struct Scheduler {
  enum class Type { none, slurm };

  Type type = Type::none;
  /// The host on which to run the scheduler's commands. Without it they run on this one.
  std::optional<Endpoint> login;
};
constexpr auto enum_names(Scheduler::Type /*tag*/) {
  return words("none", "slurm");
}

struct Trust {
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  /// Empty: the user's and the system's known hosts.
  std::filesystem::path known_hosts;
};

/// What exists. Pods and devices are added through the methods, which keep the ids and the name look-ups true.
class Fleet {
 public:
  std::string name;
  Trust trust;
  ClockRate clock;
  std::map<std::string, Scheduler, std::less<>> schedulers;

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
