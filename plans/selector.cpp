#include "plans/selector.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/fleet.hpp"
#include "plans/ranges.hpp"
#include "plans/spelling.hpp"
#include "plans/unicode.hpp"

namespace podwave {
namespace {

using Devices = std::vector<DeviceId>;
/// The devices that each value of one kind stands for.
using Index = std::map<std::string, Devices, std::less<>>;

template <class ValuesOfPod>
Index index_pods(const Fleet& fleet, ValuesOfPod values_of) {
  Index index;
  for (const Pod& pod : fleet.pods()) {
    for (const std::string& value : values_of(pod)) {
      Devices& devices = index[value];
      devices.insert(devices.end(), pod.devices.begin(), pod.devices.end());
    }
  }
  return index;
}

Index index_labels(const Fleet& fleet) {
  return index_pods(fleet, [](const Pod& pod) {
    std::vector<std::string> texts;
    texts.reserve(pod.labels.size());
    for (const Label& label : pod.labels) texts.push_back(label.key + "=" + label.value);
    return texts;
  });
}

Index index_devices(const Fleet& fleet) {
  Index index;
  for (std::size_t at = 0; at < fleet.devices().size(); ++at) index[fleet.devices()[at].name].emplace_back(at);
  return index;
}

[[noreturn]] void refuse_unknown(std::string_view kind, std::string_view value, const Index& index) {
  std::vector<std::string_view> known;
  for (const auto& entry : index) known.push_back(entry.first);
  throw InputError{printable(fmt::format("no {} in the fleet matches `{}`; {}", kind, value, suggest(value, known)))};
}

/// No two of a fleet's platforms or labels differ only in letter case, or in how their accents are stored.
std::string as_spelt_in(const Index& index, const std::string& value) {
  if (index.contains(value)) return value;
  const std::string wanted = folded(value);
  const auto found = std::ranges::find(index, wanted, [](const auto& entry) { return folded(entry.first); });
  return found == index.end() ? value : found->first;
}

enum class Ranges { expanded, literal };

/// The devices that have met every condition so far.
class Selection {
 public:
  explicit Selection(const Fleet& fleet) : fleet_(fleet) {
    for (const Device& device : fleet.devices()) chosen_.push_back(device.state != HardwareState::absent);
  }

  void keep_any_of(std::string_view kind, const std::vector<std::string>& values, const Index& index, Ranges ranges) {
    std::vector<bool> matched(chosen_.size());
    for (const std::string& value : values) {
      if (ranges == Ranges::literal) {
        mark(kind, value, {as_spelt_in(index, value)}, index, matched);
        continue;
      }
      // A range may span gaps in the numbering, but each item of a list must match.
      for (const std::string_view item : split_range_list(value)) mark(kind, item, expand_ranges(item), index, matched);
    }
    for (std::size_t at = 0; at < chosen_.size(); ++at) chosen_[at] = chosen_[at] && matched[at];
  }

  [[nodiscard]] Devices devices() const {
    Devices found;
    for (std::size_t at = 0; at < chosen_.size(); ++at) {
      if (chosen_[at]) found.emplace_back(at);
    }
    return found;
  }

 private:
  void mark(std::string_view kind, std::string_view value, const std::vector<std::string>& names, const Index& index,
            std::vector<bool>& matched) const {
    bool known = false;
    bool present = false;
    for (const std::string& name : names) {
      const auto found = index.find(name);
      if (found == index.end()) continue;
      known = true;
      for (const DeviceId id : found->second) {
        matched[id.index()] = true;
        present = present || fleet_[id].state != HardwareState::absent;
      }
    }
    if (!known) refuse_unknown(kind, value, index);
    if (!present) throw InputError{fmt::format("the {} `{}` matches only hardware that is marked absent", kind, value)};
  }

  const Fleet& fleet_;
  std::vector<bool> chosen_;
};

std::map<std::string, std::vector<std::string>> labels_by_key(const std::vector<std::string>& labels) {
  std::map<std::string, std::vector<std::string>> by_key;
  for (const std::string& label : labels) {
    const auto equals = label.find('=');
    if (equals == std::string::npos) {
      throw InputError{fmt::format("the label `{}` needs the form KEY=VALUE, such as building=b1", printable(label))};
    }
    const std::string key = tidy(label.substr(0, equals));
    by_key[folded(key)].push_back(fmt::format("{}={}", key, tidy(label.substr(equals + 1))));
  }
  return by_key;
}

}  // namespace

std::vector<DeviceId> select_devices(const Fleet& fleet, const Selector& selector) {
  if (fleet.present_pods() == 0) throw InputError{"the fleet has no pods, or all are marked absent"};
  Selection selection{fleet};
  if (!selector.pods.empty()) {
    const Index index = index_pods(fleet, [](const Pod& pod) { return std::vector{pod.name}; });
    selection.keep_any_of("pod", selector.pods, index, Ranges::expanded);
  }
  if (!selector.devices.empty()) {
    selection.keep_any_of("device", selector.devices, index_devices(fleet), Ranges::expanded);
  }
  if (!selector.platforms.empty()) {
    const Index index = index_pods(fleet, [&](const Pod& pod) {
      const auto aliases = fleet.platform_aliases.find(pod.platform);
      auto names = aliases == fleet.platform_aliases.end() ? std::vector<std::string>{} : aliases->second;
      names.push_back(pod.platform);
      return names;
    });
    selection.keep_any_of("platform", selector.platforms, index, Ranges::literal);
  }
  if (!selector.labels.empty()) {
    const Index index = index_labels(fleet);
    for (const auto& [key, labels] : labels_by_key(selector.labels)) {
      selection.keep_any_of("label", labels, index, Ranges::literal);
    }
  }
  Devices devices = selection.devices();
  if (devices.empty()) throw InputError{"no device matches all parts of the selection at once"};
  return devices;
}

std::vector<PodId> select_pods(const Fleet& fleet, const Selector& selector) {
  std::set<PodId> pods;
  for (const DeviceId id : select_devices(fleet, selector)) pods.insert(fleet[id].pod);
  return {pods.begin(), pods.end()};
}

}  // namespace podwave
