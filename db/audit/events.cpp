#include "db/audit/events.hpp"

#include <algorithm>

#include "db/audit/versions.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

bool concerns(const Selection& hardware, const JournalEntry& event) {
  if (hardware.is_everything() || !event.pod.empty())
    return hardware.covers(event.pod, event.device, event.at, event.rollout);
  if (event.named_pods.empty()) return event.kind != Event::Kind::wave && hardware.is_part_of(event.rollout, event.at);
  return std::ranges::any_of(split(event.named_pods, ','),
                             [&](std::string_view pod) { return hardware.covers(pod, {}, event.at); });
}

class EventSearch {
 public:
  EventSearch(History& history, const Filter& filter, const EventQuestion& question)
      : connection_(history.connection()), filter_(filter), question_(question) {
    if (filter.rollout) note_rollout(history.snapshot(*filter.rollout));
    if (!filter.components.empty()) note_changes(history);
  }

  /// In no order.
  std::vector<JournalEntry> find_by_pod() {
    std::vector<JournalEntry> found;
    const auto add = [&](std::string_view pod) {
      auto rows = connection_.query("SELECT * FROM events WHERE pod = ?", pod);
      for (JournalEntry event; next_wanted(rows, event);) found.push_back(event);
    };
    add("");
    std::ranges::for_each(filter_.hardware.pods(), add);
    return found;
  }

  std::vector<JournalEntry> find_latest(std::size_t count) {
    const auto [first, last] = ids_of_period();
    auto rows = question_.wants_detail
                    ? connection_.scan("SELECT * FROM events WHERE id BETWEEN ? AND ? ORDER BY id DESC", first, last)
                    : connection_.scan(
                          "SELECT * FROM events INDEXED BY headlines WHERE id BETWEEN ? AND ? AND kind != 'intent' "
                          "AND kind != 'step' AND kind != 'verdict' AND kind != 'seen' ORDER BY id DESC",
                          first, last);
    std::vector<JournalEntry> found;
    for (JournalEntry event; found.size() < count && next_wanted(rows, event);) found.push_back(event);
    return found;
  }

  void stream_detail(const std::function<void(const JournalEntry&)>& take) {
    const auto [first, last] = ids_of_period();
    auto rows = connection_.scan("SELECT * FROM events WHERE id BETWEEN ? AND ? ORDER BY id", first, last);
    for (JournalEntry event; next_wanted(rows, event);) take(event);
  }

 private:
  void note_rollout(const RolloutSnapshot& rollout) {
    rollout_time_ = {rollout.record.started, rollout.record.ended.value_or(Instant::max())};
    for (const PlannedPod& pod : rollout.record.plan->pods) rollout_pods_.insert(pod.name);
  }

  void note_changes(History& history) {
    const Filter of_components{filter_.hardware, filter_.period, std::nullopt, filter_.components};
    Catalogue catalogue{history, of_components};
    for (const DeviceChange& change : find_changes(history, of_components, catalogue)) {
      if (change.after) changes_.emplace(change.after->device, change.after->first_seen);
    }
  }

  /// A stop or a hold names no rollout, and acts on those that have its pods.
  [[nodiscard]] bool is_of_rollout(const JournalEntry& event) const {
    if (!filter_.rollout || event.rollout) return !filter_.rollout || filter_.rollout == event.rollout;
    return rollout_time_.holds(event.at) &&
           std::ranges::any_of(split(event.named_pods, ','),
                               [&](std::string_view pod) { return rollout_pods_.contains(pod); });
  }

  /// The event of a reading is of all the components that it found changed.
  [[nodiscard]] bool is_of_component(const JournalEntry& event) const {
    const bool is_reading = event.kind == Event::Kind::seen || event.kind == Event::Kind::outside;
    return matches_any(filter_.components, event.component) ||
           (is_reading && changes_.contains({event.device, event.at}));
  }

  /// Times need not rise with the ids, so the ids between these may still be outside the period.
  std::pair<std::int64_t, std::int64_t> ids_of_period() {
    std::pair ids{std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()};
    const auto [since, until] = filter_.period;
    if (!question_.wants_detail || (since == Instant::min() && until == Instant::max())) return ids;
    connection_
        .query("SELECT min(id), max(id) FROM events INDEXED BY events_by_time WHERE at BETWEEN ? AND ?", since, until)
        .next(ids.first, ids.second);
    return ids;
  }

  bool next_wanted(Rows& rows, JournalEntry& event) const {
    while (read_entry(rows, event)) {
      if (is_wanted(event)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_wanted(const JournalEntry& event) const {
    return (question_.wants_detail || event.kind < Event::Kind::intent) &&
           (question_.kinds.empty() || question_.kinds.contains(event.kind)) && filter_.period.holds(event.at) &&
           is_of_rollout(event) && matches_any(question_.steps, event.step) && is_of_component(event) &&
           matches_any(filter_.people, event.asker.person) && matches_any(filter_.outcomes, event.outcome) &&
           concerns(filter_.hardware, event);
  }

  Connection& connection_;
  const Filter& filter_;
  const EventQuestion& question_;
  Period rollout_time_;
  std::set<std::string, std::less<>> rollout_pods_;
  std::set<std::pair<std::string, Instant>> changes_;
};

}  // namespace

bool for_each_event(History& history, const Filter& filter, const EventQuestion& question,
                    const std::function<void(const JournalEntry&)>& take) {
  EventSearch search{history, filter, question};
  if (!filter.hardware.is_small() && question.wants_detail && !question.limit) {
    search.stream_detail(take);
    return false;
  }
  const std::size_t limit = question.limit.value_or(std::numeric_limits<std::size_t>::max() - 1);
  auto events = filter.hardware.is_small() ? search.find_by_pod() : search.find_latest(limit + 1);
  std::ranges::sort(events, {}, &JournalEntry::id);
  std::ranges::for_each(std::span{events}.last(std::min(limit, events.size())), take);
  return events.size() > limit;
}

}  // namespace podwave::db
