#include <algorithm>

#include <fmt/core.h>

#include "orchestrator/engine/admission_site_gates.hpp"
#include "orchestrator/engine/sentinel_parts.hpp"
#include "plans/base/text.hpp"

namespace podwave::sentinel {
namespace {

constexpr Duration longest_undecided = std::chrono::minutes{15};
constexpr std::string_view undecided_since_failing = "; since then it is undecided: ";

/// In one pass, so that what is filled in stays as it is.
std::string filled_in(std::string_view word, const std::map<std::string_view, std::string>& values) {
  std::string text;
  while (!word.empty()) {
    const auto found = std::ranges::find_if(values, [&](const auto& entry) { return word.starts_with(entry.first); });
    text += found == values.end() ? word.substr(0, 1) : std::string_view{found->second};
    word.remove_prefix(found == values.end() ? 1 : found->first.size());
  }
  return text;
}

/// An age or a count in the same words is the same cause.
bool has_new_cause(const Verdict& old, const Verdict& fresh) {
  const auto wording = [](std::string text) {
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text;
  };
  return wording(old.detail) != wording(fresh.detail);
}

ProgramCall call_of(const Post& post, const SiteGate& gate) {
  const Plan& plan = post.rollout.plan();
  std::vector<std::string> pods;
  for (const std::size_t position : post.updated_pods()) pods.push_back(plan.pods[position].name);
  std::ranges::sort(pods);
  const std::map<std::string_view, std::string> values{{"{rollout}", post.rollout.record().name},
                                                       {"{wave}", plan.waves[post.rollout.record().wave].name},
                                                       {"{pods}", join(pods, ",")}};
  ProgramCall call{.timeout = gate.timeout};
  for (const std::string& word : gate.command) call.words.push_back(filled_in(word, values));
  return call;
}

}  // namespace

std::vector<std::reference_wrapper<const SiteGate>> SiteGates::active_gates() const {
  const Rollout& rollout = post_.rollout;
  std::vector<std::reference_wrapper<const SiteGate>> gates;
  if (rollout.record().manner.approvals_given) return gates;
  const auto goes_on = [&](const Cohort& cohort) {
    return cohort.has_pods_to_go && rollout.halt_of(cohort.platform) == nullptr;
  };
  for (const SiteGate& gate : rollout.policy().site_gates) {
    // One that holds pods back is asked even if none is updated any more, or it could never pass.
    if (post_.has_updated_pods() ||
        (open_failure_of(rollout, gate) != nullptr && std::ranges::any_of(post_.cohorts(), goes_on))) {
      gates.emplace_back(gate);
    }
  }
  return gates;
}

/// Only a pass ends a failure.
Standing SiteGates::standing_after(const SiteGate& gate, const Verdict& answer) const {
  const Standing* old = post_.standing(Gate::site, gate.name, {});
  if (old == nullptr || old->verdict.kind != Verdict::Kind::fail || answer.kind != Verdict::Kind::undecided)
    return {.gate = Gate::site, .name = gate.name, .verdict = answer};
  Standing failed = *old;
  std::string& detail = failed.verdict.detail;
  detail = fmt::format("{}{}{}", detail.substr(0, detail.find(undecided_since_failing)), undecided_since_failing,
                       answer.detail);
  return failed;
}

Duration SiteGates::interval_of(const SiteGate& gate, const Course& course) {
  return course.undecided_since ? std::min(gate.every, poll_interval) : gate.every;
}

void SiteGates::ask(const SiteGate& gate, Course& course) {
  post_.recount();
  if (gate.command.empty()) return course.poll.ask(post_.site.inquirer, CurrentValues{gate.query}, post_.now());
  course.poll.ask(post_.site.inquirer, call_of(post_, gate), post_.now());
}

void SiteGates::take(const Finding& finding) {
  for (const SiteGate& gate : post_.rollout.policy().site_gates) {
    Course& course = courses_[gate.name];
    if (!course.poll.accept(finding)) continue;
    post_.recount();
    const auto& bake_ends = post_.rollout.record().bake_ends;
    SiteVerdict judged = judge_answer(post_, gate, finding, bake_ends && course.poll.is_answered_since(*bake_ends));
    const Verdict::Kind kind = judged.verdict.kind;
    course.verdict = std::move(judged.verdict);
    course.platforms = std::move(judged.platforms);
    course.output = finding.output;
    course.undecided_since =
        kind == Verdict::Kind::undecided ? sooner(course.undecided_since, post_.now()) : std::nullopt;
    // Its numbers differ from one answer to the next, and that alone is no news.
    const Standing* old = post_.standing(Gate::site, gate.name, {});
    const Standing fresh = standing_after(gate, *course.verdict);
    if (old == nullptr || old->verdict.kind != fresh.verdict.kind ||
        (kind != Verdict::Kind::pass && has_new_cause(old->verdict, fresh.verdict))) {
      post_.publish(fresh, course.output);
    }
  }
}

void SiteGates::enforce(const SiteGate& gate, Course& course) {
  if (!course.verdict || post_.only_observes(Gate::site, gate.on_fail)) return;
  if (course.verdict->kind == Verdict::Kind::fail) {
    if (gate.on_fail == OnFail::pause && post_.rollout.is_paused()) return;
    const std::string reason = fmt::format("the site's gate {} fails: {}", gate.name, course.verdict->detail);
    for (const std::string& platform : course.platforms) post_.enforce(Gate::site, gate.on_fail, platform, reason);
    // The platforms that go on are judged without those that were halted.
    if (gate.on_fail == OnFail::rollback) course = {};
  } else if (course.undecided_since && post_.now() >= *course.undecided_since + longest_undecided) {
    post_.pause(Gate::site, {},
                fmt::format("the site's gate {} has been undecided for {}: {}", gate.name,
                            format_duration(longest_undecided), course.verdict->detail),
                "mend the cause and resume");
  }
}

void SiteGates::advance() {
  for (const SiteGate& gate : active_gates()) enforce(gate, courses_[gate.name]);
  for (const SiteGate& gate : active_gates()) {
    Course& course = courses_[gate.name];
    if (course.poll.is_due(post_.now(), interval_of(gate, course))) ask(gate, course);
  }
}

std::optional<Instant> SiteGates::wake() const {
  std::optional<Instant> wake;
  for (const SiteGate& gate : active_gates()) {
    const auto course = courses_.find(gate.name);
    if (course != courses_.end()) wake = sooner(wake, course->second.poll.next(interval_of(gate, course->second)));
  }
  return wake;
}

void SiteGates::catch_up() {
  for (const SiteGate& gate : active_gates()) {
    Course& course = courses_[gate.name];
    if (!course.poll.is_open() && !course.poll.is_answered_since(post_.closing_since())) ask(gate, course);
  }
}

std::optional<Hold> SiteGates::hold() const {
  static const Course unasked;
  for (const SiteGate& gate : active_gates()) {
    const auto found = courses_.find(gate.name);
    const Course& course = found == courses_.end() ? unasked : found->second;
    // Another process, as for `podwave why`, knows only the stored standing.
    const Standing* stored = post_.standing(Gate::site, gate.name, {});
    if (stored != nullptr && stored->verdict.kind != Verdict::Kind::pass &&
        !post_.only_observes(Gate::site, gate.on_fail)) {
      const Verdict& verdict = course.verdict ? *course.verdict : stored->verdict;
      const Instant since = course.undecided_since.value_or(post_.closing_since());
      return Hold{.reason = fmt::format("the site's gate {} to pass: {}", gate.name, verdict.detail),
                  .since = since,
                  .until = std::max(since + longest_undecided, post_.now()),
                  .command = post_.override_command(Gate::site)};
    }
    if (!course.poll.is_answered_since(post_.closing_since())) {
      return Hold{.reason = fmt::format("the site's gate {} to answer", gate.name),
                  .since = post_.closing_since(),
                  .until = post_.answer_deadline(course.poll, gate.timeout)};
    }
  }
  return std::nullopt;
}

void SiteGates::keep_for_good() {
  for (const SiteGate& gate : active_gates()) {
    const Course& course = courses_.at(gate.name);
    const Standing standing = standing_after(gate, course.verdict.value());
    post_.publish(standing);
    post_.keep_for_good(standing, course.output);
  }
}

}  // namespace podwave::sentinel
