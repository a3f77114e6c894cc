#include "adapters/amd/kernel.hpp"

#include <algorithm>
#include <array>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/afmctl.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

struct Sign {
  std::string_view pattern;
  std::string_view name;
  bool is_serious = true;
};

constexpr std::string_view failed_start = "a failed GPU start";
constexpr std::string_view missing_microcode = "missing microcode";

/// In lower case; the first that fits counts.
constexpr std::array signs{
    Sign{"*invalid ip discovery binary signature*", "a failed IP discovery"},
    Sign{"*discovery failed*", "a failed IP discovery"},
    Sign{"*memory training failed*", "failed memory training"},
    Sign{"*hbm *test failed*", "failed memory training"},
    Sign{"*link training failed*", "failed link training"},
    Sign{"*fatal error during gpu init*", failed_start},
    Sign{"*hw_init*failed*", failed_start},
    Sign{"*probe with driver amdgpu failed*", failed_start},
    Sign{"*amdgpu: probe of *failed*", failed_start},
    Sign{"*direct firmware load for amdgpu/*failed*", missing_microcode, false},
    Sign{"* 0 uncorrectable hardware error*", {}},
    Sign{"* 0 new uncorrectable hardware error*", {}},
    Sign{"*uncorrectable hardware error*", "an uncorrectable hardware error"},
    Sign{"*device lost from bus*", "a GPU that left the bus"},
    Sign{"*gpu recovery failed*", "a failed GPU reset"},
    Sign{"*asic reset failed*", "a failed GPU reset"},
    Sign{"*gpu reset begin*", "a GPU reset", false},
};

/// Storage and network drivers also discover, and train links.
bool is_about_gpus(std::string_view line) {
  return std::ranges::any_of(words("amdgpu", "[drm", "kfd", "ifoe", "xgmi", "wafl"),
                             [&](std::string_view word) { return contains(line, word); });
}

}  // namespace

bool KernelState::is_station_on(const std::string& slot, long station) const {
  const auto found = stations.find(slot);
  return found == stations.end() || station < 0 || station >= std::ssize(found->second) ||
         found->second[static_cast<std::size_t>(station)] != '0';
}

std::string kernel_state_command() {
  return "sh -c " + host::quote(
                        "grep -H . /sys/module/amdgpu/initstate /sys/module/ifoe/initstate "
                        "/sys/bus/pci/devices/*/ualink/stations/lane_en_bitmap 2>/dev/null; "
                        "if [ -e /dev/kfd ]; then echo /dev/kfd; fi");
}

KernelState parse_kernel_state(std::string_view text) {
  KernelState state;
  for (const std::string_view line : split(text, '\n')) {
    const auto folders = split(line, '/');
    if (line == "/dev/kfd") {
      state.has_compute_device = true;
    } else if (matches_pattern("/sys/module/*/initstate:live", line)) {
      state.modules.emplace(folders[3]);
    } else if (matches_pattern("/sys/bus/pci/devices/*/lane_en_bitmap:*", line)) {
      state.stations[slot_of(folders[5])] = printable(lower_case(trim(line.substr(line.rfind(':') + 1))), 100);
    }
  }
  return state;
}

std::vector<DriverFault> parse_driver_faults(std::string_view log) {
  std::vector<DriverFault> faults;
  for (const std::string_view line : split(log, '\n')) {
    const std::string lower = lower_case(line);
    if (!is_about_gpus(lower)) continue;
    const auto* sign =
        std::ranges::find_if(signs, [&](const Sign& one) { return matches_pattern(one.pattern, lower); });
    if (sign == signs.end() || sign->name.empty()) continue;
    faults.push_back({std::string{sign->name}, sign->is_serious, printable(trim(line), 300)});
  }
  // The driver also asks for files that it can do without.
  const bool did_not_start = std::ranges::count(faults, failed_start, &DriverFault::name) > 0;
  for (DriverFault& fault : faults) {
    if (fault.name == missing_microcode) fault.is_serious = did_not_start;
  }
  return faults;
}

}  // namespace podwave::adapters::amd
