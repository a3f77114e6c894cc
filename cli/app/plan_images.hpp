#pragma once

#include "cli/app/site.hpp"
#include "cli/render/console.hpp"

// Unless they say otherwise, these throw InputError, with a line for each image that cannot be used.
namespace podwave::cli {

/// For a plan that has no id yet: points its images at the site's cache, and copies those that it may send there.
/// It drops the ways back whose image does not exist, and the spare changes whose image cannot be used.
Plan cache_images(const Site& site, Plan plan, const Console& console);

/// Verifies the cached copies of what a plan may send, and restores those that are missing or damaged.
void require_images(const Site& site, const Plan& plan, const Console& console);
void require_images(const Site& site, const std::vector<Target>& targets, const Console& console);

/// For a plan from a file, before it becomes a rollout: its images are in this site's cache, and where the site
/// wants signatures, it installs only what a signed release says.
void admit_plan_file(const Site& site, const Plan& plan);

/// For a rehearsal, which fetches and writes nothing: points each image that has no original here at the cache.
Release with_images_at_hand(const Site& site, Release release);
/// For a plan of such a release, which has no id yet. It drops what `cache_images` would for want of an image.
void require_at_hand(Plan& plan, const Console& console);

}  // namespace podwave::cli
