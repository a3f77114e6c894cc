#include <algorithm>

#include <fmt/core.h>

#include "cli/app/site_history.hpp"
#include "cli/commands/audit.hpp"
#include "cli/render/history_view.hpp"
#include "db/audit/catalogue.hpp"
#include "db/audit/free_query.hpp"
#include "plans/base/text.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {
namespace {

using Words = std::vector<std::string_view>;

/// A flag that only one kind of answer has says which is meant.
Topic topic_of(const HistoryOptions& options) {
  if (options.topic) return *options.topic;
  if (!options.at.empty() || !options.versions.empty()) return Topic::versions;
  if (options.evidence || options.gate) return Topic::verdicts;
  return options.actions.empty() ? Topic::events : Topic::requests;
}

void refuse_unfitting_flags(const HistoryOptions& options, Topic topic) {
  using enum Topic;
  const auto allow = [&](std::string_view flag, bool is_given, std::initializer_list<Topic> topics) {
    if (!is_given) return;
    if (options.sql) throw InputError{fmt::format("{} does not go with --sql; say it in the query", flag)};
    if (std::ranges::count(topics, topic) > 0) return;
    std::vector<std::string> names;
    std::ranges::transform(topics, std::back_inserter(names), [](Topic one) { return std::string{name_of(one)}; });
    throw InputError{fmt::format("{} does not go with `history {}`; it is for {}", flag, name_of(topic), join(names))};
  };
  allow("--component", !options.components.empty(), {events, versions, changes});
  allow("--version", !options.versions.empty(), {versions, changes});
  allow("--person", !options.people.empty(), {events, requests, versions, changes, pods});
  allow("--kind", !options.kinds.empty(), {events});
  allow("--detail", options.detail, {events});
  allow("--step", !options.steps.empty(), {events, verdicts});
  allow("--action", !options.actions.empty(), {requests});
  allow("--gate", options.gate.has_value(), {verdicts});
  allow("--evidence", options.evidence, {verdicts});
  allow("--at", !options.at.empty(), {versions});
  const bool has_cause = !options.rollout.empty() || !options.people.empty() || !options.outcomes.empty();
  if (has_cause && !options.at.empty()) throw InputError{"--at does not go with --rollout, --person or --outcome"};
  const bool has_filter = has_cause || options.topic || !options.selector.empty() || !options.serials.empty() ||
                          !options.since.empty() || !options.until.empty() || !options.zone.empty();
  if (has_filter && options.sql) throw InputError{"--sql takes no topic, filter or time zone; say it in the query"};
}

template <NamedEnum E>
Words words_of() {
  const auto names = enum_names(E{});
  return {names.begin(), names.end()};
}

Words outcomes_of(Topic topic) {
  if (topic == Topic::requests) return {"granted", "refused"};
  if (topic == Topic::verdicts) return words_of<Verdict::Kind>();
  if (topic == Topic::pods) return words_of<PodState>();
  if (topic != Topic::events) return {"found", "rollout", "rollback", "outside", "swap", "alongside", "unread"};
  Words all{"done", "failed", "retried", "completed", "halted", "aborted"};
  for (const Topic other : {Topic::requests, Topic::verdicts, Topic::pods, Topic::changes})
    std::ranges::copy(outcomes_of(other), std::back_inserter(all));
  return all;
}

/// A slip must not pass for an empty answer.
void require_known(std::string_view flag, const std::vector<std::string>& values, const Words& known) {
  for (const std::string& value : values) {
    if (std::ranges::any_of(known, [&](std::string_view word) { return matches_pattern(value, word); })) continue;
    throw InputError{printable(fmt::format("{}: there is no `{}`; {}", flag, value, suggest(value, known)))};
  }
}

void require_known_words(db::History& history, const HistoryOptions& options, Topic topic) {
  require_known("--outcome", options.outcomes, outcomes_of(topic));
  require_known("--kind", options.kinds, words_of<Event::Kind>());
  require_known("--action", options.actions,
                {"apply",    "validate", "repair",   "quarantine",    "adopt", "continue", "pause",   "resume",
                 "abort",    "stop",     "retry",    "skip",          "hold",  "unhold",   "approve", "amend",
                 "override", "permit",   "rollback", "interruptions", "trust", "import",   "prune",   "fence"});
  if (options.components.empty()) return;
  const std::set<std::string> components = db::known_components(history);
  require_known("--component", options.components, {components.begin(), components.end()});
}

db::Period period_of(const HistoryOptions& options, const Times& times, Instant now) {
  if (!options.at.empty()) {
    if (times.start_of("--at", options.at) > now)
      throw InputError{fmt::format("--at is in the future; the history reaches to {}", times.to_the_second(now))};
    const Instant at = std::min(times.end_of("--at", options.at), now);
    return {at, at};
  }
  db::Period period;
  if (!options.since.empty()) period.since = times.start_of("--since", options.since);
  if (!options.until.empty()) period.until = times.end_of("--until", options.until);
  if (period.since > period.until) throw InputError{"--since is after --until"};
  return period;
}

/// "boot" is any role's.
std::vector<std::string> steps_of(const HistoryOptions& options) {
  std::vector<std::string> patterns = options.steps;
  for (std::string& pattern : patterns) {
    if (pattern.find('.') == std::string::npos) pattern.insert(0, "*.");
  }
  std::ranges::copy(options.steps, std::back_inserter(patterns));
  return patterns;
}

db::EventQuestion event_question(const HistoryOptions& options, const db::Filter& filter, const Sheet& sheet) {
  db::EventQuestion question{.steps = steps_of(options), .limit = sheet.limit()};
  for (const std::string_view kind : words_of<Event::Kind>()) {
    if (!options.kinds.empty() && db::matches_any(options.kinds, kind))
      question.kinds.insert(*parse_enum<Event::Kind>(kind));
  }
  // Whoever names one of these means its steps too.
  question.wants_detail = options.detail || filter.hardware.is_of_devices() || !options.components.empty() ||
                          !options.steps.empty() || !options.outcomes.empty() ||
                          (!question.kinds.empty() && *question.kinds.rbegin() >= Event::Kind::intent);
  return question;
}

std::optional<std::size_t> limit_of(const HistoryOptions& options, bool is_table, bool is_of_devices) {
  constexpr std::size_t rows_for_a_person = 200;
  constexpr std::size_t blocks_for_a_person = 20;
  if (options.limit) return *options.limit > 0 ? options.limit : std::nullopt;
  if (!is_table || options.sql) return std::nullopt;
  if (options.evidence || !options.at.empty()) return blocks_for_a_person;
  // A device's story is told whole.
  return is_of_devices ? std::nullopt : std::optional{rows_for_a_person};
}

void answer(db::History& history, const HistoryOptions& options, const db::Filter& filter, Sheet& sheet,
            const Console& console) {
  const db::VerdictQuestion of_verdicts{options.gate, steps_of(options), sheet.limit()};
  switch (topic_of(options)) {
    case Topic::events:
      return list_events(history, filter, event_question(options, filter, sheet), sheet);
    case Topic::requests:
      return list_requests(history, filter, {{Event::Kind::request}, options.actions, false, sheet.limit()}, sheet);
    case Topic::versions:
      if (options.at.empty()) return list_versions(history, filter, sheet);
      if (!sheet.is_table()) return list_versions_at(history, filter, sheet, console);
      return console.result(describe_versions_at(history, filter, sheet.times(), sheet.limit()));
    case Topic::changes:
      return list_changes(history, filter, sheet);
    case Topic::verdicts:
      if (options.evidence) return print_evidence(history, filter, of_verdicts, sheet.times(), console);
      return list_verdicts(history, filter, of_verdicts, sheet);
    case Topic::pods:
      return list_pods(history, filter, sheet);
  }
}

}  // namespace

ExitCode run_history(const HistoryOptions& options, const Console& console) {
  if (options.csv && console.wants_json()) throw InputError{"choose one of --csv and --json"};
  refuse_unfitting_flags(options, topic_of(options));
  const auto history = require_history(options.database, console);
  require_known_words(*history, options, topic_of(options));
  const Times times{options.zone, history->now()};
  const db::Filter filter{{*history, options.selector, options.serials},
                          period_of(options, times, history->now()),
                          options.rollout.empty() ? std::nullopt : std::optional{history->named(options.rollout).id},
                          options.components,
                          options.versions,
                          options.people,
                          options.outcomes};
  Sheet::Format format = options.csv ? Sheet::Format::csv : Sheet::Format::table;
  if (console.wants_json()) format = Sheet::Format::json;
  Sheet sheet{console, format, times,
              limit_of(options, format == Sheet::Format::table, filter.hardware.is_of_devices())};
  if (options.sql) {
    sheet.keep_empty_columns();
    db::run_free_query(history->connection(), *options.sql, sheet);
    sheet.finish();
  } else {
    answer(*history, options, filter, sheet, console);
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
