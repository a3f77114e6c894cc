#include "db/journal.hpp"

#include "plans/base/concat.hpp"
#include "plans/base/digest.hpp"

namespace podwave::db {
namespace {

std::string hash_of(const JournalEntry& entry, std::string_view previous_hash) {
  std::string bytes =
      concat(previous_hash, " ", std::to_string(entry.id), " ", std::to_string(entry.at.time_since_epoch().count()),
             " ", name_of(entry.kind), " ", std::to_string(entry.rollout.value_or(RolloutId{}).index()));
  bytes.reserve(2 * bytes.size() + entry.text.size());
  // Lengths keep one field's end from passing as the next one's start.
  for (const std::string* field : {&entry.pod, &entry.device, &entry.step, &entry.component, &entry.text,
                                   &entry.asker.person, &entry.asker.reason, &entry.asker.ticket}) {
    append(bytes, " ", std::to_string(field->size()), ":", *field);
  }
  return sha256(bytes);
}

bool read_next(Rows& rows, JournalEntry& entry, std::string& hash) {
  return rows.next(entry.id, entry.at, entry.kind, entry.rollout, entry.pod, entry.device, entry.step, entry.component,
                   entry.text, entry.asker.person, entry.asker.reason, entry.asker.ticket, hash);
}

}  // namespace

void Journal::append(std::span<JournalEntry> entries) {
  if (entries.empty()) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  std::int64_t id = 0;
  std::string hash;
  connection_.query("SELECT id, hash FROM events ORDER BY id DESC LIMIT 1").next(id, hash);
  for (JournalEntry& entry : entries) {
    entry.id = ++id;
    hash = hash_of(entry, hash);
    connection_.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry.id, entry.at, entry.kind,
                    entry.rollout, entry.pod, entry.device, entry.step, entry.component, entry.text, entry.asker.person,
                    entry.asker.reason, entry.asker.ticket, hash);
  }
  transaction.commit();
}

std::int64_t Journal::last_id() {
  std::int64_t id = 0;
  connection_.query("SELECT max(id) FROM events").next(id);
  return id;
}

std::vector<JournalEntry> Journal::headlines(std::optional<RolloutId> rollout, std::int64_t after_id) {
  auto rows = connection_.query(
      "SELECT * FROM events INDEXED BY headlines WHERE coalesce(rollout = ?, TRUE) AND id > ? "
      "AND kind != 'intent' AND kind != 'step' AND kind != 'verdict' ORDER BY id",
      rollout, after_id);
  std::vector<JournalEntry> entries;
  std::string hash;
  for (JournalEntry entry; read_next(rows, entry, hash);) entries.push_back(entry);
  return entries;
}

std::optional<std::int64_t> Journal::first_broken_link() {
  auto rows = connection_.query("SELECT * FROM events ORDER BY id");
  std::string previous;
  std::string hash;
  JournalEntry entry;
  for (std::int64_t expected = 1; read_next(rows, entry, hash); ++expected) {
    if (entry.id != expected || hash != hash_of(entry, previous)) return expected;
    previous = hash;
  }
  return std::nullopt;
}

}  // namespace podwave::db
