#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "plans/loader/claims.hpp"
#include "plans/loader/credentials.hpp"
#include "plans/loader/mirrors.hpp"

namespace podwave::loader {

constexpr std::string_view no_address = "this device has no address; give it `bmc`, `os` or both";

/// One device or a range of them, from fleet.yaml or from a row of the table.
/// The caller reports a missing name, role or address.
struct DeviceEntry {
  Value name, role, rack, node, serial, state, bmc, os, credentials;
};

/// The caller reports a missing name or platform.
struct PodEntry {
  Value whole, name, platform, scheduler, state, credentials, via, pin, mirror;
  /// Each with the first place that gives it.
  std::map<Label, Value> labels;
  std::vector<DeviceEntry> devices;
};

/// What holds for the whole site.
struct SiteDefaults {
  /// Holds the ports and the site's bastions.
  Endpoint endpoint;
  Credentials credentials;
  NamedFiles named = NamedFiles::unchecked;
  Mirrors mirrors;
};

/// Checks pods and devices, wherever they were written, and adds them to a fleet that already has its schedulers.
class FleetBuilder {
 public:
  FleetBuilder(Fleet& fleet, const Profiles& profiles, const SiteDefaults& site)
      : fleet_(fleet), profiles_(profiles), site_(site) {}

  /// None, if they would make too large a fleet.
  void add(std::span<const PodEntry> entries);

 private:
  void add_pod(const PodEntry& entry);
  std::vector<Label> read_labels(const PodEntry& entry);
  [[nodiscard]] std::string read_scheduler(const PodEntry& entry) const;
  void add_devices(const DeviceEntry& entry, PodId pod, const Profile* profile, const Credentials& of_pod,
                   const std::shared_ptr<const Via>& via);
  std::vector<Endpoint> read_endpoints(const Value& written, std::string_view kind, std::optional<Role> role,
                                       const Credentials& credentials);
  /// Reports what another device already has.
  bool claim_all(const Device& device, const DeviceEntry& entry);
  void compare_with_profile(const PodEntry& entry, const Pod& pod, const Profile& profile) const;

  Fleet& fleet_;
  const Profiles& profiles_;
  const SiteDefaults& site_;
  Claims claims_;
  /// Each label key's first spelling, by its lower case: a table's header has no case to go by.
  std::map<std::string, std::string> label_keys_;
  std::set<std::string> missing_credentials_;
};

}  // namespace podwave::loader
