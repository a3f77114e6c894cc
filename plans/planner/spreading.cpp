#include "plans/planner/spreading.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "plans/base/random.hpp"

namespace podwave {
namespace {

struct Placed {
  PlannedPod pod;
  /// Its value of each limited label, as a number; the label with the widest domains first.
  std::vector<std::size_t> domains;
  double place = 0;
};

/// The values of one label, numbered as they first come.
struct Numbering {
  std::size_t values = 0;
  std::vector<std::size_t> by_pod;
};

Numbering number(const std::vector<PlannedPod>& pods, const Fleet& fleet, const std::string& key) {
  std::map<std::string_view, std::size_t> numbers;
  std::vector<std::size_t> by_pod;
  by_pod.reserve(pods.size());
  for (const PlannedPod& pod : pods) {
    const auto& labels = fleet[*fleet.find_pod(pod.name)].labels;
    const auto label = std::ranges::find(labels, key, &Label::key);
    const std::string_view value = label == labels.end() ? std::string_view{} : label->value;
    by_pod.push_back(numbers.try_emplace(value, numbers.size()).first->second);
  }
  return {numbers.size(), std::move(by_pod)};
}

}  // namespace

void spread_over_domains(std::vector<PlannedPod>& pods, const Fleet& fleet, const Policy& policy, std::uint64_t seed) {
  if (policy.per_label.empty()) return;
  std::vector<Numbering> labels;
  labels.reserve(policy.per_label.size());
  for (const auto& [key, limit] : policy.per_label) labels.push_back(number(pods, fleet, key));
  std::ranges::stable_sort(labels, {}, &Numbering::values);

  std::vector<Placed> line(pods.size());
  for (std::size_t index = 0; index < pods.size(); ++index) {
    line[index].pod = std::move(pods[index]);
    for (const Numbering& label : labels) line[index].domains.push_back(label.by_pod[index]);
  }
  // A domain's pods are put side by side, and steps of the golden ratio spread any such run evenly.
  std::ranges::stable_sort(line, {}, &Placed::domains);
  double place = Random{seed, "spreading"}.between(0, 1);
  for (Placed& each : line) each.place = place = std::fmod(place + std::numbers::phi, 1);
  std::ranges::stable_sort(line, {}, &Placed::place);
  std::ranges::transform(line, pods.begin(), [](Placed& each) { return std::move(each.pod); });
}

}  // namespace podwave
