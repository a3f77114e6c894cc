#include "orchestrator/engine/sentinel.hpp"

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/statistical_rules.hpp"

namespace podwave {

using sentinel::Cohort;

class Sentinel::Gates {
 public:
  Gates(Site site, Rollout& rollout, const std::vector<WeighedInterruption>& weighed)
      : post_(site, rollout),
        rollout_(rollout),
        interruptions_(post_, busy_, weighed),
        policy_(rollout.record().policy),
        was_paused_(rollout.is_paused()) {}

  void take(const Finding& finding) {
    performance_.take(finding);
    busy_.take(finding);
    interruptions_.take(finding);
    site_gates_.take(finding);
  }

  Answer take(std::span<const Interruption> reported) { return interruptions_.take(reported); }

  void advance() {
    if (is_forecast() || is_over()) return;
    const bool is_amended = std::exchange(policy_, rollout_.record().policy) != rollout_.record().policy;
    if (is_amended || (was_paused_ && !rollout_.is_paused())) {
      site_gates_.forget();
      interruptions_.wait_anew();
    }
    post_.recount_if_due();
    site_gates_.advance();
    performance_.advance();
    interruptions_.advance();
    for_each_standing([&](const Cohort& cohort, const Standing& standing) { enforce(cohort, standing); });
    busy_.advance(interruptions_.is_comparing());
    was_paused_ = rollout_.is_paused();
  }

  std::optional<Hold> close_wave() {
    if (is_over()) return std::nullopt;
    post_.recount();
    if (is_forecast()) return busy_.hold();
    const std::size_t halts = rollout_.record().halts.size();
    advance();
    if (rollout_.record().halts.size() != halts)
      return Hold{.reason = "the halt to take effect", .since = post_.now(), .until = post_.now()};
    if (!rollout_.is_paused()) {
      interruptions_.catch_up();
      site_gates_.catch_up();
      pause_if_hopeless();
    }
    was_paused_ = rollout_.is_paused();
    if (was_paused_) return rollout_.hold();
    auto wait = hold();
    if (!wait) sum_up();
    return wait;
  }

  [[nodiscard]] std::optional<Hold> hold() const {
    if (is_over() || !rollout_.record().bake_ends) return std::nullopt;
    if (auto wait = busy_.hold(); wait || is_forecast()) return wait;
    std::optional<Hold> wait;
    for_each_standing([&](const Cohort& cohort, const Standing& standing) {
      if (wait || !has_to_clear(cohort, standing)) return;
      wait = Hold{.reason = fmt::format("{} to clear: {}", sentinel::title_of(standing), standing.verdict.detail),
                  .since = post_.closing_since(),
                  .until = post_.evidence_deadline(),
                  .command = post_.override_command(standing.gate)};
    });
    if (!wait) wait = site_gates_.hold();
    return wait ? wait : interruptions_.hold();
  }

  [[nodiscard]] std::optional<Instant> wake() const {
    if (is_over()) return std::nullopt;
    std::optional<Instant> wake;
    const auto wake_by = [&](std::optional<Instant> when) {
      if (when > post_.now()) wake = sooner(wake, when);
    };
    wake_by(busy_.wake());
    if (is_forecast()) return wake;
    wake_by(post_.next_recount());
    wake_by(performance_.wake());
    wake_by(interruptions_.wake());
    wake_by(site_gates_.wake());
    for (const Standing& standing : rollout_.record().standings) {
      const auto overridden = rollout_.record().overrides.find(standing.gate);
      if (overridden != rollout_.record().overrides.end()) wake_by(overridden->second);
    }
    if (rollout_.record().bake_ends <= std::optional{post_.now()} && hold()) wake_by(post_.evidence_deadline());
    return wake;
  }

 private:
  [[nodiscard]] bool is_forecast() const { return rollout_.is_forecast(); }
  /// Forward gates have no say in a rollout that a rollback has taken up again.
  [[nodiscard]] bool is_over() const { return rollout_.record().ended || rollout_.record().dormant > Duration{}; }

