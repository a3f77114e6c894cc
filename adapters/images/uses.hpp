#pragma once

#include <functional>

#include "plans/plan.hpp"

// Which images a release or a plan has.
namespace podwave {

using EditImage = std::function<void(Image&)>;
/// These reach every image, the stepping stones in the rules too.
void edit_images(Release& release, const EditImage& edit);
void edit_images(Plan& plan, const EditImage& edit);

/// What its changes install in the end.
std::vector<Target> goals_of(const Plan& plan);
/// Those, their stepping stones and their ways back.
std::vector<Target> targets_sent_by(const Plan& plan);
/// `rules` may be null.
std::vector<Target> stones_in(const Rules* rules);
/// Its own, those of the way back, and the stepping stones.
std::vector<Target> all_targets_of(const Release& release);

/// One for each `Image::file`.
std::vector<Image> images_of(const std::vector<Target>& targets);

}  // namespace podwave
