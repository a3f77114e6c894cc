#pragma once

#include "db/history.hpp"
#include "plans/selector.hpp"

namespace podwave::db {

/// The hardware that a question is about, among all that the site has ever had.
class Selection {
 public:
  /// Everything, if both are empty. Throws InputError if a value, or the whole, matches nothing.
  Selection(History& history, const Selector& selector, const std::vector<std::string>& serials);

  [[nodiscard]] bool is_everything() const { return pods_.empty(); }
  /// Few enough to look each up, rather than to read all.
  [[nodiscard]] bool is_small() const;
  [[nodiscard]] bool is_of_devices() const { return !tenures_.empty(); }
  [[nodiscard]] const std::set<std::string, std::less<>>& pods() const { return pods_; }
  /// In order of name. Not for everything.
  [[nodiscard]] std::set<std::string> devices(History& history) const;

  /// What befalls a pod as a whole, with an empty `device`, befalls its devices, unless the rollout is for
  /// others of them alone.
  [[nodiscard]] bool covers(std::string_view pod, std::string_view device, Instant at,
                            std::optional<RolloutId> rollout = {}) const;
  /// For a reading, which names its serial.
  [[nodiscard]] bool covers_unit(std::string_view pod, std::string_view device, std::string_view serial) const;
  /// Whether the rollout has one of its pods.
  [[nodiscard]] bool is_part_of(std::optional<RolloutId> rollout, Instant at) const;

 private:
  /// A time in which a device was in a pod, and held the hardware that is asked about.
  struct Tenure {
    std::string pod;
    Instant from = Instant::min();
    Instant until = Instant::max();
  };

  void select(History& history, const Selector& selector);
  void narrow_to_serials(History& history);

  std::set<std::string, std::less<>> pods_;
  /// By device. Empty if the pods are meant whole.
  std::multimap<std::string, Tenure, std::less<>> tenures_;
  std::set<std::string, std::less<>> serials_;
  std::multimap<RolloutId, std::string> rollouts_;
  /// With the pod.
  std::set<std::pair<RolloutId, std::string>> rollouts_for_others_;
};

/// Both ends are part of it.
struct Period {
  Instant since = Instant::min();
  Instant until = Instant::max();

  [[nodiscard]] bool holds(Instant at) const { return since <= at && at <= until; }
  [[nodiscard]] bool overlaps(Instant from, Instant to) const { return from <= until && since <= to; }
};

/// What the answers are narrowed by. What is empty narrows nothing, and a text may hold `*`.
struct Filter {
  Selection hardware;
  Period period;
  std::optional<RolloutId> rollout;
  std::vector<std::string> components;
  std::vector<std::string> versions;
  std::vector<std::string> people;
  std::vector<std::string> outcomes;
};

/// True if there are no patterns.
bool matches_any(const std::vector<std::string>& patterns, std::string_view text);

}  // namespace podwave::db