  /// Those of the statistical gates that are on, for the platforms that are judged.
  template <class Use>
  void for_each_standing(Use use) const {
    const Policy& policy = rollout_.policy();
    for (const Cohort& cohort : post_.cohorts()) {
      for (const Gate gate : {Gate::performance, Gate::interruptions}) {
        const bool is_on = gate == Gate::performance ? policy.performance.is_on : policy.interruptions.is_on;
        const Standing* standing = post_.standing(gate, {}, cohort.platform);
        if (is_on && standing != nullptr && post_.is_judged(cohort)) use(cohort, *standing);
      }
    }
  }

  void enforce(const Cohort& cohort, const Standing& standing) {
    if (standing.verdict.kind != Verdict::Kind::fail) return;
    post_.enforce(standing.gate, rollout_.policy().on_fail(standing.gate), cohort.platform,
                  fmt::format("{}: {}", standing.verdict.fault, standing.verdict.detail));
  }

  [[nodiscard]] bool has_to_clear(const Cohort& cohort, const Standing& standing) const {
    return standing.verdict.kind == Verdict::Kind::undecided && cohort.has_pods_to_go &&
           !rollout_.is_overridden(standing.gate) &&
           must_clear_after(rollout_.plan(), rollout_.policy(), standing.gate, rollout_.record().wave);
  }

  void pause_if_hopeless() {
    busy_.pause_if_overdue();
    interruptions_.pause_if_unread();
    for_each_standing([&](const Cohort& cohort, const Standing& standing) {
      if (!has_to_clear(cohort, standing)) return;
      const bool is_performance = standing.gate == Gate::performance;
      // What happened while no controller ran may yet clear it.
      if (is_performance ? performance_.is_behind() : interruptions_.hold().has_value()) return;
      const bool expects_more =
          is_performance ? performance_.expects_more(cohort) : interruptions_.expects_more(cohort);
      if (expects_more && post_.now() < post_.evidence_deadline()) return;
      const std::string cause = expects_more ? "has not within " + format_duration(rollout_.policy().evidence_deadline)
                                             : "no more evidence can come before it opens";
      post_.pause(standing.gate, cohort.platform,
                  fmt::format("{} must clear before the next wave, and {}: {}", sentinel::title_of(standing), cause,
                              standing.verdict.detail),
                  fmt::format("`{}`", rollout_.command("amend --policy FILE")));
    });
  }

  void sum_up() {
    const std::size_t wave = rollout_.record().wave;
    if (std::exchange(summed_up_, wave) == wave) return;
    site_gates_.keep_for_good();
    for_each_standing([&](const Cohort& /*cohort*/, const Standing& standing) {
      post_.keep_for_good(standing, standing.gate == Gate::interruptions ? interruptions_.output() : "");
      post_.announce(Event::Kind::wave, fmt::format("after wave {}, {}: {} ({})", rollout_.plan().waves[wave].name,
                                                    sentinel::title_of(standing), name_of(standing.verdict.kind),
                                                    standing.verdict.detail));
    });
  }

  sentinel::Post post_;
  Rollout& rollout_;
  sentinel::PerformanceGate performance_{post_};
  sentinel::BusyGauge busy_{post_};
  sentinel::InterruptionGate interruptions_;
  sentinel::SiteGates site_gates_{post_};
  std::shared_ptr<const Policy> policy_;
  bool was_paused_;
  std::optional<std::size_t> summed_up_;
};

Sentinel::Sentinel(Site site, Rollout& rollout, const std::vector<WeighedInterruption>& weighed)
    : gates_(std::make_unique<Gates>(site, rollout, weighed)) {}

Sentinel::~Sentinel() = default;

void Sentinel::take(const Finding& finding) {
  gates_->take(finding);
}

Answer Sentinel::take(std::span<const Interruption> reported) {
  return gates_->take(reported);
}

void Sentinel::advance() {
  gates_->advance();
}

std::optional<Hold> Sentinel::close_wave() {
  return gates_->close_wave();
}

std::optional<Hold> Sentinel::hold() const {
  return gates_->hold();
}

std::optional<Instant> Sentinel::wake() const {
  return gates_->wake();
}

}  // namespace podwave
