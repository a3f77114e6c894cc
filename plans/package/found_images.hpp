#pragma once

#include <map>

#include "plans/package/contents.hpp"

namespace podwave::pldm {

/// A file in a folder of images.
struct FoundImage {
  std::filesystem::path file;
  std::string sha256;
  /// Set for a sound package.
  std::optional<Contents> contents;
  /// Why no release should name it; follows its name. Usually empty.
  std::string flaw;
};

/// In the order of their paths, from its sub-folders too, and copies once. Leaves out hidden files and documents.
/// Throws InputError if there are none.
std::vector<FoundImage> find_images(const std::filesystem::path& folder);

/// The components that a release may name.
std::vector<const Component*> installable_components(const Profile& profile);

/// Those of them whose own inventory entry the package has an image for.
std::vector<const Component*> components_for(const Contents& contents, const Profile& profile);

using VersionsByEntry = std::map<std::string, std::vector<std::string>>;

/// Whether one package could hold both: the entry is behind the component's controller, and no other component's.
bool is_within_reach(const std::string& entry, const Component& component, const Profile& profile);

/// The device's entries that the package surely writes as that component, each with the versions that it has for it.
VersionsByEntry entries_written(const Contents& contents, const Component& component, const Profile& profile,
                                const Observation& seen);

}  // namespace podwave::pldm
