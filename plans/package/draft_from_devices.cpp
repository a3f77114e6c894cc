#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/package/draft.hpp"
#include "plans/ranges.hpp"

namespace podwave::pldm {
namespace {

using Texts = std::vector<std::string>;
using Devices = std::vector<const SeenDevice*>;

constexpr std::string_view package_prefix = "package/";

/// The devices, or the cards, that one image serves.
struct Variant {
  Traits match;
  std::string pattern;
  Devices devices;
};

std::vector<Variant> variants_of(const Component& component, std::span<const SeenDevice> devices) {
  std::map<std::string, Devices> by_psid;
  std::map<std::string, Devices> by_maker;
  Devices all;
  for (const SeenDevice& device : devices) {
    const auto entries = entries_matching(component.inventory_id, device.seen->inventory);
    if (device.role != component.role || entries.empty()) continue;
    all.push_back(&device);
    const auto maker = device.seen->traits.find("manufacturer");
    by_maker[maker == device.seen->traits.end() ? "" : maker->second].push_back(&device);
    for (const auto* entry : entries) {
      if (const auto fields = split(entry->first, '/'); fields.size() == 3)
        by_psid[std::string{fields[1]}].push_back(&device);
    }
  }
  std::vector<Variant> variants;
  const std::string& own = component.inventory_id;
  const bool has_images = component.source == Component::Source::image;
  // Makers of power shelves are mixed within a fleet, though seldom within a pod.
  const bool goes_by_maker = !by_maker.contains("") && (by_maker.size() > 1 || component.role == Role::power);
  if (has_images && !by_psid.empty()) {
    for (const auto& [psid, having] : by_psid)
      variants.push_back(
          {{{std::string{psid_key}, psid}}, fmt::format("{}{}/*", own.substr(0, own.size() - 1), psid), having});
  } else if (has_images && goes_by_maker) {
    for (const auto& [maker, having] : by_maker) variants.push_back({{{"manufacturer", maker}}, own, having});
  } else if (!all.empty()) {
    variants.push_back({{}, own, all});
  }
  return variants;
}

/// The one version that all run. If they differ, podwave cannot tell which is meant, unless the package has them all.
DraftExpectation running(const std::string& pattern, const Devices& devices, bool may_differ = false) {
  std::map<std::string, std::set<std::string>> where;
  for (const SeenDevice* device : devices) {
    for (const auto* entry : entries_matching(pattern, device->seen->inventory))
      where[entry->second.value_or("")].insert(device->name);
  }
  Texts versions;
  Texts places;
  for (const auto& [version, names] : where) {
    versions.push_back(version);
    places.push_back(fmt::format("{} on {}", version.empty() ? "unknown" : version,
                                 printable(fold_ranges(Texts{names.begin(), names.end()}), 100)));
  }
  if (!where.contains("") && (versions.size() == 1 || may_differ)) return {pattern, versions, ""};
  return {pattern, {}, join(places, "; ")};
}

bool is_among_family(std::string_view package, const Component& component) {
  const auto family = find_setting("family", &component, nullptr, nullptr).value_or("");
  return std::ranges::any_of(split(family, ' '), [&](std::string_view one) { return matches_pattern(one, package); });
}

/// Empty for a family of which nothing is installed.
std::optional<DraftTarget> draft_software(const Component& component, const Devices& devices) {
  DraftTarget target{&component};
  std::set<std::string> names;
  for (const SeenDevice* device : devices) {
    for (const auto* entry : entries_matching(fmt::format("{}*", package_prefix), device->seen->inventory))
      names.insert(entry->first.substr(package_prefix.size()));
  }
  std::erase_if(names, [&](const std::string& name) { return !is_among_family(name, component); });
  const bool is_family = component.inventory_id.starts_with(package_prefix);
  if (is_family && names.empty()) return std::nullopt;
  if (!is_family) target.expect.push_back(running(component.inventory_id, devices));
  const bool has_repository = component.settings.contains("repository");
  if (const std::string extra = is_family ? "kernel" : "repository";
      (is_family || has_repository) && devices.front()->seen->inventory.contains(extra))
    target.expect.push_back(running(extra, devices));
  for (const std::string& name : names) {
    const DraftExpectation found = running(fmt::format("{}{}", package_prefix, name), devices);
    if (found.versions.empty()) target.notes.push_back(fmt::format("Give {} a version: {}", name, found.note));
    target.packages.push_back(fmt::format("{}={}", name, join(found.versions)));
  }
  if (names.empty())
    target.notes.emplace_back("A scan does not show which packages brought it. List them as name=version.");
  return target;
}

/// The entries that the package writes, if every device runs what it holds for them.
std::optional<std::set<std::string>> entries_running(const Contents& contents, const Component& component,
                                                     const Profile& profile, const Devices& devices) {
  std::set<std::string> entries;
  for (const SeenDevice* device : devices) {
    for (const auto& [entry, held] : entries_written(contents, component, profile, *device->seen)) {
      const std::string reported = device->seen->inventory.at(entry).value_or("");
      if (std::ranges::none_of(held, [&](const std::string& one) { return may_report(one, reported); })) return {};
      entries.insert(entry);
    }
  }
  return entries.empty() ? std::nullopt : std::optional{entries};
}

/// With no package to tell more. An HMC's own version can stay the same while its GPUs' firmware moves, and
/// a first CPLD's while the others' do.
std::vector<DraftExpectation> expect_unpackaged(const Component& component, const Profile& profile,
                                                const Variant& variant) {
  std::vector<DraftExpectation> expect{running(variant.pattern, variant.devices)};
  expect.front().pattern = component.inventory_id;
  const PartKind own{component.inventory_id};
  const bool is_hmc = own == PartKind{"HMC"};
  if (!is_hmc && !own.spells_freely()) return expect;
  const Inventory& inventory = variant.devices.front()->seen->inventory;
  for (const auto& [entry, version] : inventory) {
    const PartKind kind{entry};
    const bool comes_with_it = is_hmc ? kind.is_well_known() && !kind.spells_freely() : kind == own;
    if (comes_with_it && is_within_reach(entry, component, profile)) expect.push_back(running(entry, variant.devices));
  }
  return fold_entries(std::move(expect), component, inventory);
}

std::vector<const FoundImage*> images_named_after(const std::string& version, const Variant& variant,
                                                  const Profile& profile, std::span<const FoundImage> images) {
  std::vector<const FoundImage*> named;
  std::vector<const FoundImage*> with_match;
  for (const FoundImage& image : images) {
    const std::string name = image.file.filename().string();
    const bool tells_itself = image.contents && !components_for(*image.contents, profile).empty();
    if (tells_itself || !image.flaw.empty() || !names_version(name, version)) continue;
    named.push_back(&image);
    if (!variant.match.empty() && names_version(name, variant.match.begin()->second)) with_match.push_back(&image);
  }
  return with_match.empty() ? named : with_match;
}

DraftTarget draft_firmware(const Component& component, const Profile& profile, const Variant& variant,
                           std::span<const FoundImage> images) {
  DraftTarget target{&component, variant.match, expect_unpackaged(component, profile, variant)};
  std::vector<const FoundImage*> fitting;
  std::set<std::string> written;
  for (const FoundImage& image : images) {
    if (!image.contents || std::ranges::count(components_for(*image.contents, profile), &component) == 0) continue;
    if (auto entries = entries_running(*image.contents, component, profile, variant.devices)) {
      fitting.push_back(&image);
      written = std::move(*entries);
    }
  }
  if (fitting.size() == 1) {
    std::vector<DraftExpectation> entries;
    entries.reserve(written.size());
    for (const std::string& entry : written) entries.push_back(running(entry, variant.devices, true));
    target.expect = fold_entries(std::move(entries), component, variant.devices.front()->seen->inventory);
  } else if (fitting.empty() && !target.expect.front().versions.empty()) {
    fitting = images_named_after(target.expect.front().versions.front(), variant, profile, images);
    if (fitting.size() == 1)
      target.notes.emplace_back("Only the image's name says that it is this version: make sure.");
  }
  if (fitting.size() == 1) {
    target.image = fitting.front();
  } else {
    for (const FoundImage* image : fitting) target.notes.push_back("It may be " + image->file.filename().string());
  }
  return target;
}

}  // namespace

DraftPlatform draft_from_devices(const Profile& profile, std::span<const FoundImage> images,
                                 std::span<const SeenDevice> devices) {
  DraftPlatform platform{&profile};
  for (const Component* component : installable_components(profile)) {
    for (const Variant& variant : variants_of(*component, devices)) {
      if (component->source != Component::Source::packages) {
        platform.targets.push_back(draft_firmware(*component, profile, variant, images));
      } else if (auto target = draft_software(*component, variant.devices)) {
        platform.targets.push_back(std::move(*target));
      }
    }
  }
  return platform;
}

}  // namespace podwave::pldm
