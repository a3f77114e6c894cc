#include "db/audit/chain.hpp"

#include <catch2/catch.hpp>

#include "db/backup.hpp"
#include "db/database.hpp"
#include "db/history.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/files.hpp"
#include "tests/db/scratch_database.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Kind = db::ChainFlaw::Kind;

struct Chain {
  Chain() {
    for (const char* text : {"one", "two", "three", "four", "five"}) add(text);
    kept = db::stored_head(database.connection());
    store.drop_guards();
  }

  void add(const char* text) { database.commit({.at = Instant{1s}, .events = {{.text = text}}}); }
  void tamper(const std::string& sql) { database.connection().run_script(sql); }
  db::ChainCheck verify(const std::vector<db::ChainHead>& heads = {}) {
    return db::verify_chain(database.connection(), heads);
  }
  std::pair<Kind, std::int64_t> flaw(const std::vector<db::ChainHead>& heads = {}) {
    const db::ChainFlaw found = verify(heads).flaw.value();
    return {found.kind, found.event};
  }

  Fleet fleet;
  ScratchDatabase store;
  db::Database database{store.location(), fleet};
  db::ChainHead kept;
};

TEST_CASE_METHOD(Chain, "a head that was kept stays part of a chain that grows") {
  add("six");
  const db::ChainCheck check = verify({kept, db::ChainHead{}});
  CHECK_FALSE(check.flaw);
  CHECK(check.head.id == 6);
  CHECK(db::ChainHead::parse(check.head.text()).value().hash == check.head.hash);
}

TEST_CASE_METHOD(Chain, "an event's hash is made as the manual says") {
  std::string first;
  std::string second;
  database.connection().query("SELECT hash, (SELECT hash FROM events WHERE id = 2) FROM events").next(first, second);
  CHECK(first == sha256(" 1 1000 rollout - 0: 0: 0: 0: 3:one 0: 0: 0: 0: 0:"));
  CHECK(second == sha256(first + " 2 1000 rollout - 0: 0: 0: 0: 3:two 0: 0: 0: 0: 0:"));
}

TEST_CASE_METHOD(Chain, "a change to any column of an event names that event") {
  const std::string change =
      GENERATE("at = 1001", "kind = 'nonsense'", "rollout = 0", "rollout = 4294967296", "pod = 'p'", "device = 'd'",
               "step = 's'", "component = 'c'", "text = 'tree'", "person = 'ann'", "reason = 'r'", "ticket = 't'",
               "outcome = 'pass'", "named_pods = 'p'", "hash = ''");
  CAPTURE(change);
  tamper("UPDATE events SET " + change + " WHERE id >= 3");
  CHECK(flaw() == std::pair<Kind, std::int64_t>{Kind::altered, 3});
}

TEST_CASE_METHOD(Chain, "missing and reordered events are told apart from altered ones") {
  const auto [sql, kind, event] = GENERATE(table<std::string, Kind, std::int64_t>({
      {"DELETE FROM events WHERE id = 1", Kind::missing, 1},
      {"DELETE FROM events WHERE id IN (3, 4)", Kind::missing, 3},
      {"UPDATE events SET id = 9 WHERE id = 2", Kind::reordered, 2},
      {"UPDATE events SET id = 9 WHERE id = 2; UPDATE events SET id = 2 WHERE id = 4; UPDATE events SET id = 4 WHERE "
       "id = 9",
       Kind::reordered, 2},
      {"INSERT INTO events SELECT 0, at, kind, rollout, '', '', '', '', 'planted', '', '', '', '', '', '' FROM events "
       "LIMIT 1",
       Kind::altered, 0},
  }));
  tamper(sql);
  CHECK(flaw() == std::pair{kind, event});
}

TEST_CASE_METHOD(Chain, "only a kept head shows a tail that was cut off") {
  tamper("DELETE FROM events WHERE id > 3");
  CHECK_FALSE(verify().flaw);
  CHECK(flaw({kept}) == std::pair<Kind, std::int64_t>{Kind::cut_off, 4});
}

TEST_CASE_METHOD(Chain, "only a kept head shows a chain that was rewritten, and an earlier one narrows it down") {
  tamper("DELETE FROM events WHERE id > 2");
  const db::ChainHead earlier = db::stored_head(database.connection());
  for (const char* text : {"a lie", "four", "five", "six"}) add(text);
  CHECK_FALSE(verify({earlier}).flaw);
  CHECK(flaw({kept}) == std::pair<Kind, std::int64_t>{Kind::rewritten, 5});
  CHECK_THAT(verify({kept, earlier}).flaw->detail, Contains("from event 3 up to it"));
}

TEST_CASE("a text that is no head is not taken for one") {
  const std::string hash(64, 'a');
  for (const std::string& text :
       {std::string{}, hash, "5:" + hash.substr(1), "-5:" + hash, "5x:" + hash, "5:5:" + hash, "0:" + hash})
    CHECK_FALSE(db::ChainHead::parse(text));
}

TEST_CASE_METHOD(Chain, "a reader holds up no writer, and its copy is of the moment at which it began") {
  const ScratchFolder folder;
  db::History history{store.location()};
  add("six");
  auto unfinished = database.transaction(db::Transaction::Mode::write);
  add("seven");
  db::write_copy(history.connection(), folder / "copy.db", Instant{2s});
  unfinished.commit();

  db::History copy{folder / "copy.db"};
  CHECK(db::verify_chain(copy.connection()).head.text() == kept.text());
  CHECK(std::filesystem::status(folder / "copy.db").permissions() ==
        (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
  CHECK_FALSE(std::filesystem::exists(folder / "copy.db-wal"));
  CHECK_THROWS_WITH(db::write_copy(history.connection(), folder / "copy.db", {}), Contains("is there already"));
}

}  // namespace
}  // namespace podwave::test
