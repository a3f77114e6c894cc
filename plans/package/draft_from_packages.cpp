#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/package/draft.hpp"

namespace podwave::pldm {
namespace {

/// What is read back must be spelled as the device will spell it.
DraftExpectation as_reported(const std::string& entry, std::vector<std::string> held, const std::string& running) {
  for (std::string& version : held) {
    if (same_version(version, running)) continue;
    if (may_report(version, running)) {
      version = running;
    } else if (has_tag_beyond(running, version)) {
      return {entry,
              {},
              fmt::format("the package holds {}; spell it as the device will, which now says {}", version, running)};
    }
  }
  return {entry, std::move(held), ""};
}

std::vector<DraftExpectation> expect_of_sample(const Contents& contents, const Component& component,
                                               const Profile& profile, const Observation& seen) {
  std::vector<DraftExpectation> entries;
  for (auto& [entry, held] : entries_written(contents, component, profile, seen))
    entries.push_back(as_reported(entry, std::move(held), seen.inventory.at(entry).value_or("")));
  return fold_entries(std::move(entries), component, seen.inventory);
}

/// A profile names only the component's own entry, and that one's version does not identify a package.
std::vector<DraftExpectation> expect_unseen(const Contents& contents, const Component& component) {
  const Part own{component.inventory_id, {}};
  std::vector<DraftExpectation> expect{{component.inventory_id, versions_of(contents.images_for(own)), ""}};
  for (const HeldImage& image : contents.images()) {
    if (image.kind == own.kind || image.kind.spells_freely()) continue;
    if (std::ranges::count(expect, image.label, &DraftExpectation::pattern) > 0) continue;
    auto versions = versions_of(contents.images_for({image.label, {}}));
    if (versions.empty()) versions.push_back(image.version);
    expect.push_back(
        {image.label,
         {},
         fmt::format("the package holds {}; name its entries, or draft again after a scan", join(versions, " and "))});
  }
  return expect;
}

DraftTarget draft_target(const Component& component, const std::vector<const FoundImage*>& packages,
                         const Profile& profile, std::span<const SeenDevice> samples) {
  DraftTarget target{&component};
  if (packages.size() > 1) {
    target.notes.emplace_back("Several packages are for it; take one from the list below:");
    for (const FoundImage* package : packages) target.notes.push_back("  " + package->file.filename().string());
    target.expect.push_back({component.inventory_id});
    return target;
  }
  target.image = packages.front();
  const Contents& contents = target.image->contents.value();
  target.notes.push_back("Holds " + contents.summary());
  const auto sample = std::ranges::find(samples, component.role, &SeenDevice::role);
  if (sample != samples.end()) target.expect = expect_of_sample(contents, component, profile, *sample->seen);
  if (target.expect.empty()) target.expect = expect_unseen(contents, component);
  return target;
}

}  // namespace

DraftPlatform draft_from_packages(const Profile& profile, std::span<const FoundImage> images,
                                  std::span<const SeenDevice> samples) {
  std::map<const Component*, std::vector<const FoundImage*>> placed;
  for (const FoundImage& image : images) {
    if (!image.contents) continue;
    const auto components = components_for(*image.contents, profile);
    if (components.size() == 1) placed[components.front()].push_back(&image);
  }
  DraftPlatform platform{&profile};
  platform.targets.reserve(placed.size());
  for (const auto& [component, packages] : placed)
    platform.targets.push_back(draft_target(*component, packages, profile, samples));
  return platform;
}

}  // namespace podwave::pldm
