#include "cli/render/progress_view.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/render/layout.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

std::string without_hyphens(std::string_view name) {
  std::string text{name};
  std::ranges::replace(text, '-', ' ');
  return text;
}

std::string words_in(Purpose purpose, PodState state) {
  if (purpose == Purpose::rollback && state == PodState::updating) return "going back";
  if (purpose == Purpose::rollback && state == PodState::updated) return "taken back";
  if (purpose == Purpose::repair && state == PodState::updating) return "being repaired";
  if (purpose == Purpose::repair && state == PodState::validated) return "repaired";
  if (purpose == Purpose::adoption && state == PodState::current) return "adopted";
  return words_for(state);
}

std::string bar_of(const Summary& wave) {
  constexpr std::size_t width = 20;
  const auto cells = [&](std::size_t pods) { return wave.pods == 0 ? 0 : pods * width / wave.pods; };
  const std::size_t out =
      wave.count(PodState::draining) + wave.count(PodState::updating) + wave.count(PodState::rolling_back);
  std::string bar(cells(wave.finished()), '#');
  bar.resize(cells(wave.finished() + out), '>');
  bar.resize(width, '.');
  return "[" + bar + "]";
}

std::string describe_bake(const RolloutRecord& record, Instant now) {
  if (!record.bake_ends || record.ended || !record.plan->is_update() || record.dormant > Duration{}) return "";
  std::string text = *record.bake_ends > now ? "; bakes for another " + format_duration(*record.bake_ends - now)
                                             : "; waits for the gates";
  if (const double wanted = busy_hours_after(*record.plan, *record.policy, record.wave); wanted > 0)
    text += fmt::format("; busy for {} of {:.10g} GPU-hours", format_hours(record.busy_gpu_time), wanted);
  return text;
}

std::string as_stopwatch(Duration elapsed) {
  const std::chrono::hh_mm_ss time{std::chrono::floor<std::chrono::seconds>(std::max(elapsed, Duration{}))};
  return fmt::format("{}:{:02}:{:02}", time.hours().count(), time.minutes().count(), time.seconds().count());
}

}  // namespace

std::string describe_asker(const Asker& asker) {
  std::vector<std::string> parts{asker.person, asker.reason, asker.ticket};
  std::erase(parts, "");
  return parts.empty() ? "" : fmt::format(" [{}]", join(parts, "; "));
}

std::string heading_of(const RolloutRecord& record, Instant now, int clock_speed) {
  std::string text = fmt::format("{}: {}, {} {}", title_of(record), words_for(record.state),
                                 record.ended ? "after" : "for", format_duration(duration_of(record, now)));
  if (const auto left = time_left(record, now)) {
    text += *left < std::chrono::minutes{1}
                ? "; due to end"
                : "; about " + format_duration(std::chrono::round<std::chrono::minutes>(*left)) + " left";
  }
  return clock_speed > 1 ? fmt::format("{} (site time, {}x)", text, clock_speed) : text;
}

std::string describe_wave(const RolloutRecord& record, std::size_t wave, const Summary& summary, Instant now) {
  std::string doing = describe_counts(summary, record.plan->purpose);
  if (wave == record.wave) doing += describe_bake(record, now);
  const WaveRule* rule = record.policy->wave(record.plan->waves[wave].name);
  const bool is_approved = rule == nullptr || rule->approval == Approval::none || record.manner.approvals_given ||
                           record.approved_waves.contains(rule->name);
  return !is_approved && summary.count(PodState::pending) > 0 ? doing + "; needs approval" : doing;
}

Lines describe_progress(const RolloutSnapshot& rollout, Instant now, int clock_speed) {
  const RolloutRecord& record = rollout.record;
  Table table;
  for (std::size_t wave = 0; wave < record.plan->waves.size(); ++wave) {
    const Summary summary = summarise(rollout, now, wave);
    table.add({record.plan->waves[wave].name, bar_of(summary),
               fmt::format("{}/{}", with_commas(summary.finished()), with_commas(summary.pods)),
               describe_wave(record, wave, summary, now)});
  }
  Lines lines{{heading_of(record, now, clock_speed), tone_of(record)}};
  append(lines, table.lines());
  return lines;
}

Line describe_entry(const db::JournalEntry& entry, std::optional<Instant> started) {
  std::string subject = entry.device.empty() ? entry.pod : entry.device;
  if (!entry.step.empty() && entry.kind != Event::Kind::request) subject += " " + entry.step;
  if (!entry.component.empty()) subject += " of " + entry.component;
  return {fmt::format("[{}] {}{}{}{}", started ? as_stopwatch(entry.at - *started) : format_instant(entry.at), subject,
                      subject.empty() ? "" : ": ", entry.text, describe_asker(entry.asker)),
          tone_of(entry.kind)};
}

Tone tone_of(Event::Kind kind) {
  using enum Event::Kind;
  if (kind == rollout || kind == wave || kind == request) return Tone::strong;
  if (kind == pause || kind == quarantine || kind == outside) return Tone::warning;
  return kind == halt ? Tone::bad : Tone::plain;
}

std::string describe_counts(const Summary& summary, Purpose purpose) {
  std::vector<std::string> counts;
  const auto add = [&](const auto& entry) {
    counts.push_back(with_commas(entry.second) + " " + words_in(purpose, entry.first));
  };
  // The finished first, then the others from the furthest along.
  const auto first_final = summary.by_state.lower_bound(PodState::updated);
  std::for_each(first_final, summary.by_state.end(), add);
  std::for_each(std::make_reverse_iterator(first_final), summary.by_state.rend(), add);
  return join(counts);
}

std::string words_for(PodState state) {
  return without_hyphens(name_of(state));
}

std::string words_for(RolloutState state) {
  return without_hyphens(name_of(state));
}

std::string title_of(const RolloutRecord& rollout) {
  const Purpose purpose = rollout.plan->purpose;
  const bool is_told = rollout.plan->is_update() || rollout.name.starts_with(name_of(purpose));
  return fmt::format("Rollout {}{}", rollout.name, is_told ? "" : fmt::format(" ({})", name_of(purpose)));
}

Duration duration_of(const RolloutRecord& rollout, Instant now) {
  return rollout.ended.value_or(now) - rollout.started - rollout.dormant;
}

Tone tone_of(const RolloutRecord& rollout) {
  if (rollout.state == RolloutState::rolled_back) return Tone::warning;
  if (!rollout.halts.empty()) return Tone::bad;
  if (rollout.state == RolloutState::paused) return Tone::warning;
  return rollout.state == RolloutState::completed ? Tone::good : Tone::strong;
}

}  // namespace podwave::cli
