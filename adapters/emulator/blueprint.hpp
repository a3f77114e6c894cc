#pragma once

#include <functional>
#include <memory>

#include "adapters/emulator/benchmark.hpp"
#include "adapters/emulator/catalogue.hpp"

namespace podwave::emulator {

class Bmc;
class ComputeTray;
class Device;
class Fabric;
class Host;
class HostSoftware;
class LabRelease;
class Pod;

struct GpuModel {
  std::string_view name;
  std::string_view device_id;
  int per_tray = 0;
  int power_limit = 0;
  int stress_watts = 0;
  int idle_watts = 0;
  int links = 0;
  /// In GB/s: of one link, and of an all-reduce over a healthy pod.
  double link_speed = 0;
  double bus_bandwidth = 0;
};

/// Something that a device is fitted with: a set of chips, a kind of card, a driver, tools. Any member may be empty.
struct Fitting {
  /// May depend on anything in the specification but the device's name, addresses and rack.
  std::function<void(Items&, const DeviceSpec&)> items;
  /// Adds its components to a lab's release.
  std::function<void(LabRelease&)> release;
  /// Only on a compute tray. Of two that have the same program or file, the earlier fitting's is used.
  std::function<std::unique_ptr<HostSoftware>(Host&)> software;
};

/// What the pods of one model are made of. Each family's is in models/.
struct Blueprint {
  /// One kind of device.
  struct Kind {
    int per_rack = 0;
    std::vector<Fitting> fittings;
  };
  using MakeDevice = std::function<std::unique_ptr<Device>(Pod&, const DeviceSpec&)>;

  int racks = 1;
  Kind trays;
  Kind switches;
  Kind shelves;
  bool has_switch_bmcs = false;
  GpuModel gpu;
  Duration host_boot = benchmark::host_boot;

  std::function<std::unique_ptr<Bmc>(ComputeTray&)> make_bmc;
  MakeDevice make_switch;
  MakeDevice make_shelf;
  /// Called before the pod has devices. If empty, the fabric is inside each server.
  std::function<std::unique_ptr<Fabric>(Pod&)> make_fabric;
  /// Makes a lab's devices differ from one another. `pod` counts the lab's pods of this model from 0.
  std::function<void(DeviceSpec&, std::size_t pod)> vary_in_lab;

  [[nodiscard]] const Kind& of(DeviceKind kind) const;
  [[nodiscard]] std::vector<Item> items_of(const DeviceSpec& device) const;
};

const Blueprint& blueprint_of(Model model);

namespace models {

Blueprint gb200_nvl72();
Blueprint gb300_nvl72();
Blueprint gb200_catalina();
Blueprint vr_nvl72();
Blueprint hgx_h100();
Blueprint helios();
Blueprint mi355x_ubb();
Blueprint redfish_server();

}  // namespace models
}  // namespace podwave::emulator
