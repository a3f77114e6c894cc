#pragma once

#include "cli/app/site.hpp"

namespace podwave::cli {

/// Why a site must keep one image.
struct ImageNeed {
  /// By `Image::file`: there are several if releases name the same bytes differently.
  std::map<std::filesystem::path, Image> copies;
  /// "rollout new is unfinished", "the way back of rollout new", "the baseline of p[001-004]".
  std::vector<std::string> reasons;
};

/// By digest: the images of unfinished rollouts, of rollbacks that would be granted now, and of the pods' baselines.
std::map<std::string, ImageNeed> find_image_needs(Site& site);

/// Every copy of those.
std::vector<Image> needed_images(Site& site);

}  // namespace podwave::cli
