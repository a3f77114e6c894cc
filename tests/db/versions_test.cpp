#include "db/audit/versions.hpp"

#include "tests/db/recorded.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

struct Seen : Recorded {
  Seen() : Recorded{1} {}

  /// What the device last showed, but for these.
  void scan(const char* device, Duration later, const Inventory& changed = {}, const std::string& serial = {}) {
    db::Database database = world.open();
    Observation seen = database.sightings().latest(device).value();
    for (const auto& [entry, version] : changed) seen.inventory[entry] = version;
    if (!serial.empty()) seen.serial = serial;
    db::record_scan(database, device, seen, world.devices.now() + later);
  }

  [[nodiscard]] Texts origins(const char* device) const {
    db::History past = history();
    const db::Filter filter{{past, {.devices = {device}}, {}}};
    db::Catalogue catalogue{past, filter};
    Texts found;
    std::ranges::transform(db::find_changes(past, filter, catalogue), std::back_inserter(found),
                           [](const db::DeviceChange& change) { return std::string{name_of(change.cause.origin)}; });
    return found;
  }

  /// "VERSION CERTAINTY", by the answer for each entry and by that for whole devices, which must agree.
  [[nodiscard]] std::string driver_at(Instant at) const {
    db::History past = history();
    const db::Filter filter{{past, {.devices = {"p1-c1"}}, {}}, {at, at}, std::nullopt, {"compute.driver"}};
    db::Catalogue catalogue{past, filter};
    std::string by_entry;
    std::string whole;
    db::for_each_run(past, filter, catalogue, [&](const db::Run& run) {
      if (run.was_read()) by_entry.append(run.entry.version).append(" ").append(name_of(run.certainty_at(at)));
    });
    db::for_each_stand(past, filter, catalogue, [&](const db::Stand& stand) {
      whole.append(catalogue.entries_of(stand.first).at(0).version).append(" ").append(name_of(stand.certainty));
    });
    CHECK(by_entry == whole);
    return whole;
  }
};

TEST_CASE_METHOD(Seen, "a change that the first scan after a rollout finds is not put down to the rollout") {
  apply();
  scan("p1-c1", 1h, {{"driver", "by hand"}});
  scan("p1-c2", 1h);
  CHECK(origins("p1-c1") == Texts{"rollout", "outside"});
  CHECK(origins("p1-c2") == Texts{"rollout"});
  CHECK_THAT(world.open().journal().headlines(std::nullopt).back().text,
             Catch::Contains("not by podwave: driver 2 -> by hand"));
}

TEST_CASE_METHOD(Seen, "a change that a scan finds before the rollout has read it back is the rollout's") {
  world.submit(plan);
  world.run_until([&] { return !world.devices.begun("p1-c1", "compute.boot").empty(); });
  scan("p1-c1", {}, {{"driver", "2"}});
  // Nothing is ever installed on a shelf.
  scan("p1-p1", {}, {{"PMC", "by hand"}});
  // The firmware is still to show.
  CHECK(origins("p1-c1") == Texts{"rollout", "unread"});
  CHECK(origins("p1-p1") == Texts{"outside"});
}

TEST_CASE_METHOD(Seen, "a change under a rollout that has only staged images is not the rollout's") {
  world.submit(plan);
  world.run_for(5min);
  REQUIRE_FALSE(world.devices.begun("p1-c1", "compute.stage").empty());
  scan("p1-c1", {}, {{"driver", "by hand"}});
  CHECK(origins("p1-c1") == Texts{"outside"});
}

TEST_CASE_METHOD(Seen, "what ran at a moment is only as certain as the readings around it") {
  const Instant start = world.devices.now();
  const PodRecord pod = apply().pods.at(0);
  CHECK(driver_at(start - 1s).empty());
  CHECK(driver_at(start) == "1 confirmed");
  CHECK(driver_at(*pod.emptied) == "1 last-seen");
  CHECK(driver_at(*pod.emptied + 20min) == "1 changing");
  CHECK(driver_at(*pod.returned) == "2 last-seen");
  scan("p1-c1", 1h);
  CHECK(driver_at(*pod.returned) == "2 confirmed");
}

