#pragma once

#include "orchestrator/engine/sentinel.hpp"
#include "orchestrator/engine/sooner.hpp"

// What the Sentinel's parts share.
namespace podwave::sentinel {

constexpr Duration poll_interval = std::chrono::minutes{1};

/// One question that is asked again and again, but never twice at once.
class Poll {
 public:
  [[nodiscard]] bool is_due(Instant now, Duration interval) const {
    return !open_ && (!asked_ || now >= *asked_ + interval);
  }
  [[nodiscard]] std::optional<Instant> next(Duration interval) const;
  void ask(Inquirer& inquirer, decltype(Inquiry::question) question, Instant now);
  /// Whether the finding is the answer that it waits for.
  bool accept(const Finding& finding);
  [[nodiscard]] bool is_open() const { return open_.has_value(); }
  [[nodiscard]] std::optional<Instant> asked() const { return asked_; }
  /// Whether it has the answer to a question that was asked no earlier.
  [[nodiscard]] bool is_answered_since(Instant since) const { return answered_ >= since; }

 private:
  std::optional<InquiryId> open_;
  std::optional<Instant> asked_;
  /// When the last question that has its answer was asked.
  std::optional<Instant> answered_;
};

/// One platform's pods, as they were last counted.
struct Cohort {
  std::string platform;
  /// In the plan's order.
  std::vector<std::size_t> positions;
  /// Those that have served with the release, in the order of their return.
  std::vector<std::size_t> returned;
  /// Some pod has served with the release, though it may have gone back and be waiting for another turn.
  bool has_served = false;
  bool has_updated_pods = false;
  bool has_pods_to_go = false;
  /// Between these, it has both updated and untouched pods.
  Instant compared_from = Instant::max();
  Instant compared_until = Instant::min();
};

/// The Sentinel's view of its rollout, and its ways to act on it.
class Post {
 public:
  Post(Sentinel::Site surroundings, Rollout& watched);

  [[nodiscard]] Instant now() const { return site.out.at; }
  /// Counts the pods again if any has changed. That is a pass over them all.
  void recount();
  /// Does so once 1% more are updated, or a minute after the last time.
  void recount_if_due();
  [[nodiscard]] std::optional<Instant> next_recount() const;
  /// Goes up with each count.
  [[nodiscard]] std::size_t edition() const { return edition_; }

  [[nodiscard]] const std::vector<Cohort>& cohorts() const { return cohorts_; }
  [[nodiscard]] bool is_judged(const Cohort& cohort) const {
    return cohort.has_served && rollout.halt_of(cohort.platform) == nullptr;
  }
  /// Whether `updated_pods` has any, without a pass over them.
  [[nodiscard]] bool has_updated_pods() const;
  /// The pods of judged platforms that run the release now.
  [[nodiscard]] std::vector<std::size_t> updated_pods() const;
  /// The pod's devices that have GPUs and may take jobs.
  [[nodiscard]] std::vector<DeviceId> serving_nodes(std::size_t position) const;
  [[nodiscard]] double false_halt_chance() const { return false_halt_chance_; }
  /// When the open wave had baked for its time.
  [[nodiscard]] Instant closing_since() const { return rollout.record().bake_ends.value_or(now()); }
  [[nodiscard]] Instant evidence_deadline() const { return closing_since() + rollout.policy().evidence_deadline; }
  /// By when a question that was asked then has timed out. `timeout` is in real time.
  [[nodiscard]] Instant answer_deadline(const Poll& poll, std::chrono::seconds timeout = std::chrono::minutes{1}) const;

  /// Null if there is none.
  [[nodiscard]] const Standing* standing(Gate gate, const std::string& name, const std::string& platform) const;
  /// Stores it if it reads differently from the last, and keeps it for good if its kind is another.
  void publish(const Standing& standing, const std::string& output = {});
  void keep_for_good(const Standing& standing, const std::string& output = {});
  void announce(Event::Kind kind, std::string text);

  [[nodiscard]] bool only_observes(Gate gate, OnFail on_fail) const;
  /// Pauses the rollout or halts the platform for a gate that fails, as the policy says.
  void enforce(Gate gate, OnFail on_fail, const std::string& platform, const std::string& reason);
  /// `remedy` is one more way on, or empty.
  void pause(Gate gate, const std::string& platform, const std::string& reason, std::string_view remedy = {});
  [[nodiscard]] std::string override_command(Gate gate) const;

  Sentinel::Site site;
  Rollout& rollout;

 private:
  void count();
  [[nodiscard]] bool runs_release(std::size_t position) const;
  [[nodiscard]] std::size_t count_updated() const;

  std::vector<Cohort> cohorts_;
  std::shared_ptr<const Policy> policy_;
  double false_halt_chance_ = 0;
  std::size_t edition_ = 0;
  std::size_t revision_ = 0;
  std::size_t updated_ = 0;
  Instant counted_at_;
};

/// "performance on PLATFORM", or "the site's gate NAME".
std::string title_of(const Standing& standing);

}  // namespace podwave::sentinel
