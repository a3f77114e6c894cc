#include "adapters/amd/versions.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/reader.hpp"
#include "adapters/host/repository.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

std::optional<std::string> version_in(const Inventory& inventory, std::string_view id) {
  const auto found = inventory.find(id);
  return found == inventory.end() ? std::nullopt : found->second;
}

/// Empty unless it is made of numbers.
std::vector<long> bundle_numbers(std::string_view version) {
  std::vector<long> numbers;
  for (const std::string_view field : split(trim(version), '.')) {
    const auto number = parse_integer(field);
    if (!number) return {};
    numbers.push_back(*number);
  }
  if (numbers.size() == 3) numbers.insert(numbers.begin(), 1);
  if (numbers.size() == 5) numbers.pop_back();
  return numbers;
}

/// The package on disk says nothing of what runs, unless the loaded module was built from the same source.
io::Task<> add_spellings(Reader& reader, Inventory& inventory) {
  const auto running = version_in(inventory, "driver");
  const auto package = version_in(inventory, "package/amdgpu-dkms");
  if (!running || !package) co_return;
  const DriverNumbers numbers = driver_numbers_of(*package);
  if (numbers.module != *running) co_return;
  const io::CommandOutput output =
      co_await reader.run("sh -c 'cat /sys/module/amdgpu/srcversion && modinfo -F srcversion amdgpu'");
  const auto digests = words_of(output.out);
  if (output.status != 0 || digests.size() != 2 || digests[0] != digests[1]) co_return;
  inventory["driver~package"] = package;
  if (!numbers.release.empty()) inventory["driver~release"] = numbers.release;
}

/// A component on which the two disagree gets a version that no release has.
void compare_with_gpus(const Component& component, const std::string& id, const SmiReply& firmware,
                       Observation& found) {
  const auto claimed = version_in(found.inventory, component.inventory_id);
  if (!claimed) return;
  std::size_t confirmed = 0;
  for (const auto& [gpu, record] : firmware.gpus) {
    const auto running = firmware_version(record, id);
    if (!running) continue;
    if (!same_bundle(*claimed, *running)) {
      found.inventory[component.inventory_id] = fmt::format("{} by the BMC but {} on GPU {}", *claimed, *running, gpu);
      return;
    }
    ++confirmed;
  }
  found.traits[component.inventory_id + " confirmed by"] = count_of(confirmed, "GPU");
}

}  // namespace

DriverNumbers driver_numbers_of(std::string_view package_version) {
  package_version.remove_prefix(package_version.find(':') + 1);
  const auto halves = split(package_version, '-');
  const auto fields = split(halves.front(), '.');
  if (fields.size() < 3) return {};
  // An RPM has the release's digits after the hyphen.
  const std::string_view digits = fields.size() > 3 ? fields[3] : split(halves.back(), '.').front();
  return {fmt::format("{}.{}.{}", fields[0], fields[1], fields[2]), host::release_in_digits(digits).value_or("")};
}

bool same_bundle(std::string_view left, std::string_view right) {
  const std::vector<long> numbers = bundle_numbers(left);
  return numbers.empty() ? same_version(left, right) : numbers == bundle_numbers(right);
}

io::Task<> probe_versions(Probing probing) {
  // The host's own probe has said why.
  if (!version_in(probing.found.inventory, "driver")) co_return;
  Reader reader{probing.errand, probing.device};
  co_await add_spellings(reader, probing.found.inventory);
  std::optional<SmiReply> firmware;
  for (const Component& component : probing.profile.components) {
    const std::string id = probing.setting("in_band_as", &component);
    if (component.role != probing.device.role || id.empty()) continue;
    if (!firmware) firmware = co_await reader.smi("firmware");
    compare_with_gpus(component, id, *firmware, probing.found);
  }
}

}  // namespace podwave::adapters::amd
