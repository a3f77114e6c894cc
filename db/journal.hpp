#pragma once

#include <array>
#include <span>

#include "db/connection.hpp"
#include "orchestrator/decision.hpp"

namespace podwave::db {

/// An event as it is stored: by names, and chained to the one before it.
struct JournalEntry {
  std::int64_t id = 0;
  Instant at;
  Event::Kind kind{};
  std::optional<RolloutId> rollout;
  std::string pod;
  std::string device;
  std::string step;
  std::string component;
  std::string text;
  Asker asker;
  std::string outcome;
  /// With commas between them.
  std::string named_pods;
};

/// From a query of all the columns of `events`.
bool read_entry(Rows& rows, JournalEntry& entry);

/// The columns of an event that its hash covers, as they are stored.
struct ChainLink {
  std::int64_t id = 0;
  std::int64_t at = 0;
  std::string_view kind;
  std::optional<std::int64_t> rollout;
  /// From `pod` to `named_pods`.
  std::array<std::string_view, 10> texts;

  [[nodiscard]] std::string hash_after(std::string_view previous_hash) const;
};

/// The site's append-only history. Each entry's hash covers the entry and the previous hash.
class Journal {
 public:
  explicit Journal(Connection& connection) : connection_(connection) {}

  /// Gives the entries their ids.
  void append(std::span<JournalEntry> entries);
  [[nodiscard]] std::int64_t last_id();
  /// The entries that an operator follows, without each step's detail: the site's, and one rollout's or all.
  std::vector<JournalEntry> headlines(std::optional<RolloutId> rollout, std::int64_t after_id = 0);

 private:
  Connection& connection_;
};

}  // namespace podwave::db
