#include "adapters/host/order.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/repository.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

bool is_plain(std::string_view word, std::string_view others) {
  return is_made_of(word, others) && !word.starts_with('-');
}

class SettingReader {
 public:
  SettingReader(const Profile& profile, const Component& component)
      : component_(component), role_(profile.role(component.role)) {
    const auto installs = [&](const StepSpec& step) { return std::ranges::count(step.each, component.name) > 0; };
    const auto found = std::ranges::find_if(profile.steps, installs);
    if (found != profile.steps.end()) step_ = &*found;
  }

  [[nodiscard]] std::vector<std::string> list(std::string_view key, std::string_view others) const {
    const std::string text = find_setting(key, &component_, step_, role_).value_or("");
    const std::vector<std::string_view> words = words_of(text);
    for (const std::string_view word : words) {
      if (is_plain(word, others)) continue;
      refuse(fmt::format("the profile's `{}` for {} cannot hold \"{}\"", key, component_.name, printable(word)));
    }
    return {words.begin(), words.end()};
  }

  [[nodiscard]] std::string one(std::string_view key, std::string_view others) const {
    const std::vector<std::string> words = list(key, others);
    if (words.size() > 1) refuse(fmt::format("the profile's `{}` for {} must be one word", key, component_.name));
    return words.empty() ? "" : words.front();
  }

 private:
  const Component& component_;
  const RoleSpec* role_;
  const StepSpec* step_ = nullptr;
};

std::vector<Package> packages_of(const Target& target) {
  std::vector<Package> packages;
  packages.reserve(target.packages.size());
  for (const std::string& text : target.packages) {
    const auto pieces = split(text, '=');
    // apt reads a leading hyphen as an option, and a trailing one as "remove".
    if (pieces.size() != 2 || !is_plain(pieces[0], "+-._") || !is_plain(pieces[1], "+-.:~_^") || text.ends_with('-')) {
      refuse(fmt::format("the package \"{}\" is not written as name=version", printable(text)));
    }
    packages.push_back({std::string{pieces[0]}, std::string{pieces[1]}});
  }
  if (packages.empty()) refuse("the release names no packages for this component");
  return packages;
}

std::vector<std::string> expected_of(const Target& target, std::string_view entry) {
  const auto found = std::ranges::find(target.expect, entry, &Expectation::pattern);
  return found == target.expect.end() ? std::vector<std::string>{} : found->versions;
}

std::string one_expected_of(const Target& target, std::string_view entry) {
  const std::vector<std::string> versions = expected_of(target, entry);
  if (versions.empty()) return "";
  if (versions.size() > 1 || !is_plain(versions.front(), "-_.+~")) {
    refuse(
        fmt::format("the release must expect one plain version of `{}`, not \"{}\"", entry, printable(join(versions))));
  }
  return versions.front();
}

/// A release may spell a driver's version in other ways. Its package begins with the module's three numbers.
std::string module_number_of(const Package& package) {
  const std::vector<std::string_view> numbers = split(package.upstream(), '.');
  if (numbers.size() <= 3) return std::string{package.upstream()};
  return fmt::format("{}.{}.{}", numbers[0], numbers[1], numbers[2]);
}

bool is_a_kernel(const Package& package) {
  static const std::vector<std::string> kernels{"linux-image-*", "kernel", "kernel-core", "kernel-64k",
                                                "kernel-64k-core"};
  return package.is_among(kernels);
}

void check_listed(const Order& order, const Component& component) {
  for (const Package& package : order.packages) {
    if (!package.is_among(order.settings.family)) {
      refuse(fmt::format("{} could not be read back: add it to the profile's `family` for {}", package.name,
                         component.name));
    }
    if (is_a_kernel(package) && order.kernel.empty()) {
      refuse(fmt::format("{} is a kernel: the release must say what `uname -r` will print, as `expect: {{{}: ...}}`",
                         package.name, kernel_entry));
    }
  }
}

}  // namespace

std::string_view Package::upstream() const {
  std::string_view text = version;
  text.remove_prefix(text.find(':') + 1);
  return text.substr(0, text.rfind('-'));
}

bool Package::is_among(std::span<const std::string> patterns) const {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(pattern, name); });
}

PackageSettings::PackageSettings(const Profile& profile, const Component& component)
    : lists_packages(component.inventory_id.starts_with(package_entry_prefix)) {
  const SettingReader read{profile, component};
  services = read.list("services", "-_.@:");
  module = read.one("dkms", "-_");
  family = read.list("family", "*+-._");
  matched = read.list("matched", "*+-._");
  stream = read.one("stream", "-_.:{}");
  repository = read.one("repository", "-_");
}

std::vector<std::string> PackageSettings::split_from(std::string_view version,
                                                     std::span<const Package> packages) const {
  std::vector<std::string> others;
  for (const Package& package : packages) {
    const std::string_view upstream = package.upstream();
    const bool agrees = upstream == version || upstream.starts_with(fmt::format("{}.", version));
    if (!agrees && package.is_among(matched)) others.push_back(fmt::format("{} {}", package.name, upstream));
  }
  return others;
}

std::vector<PackageSettings> drivers_of(const Profile& profile, Role role) {
  std::vector<PackageSettings> drivers;
  for (const Component& component : profile.components) {
    if (component.role != role || component.source != Component::Source::packages) continue;
    PackageSettings settings{profile, component};
    if (!settings.module.empty() && !settings.lists_packages) drivers.push_back(std::move(settings));
  }
  return drivers;
}

Order::Order(const Profile& profile, const Component& component, const Target& target)
    : settings(profile, component), packages(packages_of(target)), kernel(one_expected_of(target, kernel_entry)) {
  if (settings.lists_packages) check_listed(*this, component);
  if (!settings.module.empty()) {
    const auto source = std::ranges::find(packages, settings.source_package(), &Package::name);
    module_versions =
        source == packages.end() ? expected_of(target, component.inventory_id) : std::vector{module_number_of(*source)};
  }
  if (!module_versions.empty()) {
    const std::string& version = module_versions.front();
    stream = replaced(settings.stream, "{branch}", version.substr(0, version.find('.')));
  }
  if (const auto apart = split_among(packages); !apart.empty()) {
    reject(fmt::format("the release would split the driver: it has {} with {}", join(module_versions, " or "),
                       join(apart)));
  }
  if (settings.repository.empty()) return;
  repository_release = one_expected_of(target, repository_entry);
  for (const Package& package : packages) {
    if (repository_release.empty()) repository_release = release_of_package(package.version).value_or("");
  }
}

bool Order::names(std::string_view package) const {
  return std::ranges::count(packages, package, &Package::name) > 0;
}

bool Order::covers(const Package& package) const {
  return names(package.name) || package.is_among(settings.family) || package.is_among(settings.matched);
}

std::vector<std::string> Order::split_among(std::span<const Package> installed) const {
  std::vector<std::string> apart;
  for (const std::string& version : module_versions) {
    apart = settings.split_from(version, installed);
    if (apart.empty()) break;
  }
  return apart;
}

}  // namespace podwave::adapters::host
