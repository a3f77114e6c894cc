#pragma once

#include <string_view>

#include "plans/planner/planner.hpp"

namespace podwave::test {

/// Three compute trays and a switch with the steps of a rack, for tests that run a rollout many times.
extern const std::string_view small_profile;
/// The benchmark's Helios steps.
extern const std::string_view helios_profile;

/// A fleet on version "1" of everything, and a release of version "2" that knows the way back.
/// Pods are p1, p2...; their devices p1-c1, p1-s1...
struct SampleSite {
  /// `platform` is a built-in profile's name, or a profile's text.
  SampleSite(std::string_view platform, std::size_t pods, std::string_view policy_text);
  void add_pods(std::string_view platform, std::size_t count, const std::vector<Label>& labels = {});
  [[nodiscard]] PodId pod(std::string_view name) const { return fleet.find_pod(name).value(); }

  [[nodiscard]] DeviceId device(std::string_view name) const { return fleet.find_device(name).value(); }
  void keep_only(const std::vector<std::string>& components);
  /// Has the readings of the matching devices say that this entry, where they have it, runs that version.
  void start_on(std::string_view device_pattern, const std::string& entry, const std::string& version);
  [[nodiscard]] PlanRequest request(std::uint64_t seed = 1) const;
  /// With its forecast and id.
  [[nodiscard]] Plan plan(const PlanRequest& request) const;
  [[nodiscard]] Plan plan() const { return plan(request()); }

  Profiles profiles;
  Fleet fleet;
  Policy policy;
  Release release{.name = "two"};
  Observations observations;
};

}  // namespace podwave::test
