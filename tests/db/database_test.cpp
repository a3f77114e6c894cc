#include "db/database.hpp"

#include <catch2/catch.hpp>
#include <unistd.h>

#include "db/audit/chain.hpp"
#include "db/history.hpp"
#include "db/schema.hpp"
#include "db/site_lock.hpp"
#include "plans/base/digest.hpp"
#include "tests/db/scratch_database.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

struct Fixture {
  SampleSite site{small_profile, 1, ""};
  ScratchDatabase store;
  db::Location location = store.location();
  std::filesystem::path file = location.file();

  [[nodiscard]] db::Database open() const { return {location, site.fleet}; }
  void write_events() const {
    open().commit({.events = {{.text = "one"}, {.text = "two"}}});
    open().commit({.events = {{.text = "three'); DROP TABLE events; --"}}});
  }
  template <class Value, std::size_t Length>
  Value value_of(const char (&sql)[Length]) const {
    Value value{};
    db::Connection{location}.query(sql).next(value);
    return value;
  }
};

TEST_CASE_METHOD(Fixture, "a new database is private, in WAL mode and fully synced", "[sqlite]") {
  static_cast<void>(open());
  CHECK(std::filesystem::status(file).permissions() ==
        (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
  CHECK(value_of<std::string>("PRAGMA journal_mode") == "wal");
  db::Connection connection{file};
  connection.run("PRAGMA synchronous = OFF");
  db::migrate(connection);
  int synchronous = 0;
  connection.query("PRAGMA synchronous").next(synchronous);
  CHECK(synchronous == 2);
}

TEST_CASE_METHOD(Fixture, "a user who may not read the database is told to be its owner", "[sqlite]") {
  static_cast<void>(open());
  std::filesystem::permissions(file, std::filesystem::perms::none);
  // Root reads any file.
  const bool is_root = geteuid() == 0;
  if (is_root) REQUIRE(seteuid(65534) == 0);
  CHECK_THROWS_WITH(db::Connection{file}, Contains("Permission denied; run podwave as the user who owns it"));
  if (is_root) REQUIRE(seteuid(0) == 0);
}

TEST_CASE_METHOD(Fixture, "only the connection that asks for it goes without syncs", "[sqlite]") {
  const auto level_of = [](db::Database& database) {
    int level = -1;
    database.connection().query("PRAGMA synchronous").next(level);
    return level;
  };
  db::Database scratch{file, site.fleet, db::Sync::never};
  db::Database usual = open();
  CHECK(level_of(scratch) == 0);
  CHECK(level_of(usual) == 2);
}

TEST_CASE_METHOD(Fixture, "the revision changes with a write by anyone, and with nothing else", "[sqlite]") {
  db::Database database = open();
  const std::int64_t first = database.revision();
  CHECK(database.load().rollouts.empty());
  CHECK(database.revision() == first);
  write_events();
  const std::int64_t second = database.revision();
  CHECK(second != first);
  CHECK(database.revision() == second);
  database.commit({.changes = {Quarantine{}}});
  CHECK(database.revision() != second);
}

TEST_CASE_METHOD(Fixture, "an event's hash is of its fields with their lengths") {
  open().commit({.at = Instant{5ms}, .events = {{.rollout = RolloutId{7}, .text = "one", .asker = Asker{"ada"}}}});
  CHECK(value_of<std::string>("SELECT hash FROM events") ==
        sha256(" 1 5 rollout 7 0: 0: 0: 0: 3:one 3:ada 0: 0: 0: 0:"));
}

TEST_CASE_METHOD(Fixture, "an inventory that was rolled back is not taken for the next one") {
  db::Database database = open();
  const Observation lost{.inventory = {{"BMC", "1"}}};
  const Observation kept{.inventory = {{"BMC", "2"}}};
  {
    const auto abandoned = database.transaction(db::Transaction::Mode::write);
    database.sightings().record("p1-c1", lost, Instant{1s});
  }
  open().sightings().record("p1-c2", kept, Instant{2s});
  database.sightings().record("p1-c1", lost, Instant{3s});
  CHECK(database.sightings().latest("p1-c1")->inventory == lost.inventory);
  CHECK(database.sightings().latest("p1-c2")->inventory == kept.inventory);
}

TEST_CASE_METHOD(Fixture, "a migration keeps the rows, and one that fails changes nothing", "[sqlite]") {
  write_events();
  std::vector scripts(db::migrations().begin(), db::migrations().end());
  scripts.emplace_back("CREATE TABLE notes (text TEXT)");
  scripts.emplace_back("this is not SQL");
  db::Connection connection{file};
  CHECK_THROWS(db::migrate(connection, scripts));
  CHECK(value_of<std::size_t>("PRAGMA user_version") == db::migrations().size());

  scripts.pop_back();
  db::migrate(connection, scripts);
  CHECK(value_of<std::size_t>("PRAGMA user_version") == scripts.size());
  CHECK(value_of<int>("SELECT count(*) FROM events") == 3);
  CHECK_THROWS_WITH(open(), Contains("a newer podwave wrote it"));
}

TEST_CASE_METHOD(Fixture, "a file that is not a podwave database is refused and left as it is", "[sqlite]") {
  write_file(file, GENERATE("", "some notes, long enough to be read as the header of a database"));
  if (read_file(file).empty()) db::Connection{file}.run("CREATE TABLE theirs (x)");
  const std::string before = read_file(file);
  CHECK_THROWS_WITH(open(), Contains("podwave.db: ") && Contains("not a"));
  CHECK(read_file(file) == before);
}

TEST_CASE_METHOD(Fixture, "a file of our schema's number with other tables is refused and left as it is", "[sqlite]") {
  write_events();
  db::Connection{file}.run_script(
      GENERATE("DROP TABLE watches", "ALTER TABLE pins DROP COLUMN pinned_at", "ALTER TABLE halts ADD note TEXT"));
  const std::string before = read_file(file);
  CHECK_THROWS_WITH(open(), Contains("podwave.db: ") && Contains("an unreleased build") && Contains("Move it away"));
  CHECK(read_file(file) == before);
  CHECK_THROWS_WITH(db::History{location}, Contains("an unreleased build"));
}

TEST_CASE_METHOD(Fixture, "a site may keep a table of its own in the database", "[sqlite]") {
  write_events();
  db::Connection{file}.run("CREATE TABLE theirs (x)");
  CHECK(open().journal().last_id() == 3);
}

TEST_CASE_METHOD(Fixture, "history cannot be changed, and its chain shows where it was forced") {
  write_events();
  CHECK_FALSE(db::verify_chain(open().connection()).flaw);
  db::Connection connection{location};
  CHECK_THROWS_WITH(connection.run("UPDATE events SET text = 'other'"), Contains("append-only"));
  CHECK_THROWS_WITH(connection.run("DELETE FROM events"), Contains("append-only"));
  connection.run("INSERT INTO plans VALUES (NULL, 'one', '', '', 'update', '', '', '', '')");
  CHECK_THROWS_WITH(connection.run("UPDATE plans SET content = 'other'"), Contains("append-only"));
  CHECK_THROWS_WITH(connection.run("DELETE FROM plans"), Contains("append-only"));

  store.drop_guards();
  connection.run_script(GENERATE("UPDATE events SET text = 'other' WHERE id = 2", "DELETE FROM events WHERE id = 2",
                                 "UPDATE events SET person = text, text = '' WHERE id = 2"));
  CHECK(db::verify_chain(open().connection()).flaw.value().event == 2);
}

TEST_CASE_METHOD(Fixture, "a commit that fails stores nothing, and the next one works") {
  db::Database database = open();
  const StepsAdded steps{VisitId{1}, StepId{0}, {{.spec = &site.profiles.at("small")->steps.front()}}};
  CHECK_THROWS(database.commit({.changes = {Quarantine{}, steps, steps}, .events = {{.text = "lost"}}}));
  CHECK(database.quarantines().empty());
  CHECK(database.journal().last_id() == 0);
  database.commit({.changes = {Quarantine{}}});
  CHECK(open().quarantines().size() == 1);
}

TEST_CASE_METHOD(Fixture, "versions are kept as intervals by serial") {
  db::Database database = open();
  Observation seen{.serial = "A", .inventory = {{"BMC", "1.10"}, {"GPU", std::nullopt}}};
  database.sightings().record("p1-c1", seen, Instant{1s});
  database.sightings().record("p1-c1", seen, Instant{2s});
  database.sightings().record("p1-c1", {Observation::State::unreachable}, Instant{3s});
  seen.serial = "B";
  database.sightings().record("p1-c1", seen, Instant{4s});
  std::vector<std::string> intervals;
  auto rows =
      database.connection().query("SELECT serial || first_seen_at || '-' || last_seen_at FROM sightings ORDER BY id");
  for (std::string interval; rows.next(interval);) intervals.push_back(interval);
  CHECK(intervals == std::vector<std::string>{"A1000-2000", "B4000-4000"});
  CHECK(database.sightings().latest("p1-c1")->inventory == seen.inventory);
  CHECK_FALSE(database.sightings().latest("p1-c2"));
}

TEST_CASE_METHOD(Fixture, "any bytes that a device reports come back as they were") {
  const std::string bytes{"a\0\xff\xc3 \xf4\x8f\xbc\x80 \xed\xa0\x80 é'?\\", 19};
  open().sightings().record("p1-c1", {.serial = bytes, .inventory = {{bytes, bytes}}}, Instant{1s});
  const Observation kept = open().sightings().latest("p1-c1").value();
  CHECK(kept.serial == bytes);
  CHECK(kept.inventory == Inventory{{bytes, bytes}});
}

TEST_CASE_METHOD(Fixture, "the revision changes with another connection's write") {
  db::Database database = open();
  const std::int64_t first = database.revision();
  write_events();
  CHECK(database.revision() != first);
}

TEST_CASE_METHOD(Fixture, "a plan starts one rollout however often it is submitted") {
  db::Database database = open();
  const Plan plan = site.plan();
  const RolloutId first = database.submit(plan, {"ada", "sprint", "T-1"});
  CHECK(database.submit(plan, {"bo"}) == first);
  const auto requests = open().open_requests();
  REQUIRE(requests.size() == 2);
  CHECK(std::get<StartRollout>(requests[0].wish).plan->id == plan.id);
  CHECK(requests[0].asker.ticket == "T-1");
  CHECK(std::holds_alternative<ContinueRollout>(requests[1].wish));
}

TEST_CASE_METHOD(Fixture, "one controller at a time holds a site") {
  db::SiteLock second{location};
  {
    db::SiteLock first{location};
    CHECK(first.try_take());
    CHECK(db::is_site_held(location));
    CHECK_FALSE(second.try_take());
  }
  CHECK_FALSE(db::is_site_held(location));
  CHECK(second.try_take());
}

}  // namespace
}  // namespace podwave::test
