#pragma once

#include <deque>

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
  void review(const Cohort& cohort);
  [[nodiscard]] std::string why_no_values(const Cohort& cohort) const;

  Post& post_;
  std::optional<std::size_t> reviewed_;
  Poll poll_;
  std::optional<Instant> pairs_due_;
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
    float mean = 0;
  };

  explicit BusyGauge(Post& post) : post_(post) {}

  void take(const Finding& finding);
  void advance(bool weighs_interruptions);
  [[nodiscard]] std::optional<Instant> wake() const;
  /// Null if there is none from shortly before.
  [[nodiscard]] const Reading* reading_before(Instant event) const;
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

 private:
  struct Counts {
    std::size_t counted = 0;
    std::size_t repeats = 0;
  };

  /// The start of what is still to be read, if anything is or will be.
  [[nodiscard]] std::optional<Instant> unread_from() const;
  void ask(Instant since);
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
  std::optional<Instant> read_until_;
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

  [[nodiscard]] std::span<const SiteGate> active_gates() const;
  [[nodiscard]] static Duration interval_of(const SiteGate& gate, const Course& course);
  void ask(const SiteGate& gate, Course& course);
  void enforce(const SiteGate& gate, Course& course);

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
