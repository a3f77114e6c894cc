#pragma once

#include <span>

#include "db/connection.hpp"
#include "orchestrator/records.hpp"

// Job interruptions from the site's own records, kept whether or not a rollout is under way.
namespace podwave::db {

/// A time for which the records are whole: in it, no entry means no interruption.
struct Watch {
  Instant since;
  Instant until;
  std::string source;
};

/// Returns how many of them were not known.
std::size_t log_interruptions(Connection& connection, const Fleet& fleet, std::span<const Interruption> events,
                              const Watch& watch, Instant now);
/// Empty if nothing has come from that source.
std::optional<Instant> watched_until(Connection& connection, std::string_view source);

}  // namespace podwave::db
