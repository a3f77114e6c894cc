#pragma once

#include <span>

#include "plans/package/found_images.hpp"

// A release as far as it can be known. What cannot is written as a key with no value, which `check` points at.
namespace podwave::pldm {

struct DraftExpectation {
  std::string pattern;
  /// Empty if unknown.
  std::vector<std::string> versions;
  std::string note;
};

struct DraftTarget {
  const Component* component = nullptr;
  /// Not empty for one of several variants.
  Traits match;
  std::vector<DraftExpectation> expect;
  /// Null if unknown, or if the component takes none.
  const FoundImage* image = nullptr;
  /// "name=version".
  std::vector<std::string> packages;
  std::vector<std::string> notes;
};

struct DraftPlatform {
  const Profile* profile = nullptr;
  /// A component's variants stand together.
  std::vector<DraftTarget> targets;
};

struct SeenDevice {
  std::string name;
  Role role{};
  const Observation* seen = nullptr;
};

/// Places each package, with the versions that it holds. `samples` tell what the platform's inventory entries are
/// called, and may be missing.
DraftPlatform draft_from_packages(const Profile& profile, std::span<const FoundImage> images,
                                  std::span<const SeenDevice> samples);

/// Takes the versions that the devices run, and finds their images among `images`.
DraftPlatform draft_from_devices(const Profile& profile, std::span<const FoundImage> images,
                                 std::span<const SeenDevice> devices);

/// The component's own entry first. Twins become one pattern, where that takes in nothing else of the inventory.
std::vector<DraftExpectation> fold_entries(std::vector<DraftExpectation> entries, const Component& component,
                                           const Inventory& inventory);

struct Draft {
  std::string name;
  std::vector<std::filesystem::path> previous;
  std::vector<DraftPlatform> platforms;
  std::span<const FoundImage> images;

  /// The images that no target has.
  [[nodiscard]] std::vector<const FoundImage*> unplaced() const;
};

/// With paths as seen from `folder`.
std::string write_draft(const Draft& draft, const std::filesystem::path& folder);

}  // namespace podwave::pldm
