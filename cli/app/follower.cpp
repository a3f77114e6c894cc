#include "cli/app/follower.hpp"

#include "cli/render/progress_view.hpp"

namespace podwave::cli {

Follower::Follower(db::Database& database, RolloutId rollout, std::int64_t last_seen, int clock_speed, Detail detail)
    : database_(database),
      rollout_(rollout),
      last_seen_(last_seen),
      clock_speed_(clock_speed),
      detail_(detail),
      area_(detail != Detail::plain_lines) {}

void Follower::refresh(Instant now) {
  const auto reading = database_.transaction(db::Transaction::Mode::read);
  const auto entries = database_.journal().headlines(rollout_, last_seen_);
  if (entries.empty() && !area_.is_visible()) return;
  const auto rollout = database_.rollout(rollout_);
  if (!rollout) return;

  Lines lasting;
  for (const db::JournalEntry& entry : entries) {
    last_seen_ = entry.id;
    // On a terminal the bars show the pods' ordinary progress.
    const bool is_in_bars = entry.kind == Event::Kind::pod && area_.is_visible();
    if (is_in_bars || (detail_ == Detail::rollout_only && !entry.pod.empty())) continue;
    lasting.push_back(describe_entry(entry, rollout->record.started));
  }
  Lines area{{}};
  append(area, describe_progress(*rollout, now, clock_speed_));
  area_.draw(lasting, area);
}

void Follower::refresh_if_due(Instant now) {
  if (std::chrono::steady_clock::now() < next_refresh_) return;
  refresh(now);
  next_refresh_ = std::chrono::steady_clock::now() + interval;
}

}  // namespace podwave::cli
