#include "cli/app/plan_images.hpp"

#include <algorithm>

#include <fcntl.h>
#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "adapters/io/seal.hpp"
#include "cli/app/mirrors.hpp"
#include "cli/app/plan_trimming.hpp"
#include "cli/app/signed_plan.hpp"
#include "cli/app/site_cache.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/files.hpp"
#include "plans/base/holes.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace fs = std::filesystem;

void refuse_if_any(const Lines& failures, std::string_view advice = {}) {
  if (!failures.empty()) throw InputError{as_message("these images cannot be used:", shortened(failures), advice)};
}

/// Much quicker than hashing one of them. False if either cannot be read.
bool have_same_bytes(const fs::path& one, const fs::path& other) {
  const Descriptor second{open(other.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  std::string theirs;
  std::uint64_t position = 0;
  bool are_same = true;
  try {
    read_in_pieces(one, [&](std::string_view piece) {
      while (are_same && !piece.empty()) {
        theirs.resize(piece.size());
        const auto count = static_cast<std::size_t>(std::max<ssize_t>(read_at(second.get(), theirs, position), 0));
        are_same = count > 0 && piece.starts_with(std::string_view{theirs}.substr(0, count));
        piece.remove_prefix(count);
        position += count;
      }
    });
  } catch (const InputError&) {
    return false;
  }
  std::error_code gone;
  return are_same && position == fs::file_size(other, gone);
}

/// Someone who puts a new image in an old one's place and forgets the digest must not get the old one from the cache.
void compare_original(const Image& image, Lines& failures) {
  if (std::error_code gone; is_url(image.origin) || !fs::is_regular_file(image.origin, gone)) return;
  // The copy has just passed its digest.
  if (have_same_bytes(image.origin, image.file)) return;
  if (const auto damage = io::find_damage(image.origin, image.sha256))
    failures.push_back({fmt::format("  {} is not the release's image: {}", image.origin, *damage)});
}

bool is_absent(const fs::path& file) {
  std::error_code in_the_type;
  return fs::status(file, in_the_type).type() == fs::file_type::not_found;
}

/// A fleet may have come with firmware whose image nobody has. Any other trouble with an image can be mended.
void drop_lost_ways_back(Plan& plan, const std::map<fs::path, fs::path>& former_copies = {}) {
  drop_ways_back(plan, [&](ChangeId change) -> std::optional<std::string> {
    const Target& old = *plan.way_back_of(change);
    if (!old.image || is_url(old.image->origin) || !is_absent(old.image->origin) || !is_absent(old.image->file))
      return std::nullopt;
    const auto former = former_copies.find(old.image->file);
    if (former != former_copies.end() && !is_absent(former->second)) return std::nullopt;
    return fmt::format("the image of release {} is not cached, and {} does not exist", old.release, old.image->origin);
  });
}

std::optional<std::string> why_not_at_hand(const Image& image) {
  std::error_code cause;
  if (fs::is_regular_file(image.file, cause)) return std::nullopt;
  if (!is_url(image.origin))
    return fmt::format("cannot use {}: {}", image.file.string(), cause ? cause.message() : "it is no file");
  return fmt::format("{} is not cached, and a rehearsal fetches nothing; run `podwave images fetch RELEASE`",
                     shown_origin(image.origin));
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

  drop_lost_ways_back(plan, former_copies);
  const std::set<fs::path> namesakes = MirrorFiles{site.fleet(), plan}.namesakes();
  const auto why_unusable = [&](ChangeId change) -> std::optional<std::string> {
    const std::optional<Image>& image = plan.way_back_of(change)->image;
    if (!image) return std::nullopt;
    if (namesakes.contains(image->file))
      return fmt::format("another image is named {} on a mirror too", image->file.filename().string());
    Securing securing;
    securing.add(cache, *image, former_copies[image->file], console);
    if (securing.failures.empty()) return std::nullopt;
    return std::string{trim(securing.failures.front().text)};
  };
  drop_spare_changes(plan, why_unusable, console);

  // Only a release file can have a forgotten digest. What the history calls an origin may hold a later image by now.
  std::set<fs::path> goals;
  if (plan.is_update() && !plan.release_files.empty()) {
    for (const Image& image : images_of(goals_of(plan))) goals.insert(image.file);
  }
  std::set<fs::path> done;
  Securing sent;
  for (const Image& image : images_of(targets_sent_by(plan))) {
    const std::size_t were_there = sent.were_there;
    sent.add(cache, image, former_copies[image.file], console);
    if (sent.were_there > were_there && goals.contains(image.file)) compare_original(image, sent.failures);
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

void require_at_hand(Plan& plan, const Console& console) {
  drop_lost_ways_back(plan);
  const auto why_unusable = [&](ChangeId change) {
    const std::optional<Image>& image = plan.way_back_of(change)->image;
    return image ? why_not_at_hand(*image) : std::nullopt;
  };
  drop_spare_changes(plan, why_unusable, console);
  Lines failures;
  for (const Image& image : images_of(targets_sent_by(plan))) {
    if (const auto cause = why_not_at_hand(image)) failures.push_back({"  " + *cause});
  }
  refuse_if_any(failures);
}

}  // namespace podwave::cli
