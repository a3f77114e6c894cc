#pragma once

#include <deque>
#include <functional>

#include "orchestrator/engine/sentinel_post.hpp"
#include "orchestrator/gates/interruption_tally.hpp"

// The Sentinel's parts, each in a file of its own. All of them have `take`, `advance` and `wake`.
namespace podwave::sentinel {

class PerformanceGate {
 public:
  explicit PerformanceGate(Post& post) : post_(post) {}

  void take(const Finding& finding);
  void advance();
  [[nodiscard]] std::optional<Instant> wake() const;
  /// Whether one of its updated pods may still give a value.
  [[nodiscard]] bool expects_more(const Cohort& cohort) const { return !open_pairs(cohort).empty(); }
  /// Whether it has yet to look for values that are due, since the wave began to close.
  [[nodiscard]] bool is_behind() const {
    return pairs_due_ && *pairs_due_ <= post_.now() && !poll_.is_answered_since(post_.closing_since());
  }

 private:
  struct Pair {
    std::size_t updated = 0;
    std::size_t untouched = 0;
    Instant due;
  };

  [[nodiscard]] std::vector<Pair> open_pairs(const Cohort& cohort) const;
  [[nodiscard]] bool lacks_value(const PodRecord& pod) const;
  void note_work(const std::map<PodId, double>& values);
  [[nodiscard]] bool is_warm(const Pair& pair) const;
  void review(const Cohort& cohort);
  [[nodiscard]] std::string why_no_values(const Cohort& cohort) const;

  Post& post_;
  std::optional<std::size_t> reviewed_;
  Poll poll_;
  std::optional<Instant> pairs_due_;
  /// Since when each pod has read above 0 without a break, as of the last good answer.
  std::map<PodId, Instant> working_since_;
  std::optional<Instant> last_read_;
  /// By position, the return after which this controller took the pod's values.
  std::map<std::size_t, Instant> measured_;
  std::string error_;
  std::string output_;
};

/// How busy the GPUs are: for weighing interruptions, and for a bake that asks for busy GPU-hours.
class BusyGauge {
 public:
  /// By DeviceId, from 0 to 1. Negative for a node that the answer lacked.
  struct Reading {
    Instant at;
    std::vector<float> shares;
  };

  explicit BusyGauge(Post& post) : post_(post) {}

  void take(const Finding& finding);
  void advance(bool weighs_interruptions);
  [[nodiscard]] std::optional<Instant> wake() const;
  /// Null if there is none from shortly before.
  [[nodiscard]] const Reading* reading_before(Instant event) const;
  /// Null if there is none.
  [[nodiscard]] const Reading* latest() const { return readings_.empty() ? nullptr : &readings_.back(); }
  [[nodiscard]] std::optional<Hold> hold() const;
  void pause_if_overdue();

 private:
  [[nodiscard]] double hours_wanted() const;
  [[nodiscard]] bool is_counting() const;
  [[nodiscard]] std::optional<Hold> hold_in_forecast() const;
  [[nodiscard]] std::optional<Instant> deadline_ahead() const;
  void read_jobs();
  void count(Instant at, double busy_gpus);

  Post& post_;
  Poll poll_;
  std::deque<Reading> readings_;
  /// The busy updated GPUs, when they were last counted in this bake.
  std::optional<Sample> last_count_;
  std::size_t counted_wave_ = 0;
  std::optional<Instant> counted_reading_;
  std::optional<Instant> wake_;
  std::string error_;
};

class InterruptionGate {
 public:
  InterruptionGate(Post& post, const BusyGauge& busy, const std::vector<WeighedInterruption>& weighed);

  void take(const Finding& finding);
  Answer take(std::span<const Interruption> reported);
  void advance();
  [[nodiscard]] std::optional<Instant> wake() const;
  /// Whether some platform has updated and untouched pods in service, or soon will.
  [[nodiscard]] bool is_comparing() const;
  [[nodiscard]] bool expects_more(const Cohort& cohort) const { return cohort.compared_until > post_.now(); }
  /// A wave does not close on what was read before its end.
  void catch_up();
  [[nodiscard]] std::optional<Hold> hold() const;
  /// A watch waits only so long for a query that fails.
  void pause_if_unread();
  /// After a resume or an amendment, since a person may have mended the cause.
  void wait_anew() { failing_since_.reset(); }
  /// Of the last reply that had series.
  [[nodiscard]] const std::string& output() const { return output_; }

 private:
  struct Counts {
    std::size_t counted = 0;
    std::size_t repeats = 0;
  };

  /// The start of what is still to be read, if anything is or will be.
  [[nodiscard]] std::optional<Instant> unread_from() const;
  void ask(Instant since);
  [[nodiscard]] bool needs_good_read() const;
  [[nodiscard]] Instant read_deadline() const;
  void save_progress();
  /// Adds how far the query has been read, and why no further.
  void note_reading(Verdict& verdict) const;
  [[nodiscard]] std::size_t count_silent(const Cohort& cohort) const;
  Counts weigh(std::vector<Interruption> events);
  [[nodiscard]] const Cohort* cohort_at_risk(const Interruption& event) const;
  [[nodiscard]] Exposure exposure_of(const Cohort& cohort, const BusyGauge::Reading* busy) const;
  InterruptionTally& tally_of(const std::string& platform);
  void review();
  [[nodiscard]] Verdict judge(const Cohort& cohort, const RateRatioTest& test) const;

  Post& post_;
  const BusyGauge& busy_;
  std::map<std::string, InterruptionTally> tallies_;
  std::optional<std::size_t> reviewed_;
  Poll poll_;
  std::optional<Instant> reviewed_busy_;
  std::optional<Instant> read_until_;
  /// What the standings hold of that, for the next controller.
  std::optional<Instant> saved_until_;
  /// Whether the last read failed.
  bool is_unread_ = false;
  std::optional<Instant> failing_since_;
  std::string error_;
  std::string output_;
};

/// The site's own queries and commands.
class SiteGates {
 public:
  explicit SiteGates(Post& post) : post_(post) {}

  void take(const Finding& finding);
  void advance();
  [[nodiscard]] std::optional<Instant> wake() const;
  /// A wave does not close on what was answered before its end.
  void catch_up();
  [[nodiscard]] std::optional<Hold> hold() const;
  /// Stores the latest answers, for a wave that closes.
  void keep_for_good();
  /// After a resume or an amendment only new answers count, since a person may have mended the cause.
  void forget() { courses_.clear(); }

 private:
  struct Course {
    Poll poll;
    std::optional<Verdict> verdict;
    std::string output;
    /// Those that a failure is put down to. An empty name is every platform.
    std::set<std::string> platforms;
    std::optional<Instant> undecided_since;
  };

  [[nodiscard]] std::vector<std::reference_wrapper<const SiteGate>> active_gates() const;
  [[nodiscard]] static Duration interval_of(const SiteGate& gate, const Course& course);
  void ask(const SiteGate& gate, Course& course);
  void enforce(const SiteGate& gate, Course& course);
  [[nodiscard]] Standing standing_after(const SiteGate& gate, const Verdict& answer) const;

  Post& post_;
  std::map<std::string, Course> courses_;
};

struct SiteVerdict {
  Verdict verdict;
  std::set<std::string> platforms;
};
/// Unless `is_closing`, a pod that has only just returned may lack its series.
SiteVerdict judge_answer(const Post& post, const SiteGate& gate, const Finding& finding, bool is_closing);

}  // namespace podwave::sentinel