TEST_CASE_METHOD(Seen, "firmware that was taken back before it could be read is no time of certainty") {
  rules = {{"*", "compute.boot", hangs, 1000, true}};
  const PodRecord pod = apply().pods.at(0);
  REQUIRE(pod.state == PodState::rolled_back);
  CHECK(origins("p1-c1") == Texts{"unread", "rollback"});
  CHECK(driver_at(*pod.emptied + 30min) == "1 changing");
  scan("p1-c1", 1h, {{"driver", "by hand"}});
  CHECK(origins("p1-c1") == Texts{"unread", "rollback", "outside"});
}

TEST_CASE_METHOD(Seen, "an install that no reading has followed puts its component in doubt, and is listed") {
  world.submit(plan);
  world.run_until([&] { return !world.devices.begun("p1-c1", "compute.boot").empty(); });
  const Instant now = world.devices.now();
  CHECK(driver_at(now) == "1 changing");

  db::History past = history();
  const db::Filter filter{{past, {.devices = {"p1-c1"}}, {}}, {now, now}, std::nullopt, {"compute.driver"}};
  db::Catalogue catalogue{past, filter};
  Versions told;
  db::for_each_run(past, filter, catalogue, [&](const db::Run& run) {
    told.insert(run.entry.id + " " + run.entry.version + (run.was_read() ? "" : ", never read"));
  });
  CHECK(told == Versions{"driver 1", "driver 2, never read"});
}

TEST_CASE_METHOD(Seen,
                 "an entry of no installed component is nobody's, and may have changed any time since it was read") {
  const RolloutId id = world.submit(plan);
  world.run_until([&] { return !world.devices.begun("p1-c1", "compute.boot").empty(); });
  scan("p1-c1", {}, {{"driver", "2"}, {"CPLD", "by hand"}});
  db::History past = history();
  const db::Filter filter{{past, {.devices = {"p1-c1"}}, {}}, {}, std::nullopt, {"CPLD"}};
  db::Catalogue catalogue{past, filter};
  const db::DeviceChange change = db::find_changes(past, filter, catalogue).at(0);
  CHECK(change.cause.origin == db::Origin::alongside);
  CHECK(change.cause.after < world.rollout(id).pods[0].drained);
  CHECK(catalogue.person_behind(change.cause, change.latest()).empty());
}

TEST_CASE_METHOD(Seen, "a serial is followed from one slot to another") {
  const Instant start = world.devices.now();
  scan("p1-c1", 1h, {}, "spare");
  scan("p1-c2", 2h, {}, "serial of p1-c1");
  CHECK(origins("p1-c1") == Texts{"swap"});
  db::History past = history();
  const db::Selection tray{past, {}, {"serial of p1-c1"}};
  CHECK(tray.covers("p1", "p1-c1", start + 30min));
  CHECK_FALSE(tray.covers("p1", "p1-c1", start + 90min));
  CHECK_FALSE(tray.covers("p1", "", start + 90min));
  CHECK_FALSE(tray.covers("p1", "p1-c2", start + 90min));
  CHECK(tray.covers("p1", "p1-c2", start + 3h));
  CHECK_THROWS_WITH((db::Selection{past, {}, {"other"}}), Catch::Contains("no device has been seen with the serial"));
}

TEST_CASE_METHOD(Seen, "a scan can tell that a device was read after it began") {
  const Instant start = world.devices.now();
  scan("p1-c1", 1min, {{"driver", "2"}});
  db::Database database = world.open();
  CHECK(db::was_read_between(database, "p1-c1", start, start + 2min));
  CHECK_FALSE(db::was_read_between(database, "p1-c2", start, start + 2min));
  // Such a reading is from before the clock was set back.
  CHECK_FALSE(db::was_read_between(database, "p1-c1", start, start + 30s));
}

}  // namespace
}  // namespace podwave::test
