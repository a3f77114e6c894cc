#include "db/journal.hpp"

#include "plans/base/concat.hpp"
#include "plans/base/digest.hpp"

namespace podwave::db {
namespace {

ChainLink link_of(const JournalEntry& entry) {
  return {entry.id,
          entry.at.time_since_epoch().count(),
          name_of(entry.kind),
          entry.rollout ? std::optional{static_cast<std::int64_t>(entry.rollout->index())} : std::nullopt,
          {entry.pod, entry.device, entry.step, entry.component, entry.text, entry.asker.person, entry.asker.reason,
           entry.asker.ticket, entry.outcome, entry.named_pods}};
}

}  // namespace

std::string ChainLink::hash_after(std::string_view previous_hash) const {
  constexpr std::size_t usual_size = 512;
  std::string bytes;
  bytes.reserve(usual_size);
  append(bytes, previous_hash, " ", std::to_string(id), " ", std::to_string(at), " ", kind, " ",
         rollout ? std::to_string(*rollout) : "-");
  // Lengths keep one field's end from passing as the next one's start.
  for (const std::string_view text : texts) append(bytes, " ", std::to_string(text.size()), ":", text);
  return sha256(bytes);
}

bool read_entry(Rows& rows, JournalEntry& entry) {
  return rows.next(entry.id, entry.at, entry.kind, entry.rollout, entry.pod, entry.device, entry.step, entry.component,
                   entry.text, entry.asker.person, entry.asker.reason, entry.asker.ticket, entry.outcome,
                   entry.named_pods);
}

void Journal::append(std::span<JournalEntry> entries) {
  if (entries.empty()) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  std::int64_t id = 0;
  std::string hash;
  connection_.query("SELECT id, hash FROM events ORDER BY id DESC LIMIT 1").next(id, hash);
  for (JournalEntry& entry : entries) {
    entry.id = ++id;
    hash = link_of(entry).hash_after(hash);
    connection_.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entry.id, entry.at,
                    entry.kind, entry.rollout, entry.pod, entry.device, entry.step, entry.component, entry.text,
                    entry.asker.person, entry.asker.reason, entry.asker.ticket, entry.outcome, entry.named_pods, hash);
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
      "AND kind != 'intent' AND kind != 'step' AND kind != 'verdict' AND kind != 'seen' ORDER BY id",
      rollout, after_id);
  std::vector<JournalEntry> entries;
  for (JournalEntry entry; read_entry(rows, entry);) entries.push_back(entry);
  return entries;
}

}  // namespace podwave::db
