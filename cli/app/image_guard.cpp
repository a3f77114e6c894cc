#include "cli/app/image_guard.hpp"

#include <algorithm>
#include <utility>

#include "adapters/images/uses.hpp"
#include "adapters/io/seal.hpp"

namespace podwave::cli {
namespace {

/// In real time: how soon a held step is started once its image is hashed.
constexpr Duration look_interval = std::chrono::milliseconds{10};

}  // namespace

void ImageGuard::look_ahead(const Plan& plan) {
  if (plan.changes.empty()) return;
  // The ways back last, as they are seldom wanted.
  for (const auto& targets : {goals_of(plan), targets_sent_by(plan)}) {
    for (const Image& image : images_of(targets)) {
      if (io::digest_in(image.file) && looked_ahead_.insert(image.file).second)
        verifier_.ask(image.file, Verifier::Turn::last);
    }
  }
}

std::vector<std::string> ImageGuard::take_warnings() {
  take_results();
  return std::exchange(warnings_, {});
}

void ImageGuard::start(Action action) {
  const ActionId id = action.id;
  held_.erase(id);
  if (action.target == nullptr || !action.target->image || !io::needs_hashing(action.target->image->file))
    return guarded().start(std::move(action));
  // It takes the place of one that may be running.
  guarded().cancel(id);
  hashed_.erase(action.target->image->file);
  verifier_.ask(action.target->image->file, Verifier::Turn::next);
  held_.emplace(id, std::move(action));
}

void ImageGuard::cancel(ActionId action) {
  if (held_.erase(action) == 0) guarded().cancel(action);
}

std::vector<Report> ImageGuard::wait(Instant until) {
  take_results();
  const auto hashed = std::exchange(hashed_, {});
  for (auto entry = held_.begin(); entry != held_.end() && !hashed.empty();) {
    const auto own = entry++;
    if (hashed.contains(own->second.target->image->file)) guarded().start(std::move(held_.extract(own).mapped()));
  }
  return guarded().wait(held_.empty() ? until : std::min(until, clock_.now() + look_interval * clock_speed_));
}

void ImageGuard::take_results() {
  for (const auto& [copy, damage] : verifier_.take_results()) {
    hashed_.insert(copy);
    if (looked_ahead_.erase(copy) > 0 && damage) warnings_.push_back(io::describe_broken_seal(copy, *damage));
  }
}

}  // namespace podwave::cli
