#pragma once

#include <future>

#include "adapters/images/cache.hpp"
#include "adapters/io/seal.hpp"
#include "cli/render/console.hpp"
#include "db/location.hpp"
#include "plans/plan.hpp"

// On PostgreSQL, images go from the operator's cache into the database, and from there once into each host's cache.
namespace podwave::cli {

/// Those that are cached here and not yet there. It does nothing for SQLite.
void share_images(const db::Location& database, const std::vector<Image>& images, const Console& console);
void share_images(const db::Location& database, const Plan& plan, const Console& console);

/// Fills this host's cache, on other threads.
class ImageFetcher {
 public:
  ImageFetcher(db::Location database, const Fleet& fleet);
  ~ImageFetcher() { stop_.request_stop(); }
  ImageFetcher(const ImageFetcher&) = delete;
  ImageFetcher& operator=(const ImageFetcher&) = delete;

  /// Points the plan's images at this host's cache.
  [[nodiscard]] Plan localised(Plan plan) const;

  /// For an image of such a plan. Begins to fetch it if need be. Throws InputError if that has failed, and then tries
  /// again at the next call.
  bool is_ready(const Image& image);
  /// The same, but it waits.
  void fetch(const Image& image) const;

 private:
  db::Location database_;
  ImageCache cache_;
  std::stop_source stop_;
  /// As each was when it had passed.
  std::map<std::filesystem::path, std::optional<io::Seal::Stamp>> secured_;
  std::map<std::filesystem::path, std::future<void>> under_way_;
};

}  // namespace podwave::cli
