#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "adapters/access/json.hpp"
#include "plans/base/time.hpp"

namespace podwave::adapters::kubernetes {

constexpr std::string_view own_annotation = "podwave/cordon";
/// The name under which the API server records the fields that podwave sets.
constexpr std::string_view own_manager = "podwave";

struct Node {
  enum class Cordon { none, own, foreign };

  std::string name;
  std::string resource_version;
  Cordon cordon = Cordon::none;
  bool is_ready = false;
  /// Allocatable. Empty if the node does not list the resource.
  std::optional<long> gpus;
};

Node parse_node(const Json& object, std::string_view gpu_resource);

/// A Kubernetes pod that keeps its node from being empty. In podwave, "pod" means a rack.
struct Tenant {
  std::string space;
  std::string name;
  std::string uid;
  std::string node;
  /// "NAMESPACE/KIND/NAME" of its controller, or else its own title.
  std::string job;
  /// By the wall clock.
  std::optional<Instant> ends;
  bool is_terminating = false;

  [[nodiscard]] std::string title() const { return space + "/" + name; }
};

/// Empty for a pod of a DaemonSet, a mirror pod, and one that has finished or has no node.
std::optional<Tenant> parse_tenant(const Json& object);

}  // namespace podwave::adapters::kubernetes
