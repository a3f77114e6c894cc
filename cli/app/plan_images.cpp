#include "cli/app/plan_images.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "adapters/io/seal.hpp"
#include "cli/app/signed_plan.hpp"
#include "cli/app/site_cache.hpp"
#include "cli/render/layout.hpp"

namespace podwave::cli {
namespace {

namespace fs = std::filesystem;

void refuse_if_any(const Lines& failures, std::string_view advice = {}) {
  if (!failures.empty()) throw InputError{as_message("these images cannot be used:", shortened(failures), advice)};
}

/// Someone who puts a new image in an old one's place and forgets the digest must not get the old one from the cache.
void compare_original(const Image& image, Lines& failures) {
  if (std::error_code gone; is_url(image.origin) || !fs::is_regular_file(image.origin, gone)) return;
  if (const auto damage = io::find_damage(image.origin, image.sha256))
    failures.push_back({fmt::format("  {} is not the release's image: {}", image.origin, *damage)});
}

}  // namespace

Plan cache_images(const Site& site, Plan plan, const Console& console) {
  const ImageCache cache = cache_of(site.fleet(), console);
  // A repair's images come from the history, and may be in a cache that the site had before.
  std::map<fs::path, fs::path> former_copies;
  edit_images(plan, [&](Image& image) {
    const fs::path former = std::exchange(image.file, cache.path_of(image));
    if (io::digest_in(former)) former_copies.emplace(image.file, former);
  });
  if (plan.changes.empty()) return plan;

  std::set<fs::path> goals;
  for (const Image& image : images_of(goals_of(plan))) goals.insert(image.file);
  std::set<fs::path> done;
  Securing sent;
  for (const Image& image : images_of(targets_sent_by(plan))) {
    const std::size_t were_there = sent.were_there;
    sent.add(cache, image, former_copies[image.file], console);
    if (plan.is_update() && sent.were_there > were_there && goals.contains(image.file))
      compare_original(image, sent.failures);
    done.insert(image.file);
  }
  refuse_if_any(sent.failures);

  Securing spare;
  for (const Image& image : images_of(stones_in(plan.rules.get()))) {
    if (!done.contains(image.file)) spare.add(cache, image, former_copies[image.file], console);
  }
  if (!spare.failures.empty())
    console.say("This plan does without these stepping stones, but a later repair may need them:", Tone::warning);
  console.say(shortened(spare.failures));
  return plan;
}

void require_images(const Site& site, const Plan& plan, const Console& console) {
  if (!plan.changes.empty()) require_images(site, targets_sent_by(plan), console);
}

void require_images(const Site& site, const std::vector<Target>& targets, const Console& console) {
  const ImageCache cache = cache_of(site.fleet(), console);
  Securing securing;
  for (const Image& image : images_of(targets)) securing.add(cache, image, cache.path_of(image), console);
  refuse_if_any(securing.failures,
                "The cache has no good copy of them. Put the originals back, or run `podwave images fetch RELEASE` "
                "with a release that says where they are now.");
}

void admit_plan_file(const Site& site, const Plan& plan) {
  const ImageCache cache{cache_folder_of(site.fleet()), nullptr};
  for (const Image& image : images_of(targets_sent_by(plan))) {
    if (image.file == cache.path_of(image)) continue;
    throw InputError{fmt::format("the plan has an image at {}, but this site's cache is {}; plan again",
                                 image.file.string(), cache.folder().string())};
  }
  require_signed_release(site, plan);
}

Release with_images_at_hand(const Site& site, Release release) {
  const ImageCache cache{cache_folder_of(site.fleet()), nullptr};
  edit_images(release, [&](Image& image) {
    std::error_code absent;
    const fs::path copy = cache.path_of(image);
    if (is_url(image.origin) || (!fs::exists(image.file, absent) && fs::exists(copy, absent))) image.file = copy;
  });
  return release;
}

void require_at_hand(const Plan& plan) {
  Lines failures;
  for (const Image& image : images_of(targets_sent_by(plan))) {
    std::error_code cause;
    if (fs::is_regular_file(image.file, cause)) continue;
    failures.push_back(
        {is_url(image.origin)
             ? fmt::format("  {} is not cached, and a rehearsal fetches nothing; run `podwave images fetch RELEASE`",
                           shown_origin(image.origin))
             : fmt::format("  cannot use {}: {}", image.file.string(), cause ? cause.message() : "it is no file")});
  }
  refuse_if_any(failures);
}

}  // namespace podwave::cli
