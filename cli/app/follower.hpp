#pragma once

#include <chrono>

#include "cli/render/console.hpp"
#include "db/database.hpp"

namespace podwave::cli {

/// Shows a rollout's progress from the database, whichever process is its controller.
class Follower {
 public:
  /// How often, in real time, it is worth calling `refresh`.
  static constexpr std::chrono::milliseconds interval{200};

  /// `plain_lines` draws no bars, and so leaves room for questions.
  enum class Detail { every_change, plain_lines, rollout_only };

  /// Starts after the journal's entry `last_seen`.
  Follower(db::Database& database, RolloutId rollout, std::int64_t last_seen, int clock_speed, Detail detail);

  void refresh(Instant now);
  /// Less often than `interval` where a large rollout is slow to read.
  void refresh_if_due(Instant now);

 private:
  /// Returns the lines of the new entries.
  Lines catch_up();

  db::Database& database_;
  RolloutId rollout_;
  std::int64_t last_seen_;
  int clock_speed_;
  Detail detail_;
  std::optional<std::int64_t> revision_;
  /// Kept up to date only for the bars.
  std::optional<RolloutSnapshot> snapshot_;
  std::chrono::steady_clock::time_point next_refresh_;
  LiveArea area_;
};

}  // namespace podwave::cli
