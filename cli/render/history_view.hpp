#pragma once

#include "cli/render/sheet.hpp"
#include "db/audit/events.hpp"
#include "db/audit/verdict_search.hpp"

// Each answers one kind of question. A table has fewer columns than JSON and CSV, and folds rows that are alike.
namespace podwave::cli {

/// An event's step, its text, and who asked for it.
std::string story_of(const db::JournalEntry& event);

void list_events(db::History& history, const db::Filter& filter, const db::EventQuestion& question, Sheet& sheet);
void list_requests(db::History& history, const db::Filter& filter, const db::EventQuestion& question, Sheet& sheet);
void list_verdicts(db::History& history, const db::Filter& filter, const db::VerdictQuestion& question, Sheet& sheet);
void list_pods(db::History& history, const db::Filter& filter, Sheet& sheet);

/// Verdicts with their figures, their limits and what the tools printed.
void print_evidence(db::History& history, const db::Filter& filter, const db::VerdictQuestion& question,
                    const Times& times, const Console& console);

void list_versions(db::History& history, const db::Filter& filter, Sheet& sheet);
void list_changes(db::History& history, const db::Filter& filter, Sheet& sheet);
/// These two are of the moment that the filter's period is.
void list_versions_at(db::History& history, const db::Filter& filter, Sheet& sheet, const Console& console);
Lines describe_versions_at(db::History& history, const db::Filter& filter, const Times& times,
                           std::optional<std::size_t> most_groups);

}  // namespace podwave::cli
