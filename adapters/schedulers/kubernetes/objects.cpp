#include "adapters/schedulers/kubernetes/objects.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace podwave::adapters::kubernetes {
namespace {

/// A longer limit is as good as none, and could overflow a time.
constexpr std::chrono::seconds longest_limit = std::chrono::days{3650};

Node::Cordon cordon_of(const Json& object) {
  if (!object["spec"]["unschedulable"].flag().value_or(false)) return Node::Cordon::none;
  // The annotation outlives an uncordon by hand. Whether another cordon followed, only the field's manager tells.
  const bool was_set_by_another =
      std::ranges::any_of(object["metadata"]["managedFields"].items(), [](const Json& entry) {
        return entry["manager"].text() != own_manager && entry["fieldsV1"]["f:spec"]["f:unschedulable"];
      });
  const bool is_own = object["metadata"]["annotations"][own_annotation] && !was_set_by_another;
  return is_own ? Node::Cordon::own : Node::Cordon::foreign;
}

Json controller_of(const Json& metadata) {
  for (const Json& owner : metadata["ownerReferences"].items()) {
    if (owner["controller"].flag().value_or(false)) return owner;
  }
  return {};
}

std::optional<Instant> end_of(const Json& object) {
  const auto started = parse_instant(object["status"]["startTime"].text());
  const auto limit = object["spec"]["activeDeadlineSeconds"].integer();
  if (!started || !limit || *limit < 0 || *limit > longest_limit.count()) return std::nullopt;
  return *started + std::chrono::seconds{*limit};
}

}  // namespace

Node parse_node(const Json& object, std::string_view gpu_resource) {
  const auto says_ready = [](const Json& condition) {
    return condition["type"].text() == "Ready" && condition["status"].text() == "True";
  };
  return {.name = std::string{object["metadata"]["name"].text()},
          .resource_version = std::string{object["metadata"]["resourceVersion"].text()},
          .cordon = cordon_of(object),
          .is_ready = std::ranges::any_of(object["status"]["conditions"].items(), says_ready),
          .gpus = object["status"]["allocatable"][gpu_resource].integer()};
}

std::optional<Tenant> parse_tenant(const Json& object) {
  const Json metadata = object["metadata"];
  const Json controller = controller_of(metadata);
  const std::string_view phase = object["status"]["phase"].text();
  if (phase == "Succeeded" || phase == "Failed" || object["spec"]["nodeName"].text().empty() ||
      controller["kind"].text() == "DaemonSet" || metadata["annotations"]["kubernetes.io/config.mirror"]) {
    return std::nullopt;
  }
  Tenant tenant{.space = std::string{metadata["namespace"].text()},
                .name = std::string{metadata["name"].text()},
                .uid = std::string{metadata["uid"].text()},
                .node = std::string{object["spec"]["nodeName"].text()},
                .ends = end_of(object),
                .is_terminating = static_cast<bool>(metadata["deletionTimestamp"])};
  tenant.job = controller ? fmt::format("{}/{}/{}", tenant.space, controller["kind"].text(), controller["name"].text())
                          : tenant.title();
  return tenant;
}

}  // namespace podwave::adapters::kubernetes
