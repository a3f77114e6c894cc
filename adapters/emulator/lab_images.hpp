#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "adapters/emulator/site.hpp"

namespace podwave::emulator {

/// Emulated devices start on the old release unless they are told otherwise.
enum class Generation { oldest_release, older_release, old_release, new_release };
constexpr auto enum_names(Generation /*tag*/) {
  return words("oldest", "older", "old", "new");
}

/// Small images are at most 64 KiB. Full ones are sparse files of the real size.
enum class ImageSize { small, full };

/// One component of a lab release.
struct LabComponent {
  /// "compute.hmc".
  std::string name;
  /// What the device reports once it runs this; the main inventory entry comes first.
  Versions versions;
  /// One of these two.
  std::filesystem::path image;
  std::vector<std::string> packages;
  /// Set for one of several variants: by "psid", "manufacturer", "model" or "os".
  NamedTexts match;
};

/// Writes the images for those of `pods` that are of `model` into `folder`. Every component differs between the
/// old and the new generation.
std::vector<LabComponent> write_lab_images(const std::filesystem::path& folder, Model model,
                                           std::span<const PodSpec> pods, Generation generation, ImageSize size);
/// For a pod whose devices have no oddities.
std::vector<LabComponent> write_lab_images(const std::filesystem::path& folder, Model model, Generation generation,
                                           ImageSize size);
/// Tells the site of the lab's images and stepping stones.
void learn_lab_images(SiteSpec& site);

}  // namespace podwave::emulator
