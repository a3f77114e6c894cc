#include "cli/campus/shared_images.hpp"

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "cli/app/site_cache.hpp"
#include "db/campus/image_shelf.hpp"
#include "db/failures.hpp"

namespace podwave::cli {

void share_images(const db::Location& database, const std::vector<Image>& images, const Console& console) {
  if (!database.is_server()) return;
  db::Connection connection{database};
  bool is_first = true;
  for (const Image& image : images) {
    if (!std::filesystem::exists(image.file) || db::is_shelved(connection, image.sha256)) continue;
    if (std::exchange(is_first, false)) console.say("Copying images into the database, for the site's other hosts...");
    db::shelve(connection, image.file, image.sha256);
  }
}

void share_images(const db::Location& database, const Plan& plan, const Console& console) {
  if (!plan.changes.empty()) share_images(database, images_of(targets_sent_by(plan)), console);
}

ImageFetcher::ImageFetcher(db::Location database, const Fleet& fleet)
    : database_(std::move(database)), cache_(cache_folder_of(fleet), nullptr) {}

Plan ImageFetcher::localised(Plan plan) const {
  edit_images(plan, [&](Image& image) { image.file = cache_.path_of(image); });
  return plan;
}

bool ImageFetcher::is_ready(const Image& image) {
  const auto stamp = io::stamp_of(image.file);
  if (stamp && secured_[image.file] == stamp) return true;
  std::future<void>& fetching = under_way_[image.file];
  if (!fetching.valid()) fetching = std::async(std::launch::async, [this, image] { fetch(image); });
  if (fetching.wait_for(Duration{}) != std::future_status::ready) return false;
  fetching.get();
  secured_[image.file] = io::stamp_of(image.file);
  return true;
}

void ImageFetcher::fetch(const Image& image) const {
  const auto read = [&](const TakePiece& take) {
    db::Connection connection{database_, db::Rights::read_only};
    db::read_shelved(connection, image.sha256, [&](std::string_view piece) {
      if (stop_.stop_requested()) throw InputError{"it is no longer wanted"};
      take(piece);
    });
  };
  try {
    cache_.secure_from(image, "the database's copy", read);
  } catch (const db::Unwritable&) {
    throw;
  } catch (const std::runtime_error& failure) {
    throw InputError{fmt::format("cannot fetch {}: {}", image.file.filename().string(), failure.what())};
  }
}

}  // namespace podwave::cli
