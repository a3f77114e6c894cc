#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/interruption_series.hpp"
#include "orchestrator/gates/statistical_rules.hpp"

// How the interruption gate reads its query. What it makes of the events is in sentinel_interruptions.cpp.
namespace podwave::sentinel {
namespace {

/// Samples may reach the server this long after their time, so each poll reads as far back again.
constexpr Duration overlap = std::chrono::minutes{5};
constexpr Duration longest_unread = std::chrono::minutes{15};
/// How far the query has been read is stored no more often, so that a quiet watch writes next to nothing.
constexpr Duration save_interval = std::chrono::minutes{30};
constexpr std::string_view progress_figure = "read_until_unix_seconds";
constexpr std::string_view unread_remark = "; events are unread, because the `interruptions` query fails: ";

void note_progress(Verdict& verdict, Instant read_until) {
  std::erase_if(verdict.figures, [](const Figure& figure) { return figure.name == progress_figure; });
  const auto seconds = std::chrono::floor<std::chrono::seconds>(read_until.time_since_epoch());
  verdict.figures.push_back({std::string{progress_figure}, static_cast<double>(seconds.count())});
}

std::optional<Instant> stored_progress(const RolloutRecord& record) {
  std::optional<Instant> read_until;
  for (const Standing& standing : record.standings) {
    const auto figure = std::ranges::find(standing.verdict.figures, progress_figure, &Figure::name);
    if (standing.gate != Gate::interruptions || figure == standing.verdict.figures.end()) continue;
    read_until = std::max(read_until, std::optional{Instant{std::chrono::seconds{std::llround(figure->value)}}});
  }
  return read_until;
}

/// From what is stored, which is all that another process knows, as for `podwave why`.
std::string why_unread(const RolloutRecord& record) {
  for (const Standing& standing : record.standings) {
    const std::size_t start = standing.verdict.detail.find(unread_remark);
    if (standing.gate == Gate::interruptions && start != std::string::npos)
      return standing.verdict.detail.substr(start);
  }
  return {};
}

}  // namespace

InterruptionGate::InterruptionGate(Post& post, const BusyGauge& busy, const std::vector<WeighedInterruption>& weighed)
    : post_(post), busy_(busy), read_until_(stored_progress(post.rollout.record())), saved_until_(read_until_) {
  const Fleet& fleet = post_.site.fleet;
  for (const WeighedInterruption& each : weighed) tally_of(fleet[fleet[each.event.device].pod].platform).add(each);
}

std::optional<Instant> InterruptionGate::unread_from() const {
  std::optional<Instant> from;
  if (!post_.rollout.policy().interruptions.is_on || !has_query(post_.site.fleet, &Prometheus::interruptions))
    return from;
  for (const Cohort& cohort : post_.cohorts()) {
    const Instant start = read_until_ ? std::max(cohort.compared_from, *read_until_ - overlap) : cohort.compared_from;
    if (post_.is_judged(cohort) && start < cohort.compared_until) from = sooner(from, start);
  }
  return from;
}

void InterruptionGate::ask(Instant since) {
  poll_.ask(post_.site.inquirer, PastValues{post_.site.fleet.prometheus->interruptions, since}, post_.now());
}

void InterruptionGate::advance() {
  const BusyGauge::Reading* busy = busy_.latest();
  const bool is_busy_new = busy != nullptr && std::exchange(reviewed_busy_, busy->at) != busy->at;
  if (reviewed_ != post_.edition() || is_busy_new) review();
  const auto from = unread_from();
  if (from && *from + poll_interval <= post_.now() && poll_.is_due(post_.now(), poll_interval)) ask(*from);
}

std::optional<Instant> InterruptionGate::wake() const {
  const auto from = unread_from();
  return from ? std::max(std::optional{*from + poll_interval}, poll_.next(poll_interval)) : std::nullopt;
}

void InterruptionGate::catch_up() {
  if (hold() && !poll_.is_open() && !poll_.is_answered_since(post_.closing_since())) ask(*unread_from());
}

/// After a watch no comparison follows that could make up for what was missed.
bool InterruptionGate::needs_good_read() const {
  const InterruptionRule& rule = post_.rollout.policy().interruptions;
  if (post_.only_observes(Gate::interruptions, rule.on_fail)) return false;
  const auto& waves = post_.rollout.plan().waves;
  const std::size_t wave = post_.rollout.record().wave;
  if (wave + 1 < waves.size()) return waves[wave + 1].name == holdback_wave;
  return waves[wave].name != holdback_wave && rule.watch > Duration{};
}

Instant InterruptionGate::read_deadline() const {
  return std::max(failing_since_.value_or(post_.closing_since()), post_.closing_since()) + longest_unread;
}

void InterruptionGate::pause_if_unread() {
  if (!failing_since_ || post_.now() < read_deadline() || !needs_good_read() || !hold()) return;
  post_.pause(Gate::interruptions, {},
              fmt::format("the watch cannot end on unread events, and the `interruptions` query has failed for {}: {}",
                          format_duration(longest_unread), error_),
              "mend the cause and resume");
}

std::optional<Hold> InterruptionGate::hold() const {
  const auto from = unread_from();
  if (!from || *from >= post_.now()) return std::nullopt;
  const bool is_answered = poll_.is_answered_since(post_.closing_since());
  if (is_answered && (read_until_ >= post_.closing_since() || !needs_good_read())) return std::nullopt;
  if (const std::string cause = why_unread(post_.rollout.record()); needs_good_read() && !cause.empty()) {
    return Hold{.reason = "the latest interruptions to be read" + cause,
                .since = post_.closing_since(),
                .until = std::max(read_deadline(), post_.now()),
                .command = post_.override_command(Gate::interruptions)};
  }
  return Hold{.reason = "the latest interruptions to be read",
              .since = post_.closing_since(),
              .until = post_.answer_deadline(poll_)};
}

void InterruptionGate::take(const Finding& finding) {
  if (!poll_.accept(finding)) return;
  std::string error = why_no_interruptions(finding);
  const bool was_unread = std::exchange(is_unread_, !finding.error.empty());
  failing_since_ = is_unread_ ? sooner(failing_since_, post_.now()) : std::nullopt;
  if (!is_unread_) read_until_ = poll_.asked();
  if (!finding.series.empty()) output_ = finding.output;
  // The first of a run of errors is kept, so that its wording does not make news of each.
  const bool is_news = error_.empty() != error.empty() || was_unread != is_unread_;
  if (is_news) error_ = std::move(error);
  if (weigh(interruptions_in(finding, *post_.site.fleet.prometheus)).counted > 0 || is_news) review();
  save_progress();
}

void InterruptionGate::save_progress() {
  if (!read_until_) return;
  Instant began = *read_until_;
  for (const Cohort& cohort : post_.cohorts()) began = std::min(began, cohort.compared_from);
  if (*read_until_ < saved_until_.value_or(began) + save_interval) return;
  saved_until_ = read_until_;
  for (const Cohort& cohort : post_.cohorts()) {
    const Standing* stored = post_.standing(Gate::interruptions, {}, cohort.platform);
    if (stored == nullptr || !post_.is_judged(cohort)) continue;
    Standing standing = *stored;
    note_progress(standing.verdict, *saved_until_);
    post_.rollout.set_standing(std::move(standing));
  }
}

void InterruptionGate::note_reading(Verdict& verdict) const {
  if (saved_until_) note_progress(verdict, *saved_until_);
  if (!error_.empty())
    verdict.detail += std::string{is_unread_ ? unread_remark : "; the `interruptions` query fails: "} + error_;
}

}  // namespace podwave::sentinel
