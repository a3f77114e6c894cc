#pragma once

#include <span>

#include "db/sqlite.hpp"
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
  /// The id of the first entry that is altered, or missing from the middle of the chain.
  std::optional<std::int64_t> first_broken_link();

 private:
  Connection& connection_;
};

}  // namespace podwave::db
