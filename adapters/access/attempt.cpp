#include "adapters/access/attempt.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/io/seal.hpp"
#include "adapters/schedulers/schedulers.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

/// Long enough for a BMC that restarts unasked.
constexpr Duration usual_patience = std::chrono::minutes{5};

}  // namespace

Attempt::Attempt(Peers& peers, Schedulers& schedulers, Action action, std::vector<Report>& reports)
    : Errand(peers, std::min(action.allowed, usual_patience)),
      schedulers_(schedulers),
      action_(std::move(action)),
      reports_(reports) {
  may_have_acted_ = action_.before.has_value();
}

const Device& Attempt::device() const {
  if (!action_.device) refuse("this operation works on one device, and the step names none");
  return peers().fleet()[*action_.device];
}

const Image& Attempt::image() const {
  if (action_.target == nullptr || !action_.target->image) refuse("the release names no image for this component");
  const Image& image = *action_.target->image;
  // A damaged copy's size or header must not be held against the release. What may be under way is still followed.
  if (!may_have_acted_) {
    if (const auto broken = io::find_broken_seal(image.file)) refuse(*broken);
  }
  return image;
}

std::string Attempt::setting(std::string_view key, std::string_view otherwise) const {
  const bool has_role = action_.profile != nullptr && action_.step != nullptr && action_.step->role;
  const RoleSpec* role = has_role ? action_.profile->role(*action_.step->role) : nullptr;
  return find_setting(key, action_.component, action_.step, role).value_or(std::string{otherwise});
}

Duration Attempt::duration_setting(std::string_view key, Duration otherwise) const {
  const std::string text = setting(key);
  if (text.empty()) return otherwise;
  const auto duration = parse_duration(text);
  if (!duration) refuse_setting(key, "a duration such as 3m", text);
  return *duration;
}

io::Task<> Attempt::intend(std::string effect, Reading before) {
  if (!action_.must_be_drained.empty()) co_await schedulers_.confirm_drained(*this, action_.must_be_drained);
  co_await commit(std::move(effect), std::move(before), false);
}

io::Task<> Attempt::intend_to_undo(std::string effect, Reading before) {
  return commit(std::move(effect), std::move(before), true);
}

io::Task<> Attempt::commit(std::string effect, Reading before, bool only_undoes) {
  stop_if_cancelled();
  reports_.emplace_back(Intent{action_.id, std::move(effect), before, only_undoes});
  awaits_commit_ = true;
  while (awaits_commit_ && !cancelled_) co_await answered_.wait();
  stop_if_cancelled();
  action_.before = std::move(before);
  may_have_acted_ = true;
}

std::optional<std::string> Attempt::seen(std::string_view key) const {
  if (!action_.before) return std::nullopt;
  const auto found = action_.before->find(key);
  return found == action_.before->end() ? std::nullopt : std::optional{found->second};
}

void Attempt::uploaded() {
  if (cancelled_ || !action_.upload_rate || std::exchange(has_uploaded_, true)) return;
  reports_.emplace_back(Uploaded{action_.id});
}

void Attempt::proceed() {
  awaits_commit_ = false;
  answered_.notify_all();
}

void Attempt::cancel() {
  cancelled_ = true;
  answered_.notify_all();
}

void refuse_setting(std::string_view key, std::string_view expected, std::string_view given) {
  refuse(fmt::format("the profile's `{}` must be {}, not \"{}\"", key, expected, printable(given, 100)));
}

}  // namespace podwave::adapters
