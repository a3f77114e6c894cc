#include "cli/app/follower.hpp"

#include <algorithm>
#include <utility>

#include "cli/render/layout.hpp"
#include "cli/render/progress_view.hpp"

namespace podwave::cli {

namespace {

bool say_the_same(const db::JournalEntry& one, const db::JournalEntry& other) {
  return !one.device.empty() && !other.device.empty() && one.kind == other.kind && one.pod == other.pod &&
         one.step == other.step && one.component == other.component && one.text == other.text;
}

}  // namespace

Follower::Follower(db::Database& database, RolloutId rollout, std::int64_t last_seen, int clock_speed, Detail detail)
    : database_(database),
      rollout_(rollout),
      last_seen_(last_seen),
      clock_speed_(clock_speed),
      detail_(detail),
      area_(detail != Detail::plain_lines) {}

Lines Follower::catch_up() {
  if (const std::int64_t revision = database_.revision(); std::exchange(revision_, revision) == revision) return {};
  const auto reading = database_.transaction(db::Transaction::Mode::read);
  if (!snapshot_ || area_.is_visible()) snapshot_ = database_.rollout(rollout_);
  if (!snapshot_) return {};

  Lines lasting;
  db::JournalEntry last;
  std::vector<std::string> alike;
  for (const db::JournalEntry& entry : database_.journal().headlines(rollout_, last_seen_)) {
    last_seen_ = entry.id;
    // On a terminal the bars show the pods' ordinary progress.
    const bool is_in_bars = entry.kind == Event::Kind::pod && area_.is_visible();
    if (is_in_bars || (detail_ == Detail::rollout_only && !entry.pod.empty())) continue;
    // There, too, trays that report the same at once share a line. A log keeps one for each.
    if (area_.is_visible() && say_the_same(last, entry)) {
      alike.push_back(entry.device);
      last.device = brief_names(alike);
      lasting.pop_back();
    } else {
      last = entry;
      alike.assign(1, entry.device);
    }
    lasting.push_back(describe_entry(last, snapshot_->record.started));
  }
  return lasting;
}

void Follower::refresh(Instant now) {
  const Lines lasting = catch_up();
  if (!snapshot_) return;
  Lines area{{}};
  if (area_.is_visible()) append(area, describe_progress(*snapshot_, now, clock_speed_));
  area_.draw(lasting, area);
}

void Follower::refresh_if_due(Instant now) {
  constexpr int rest_per_work = 30;
  const auto began = std::chrono::steady_clock::now();
  if (began < next_refresh_) return;
  refresh(now);
  const auto ended = std::chrono::steady_clock::now();
  // A terminal that was held up must not freeze the picture for long afterwards.
  next_refresh_ =
      ended + std::clamp<std::chrono::nanoseconds>(rest_per_work * (ended - began), interval, std::chrono::seconds{5});
}

}  // namespace podwave::cli
