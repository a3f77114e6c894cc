#pragma once

#include <functional>

#include "db/audit/selection.hpp"
#include "db/journal.hpp"

namespace podwave::db {

struct EventQuestion {
  /// Empty for all.
  std::set<Event::Kind> kinds;
  /// Steps, or the verbs of requests.
  std::vector<std::string> steps;
  /// Also the events of each step.
  bool wants_detail = false;
  /// Only the last so many.
  std::optional<std::size_t> limit;
};

/// Oldest first. Hardware's events include the requests, pauses and halts of the rollouts that have had it.
/// Returns whether the limit left some out.
bool for_each_event(History& history, const Filter& filter, const EventQuestion& question,
                    const std::function<void(const JournalEntry&)>& take);

}  // namespace podwave::db
