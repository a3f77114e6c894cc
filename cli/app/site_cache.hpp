#pragma once

#include "adapters/images/cache.hpp"
#include "cli/render/console.hpp"
#include "plans/fleet.hpp"

namespace podwave::cli {

/// Relative if it is inside the site, so that plans outlast a move of the site's folder.
std::filesystem::path cache_folder_of(const Fleet& fleet);
/// It fetches as the fleet file says, and tells the console. Both outlive it.
ImageCache cache_of(const Fleet& fleet, const Console& console);

/// What making sure of some images has come to.
struct Securing {
  std::size_t were_there = 0;
  std::size_t copied = 0;
  /// A line for each that could not be had.
  Lines failures;

  /// As `ImageCache::secure`, and says if a damaged copy was replaced.
  void add(const ImageCache& cache, const Image& image, const std::filesystem::path& other_copy,
           const Console& console);
};

}  // namespace podwave::cli
