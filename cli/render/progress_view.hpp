#pragma once

#include "cli/render/console.hpp"
#include "db/journal.hpp"
#include "orchestrator/summary.hpp"

namespace podwave::cli {

/// A heading with the time estimate, and a bar for each wave.
Lines describe_progress(const RolloutSnapshot& rollout, Instant now, int clock_speed);

/// "Rollout new: running, for 2h 5m; about 6h left".
std::string heading_of(const RolloutRecord& record, Instant now, int clock_speed);
/// What the wave's pods are doing, and what it waits for.
std::string describe_wave(const RolloutRecord& record, std::size_t wave, const Summary& summary, Instant now);

/// "[1:05:12] p003: updated in 53m 20s", with the time counted from the rollout's start if that is given.
Line describe_entry(const db::JournalEntry& entry, std::optional<Instant> started);

/// " [person; reason; ticket]", or empty.
std::string describe_asker(const Asker& asker);

/// "4 updated, 2 staging".
std::string describe_counts(const Summary& summary, Purpose purpose);
std::string words_for(PodState state);
std::string words_for(RolloutState state);
/// "Rollout NAME", with what it is for unless it is an update or the name says so.
std::string title_of(const RolloutRecord& rollout);
/// Without the time between its end and a later rollback.
Duration duration_of(const RolloutRecord& rollout, Instant now);
Tone tone_of(const RolloutRecord& rollout);
Tone tone_of(Event::Kind kind);

}  // namespace podwave::cli
