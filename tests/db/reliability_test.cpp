#include "db/reports/reliability.hpp"

#include "db/interruption_log.hpp"
#include "tests/db/recorded.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

double hours(Duration time) {
  return to_seconds(time) / 3600;
}

// The bounds are those of the tables of the chi-squared and the F distribution.
TEST_CASE("an MTBI has the exact Poisson interval") {
  const db::Tally ten{10, 1'000'000};
  CHECK(ten.mtbi().value == 100'000);
  CHECK(ten.mtbi().low == Approx(1e6 / 18.39).epsilon(0.001));
  CHECK(ten.mtbi().high.value() == Approx(1e6 / 4.795).epsilon(0.001));
  CHECK(ten.per_8000_gpus_a_day().value.value() == Approx(1.92));

  const db::Estimate none = db::Tally{0, 1'000'000}.mtbi();
  CHECK(none.low == Approx(1e6 / 3.689).epsilon(0.001));
  CHECK_FALSE(none.value);
  CHECK_FALSE(none.high);
}

TEST_CASE("a target is met or missed only by a whole interval") {
  CHECK(compare(db::Tally{10, 1'000'000}, 50'000) == db::TargetStanding::met);
  CHECK(compare(db::Tally{10, 1'000'000}, 60'000) == db::TargetStanding::undecided);
  CHECK(compare(db::Tally{10, 1'000'000}, 210'000) == db::TargetStanding::missed);
  CHECK(compare(db::Tally{0, 1000}, 100'000) == db::TargetStanding::undecided);
}

TEST_CASE("the ratio of two rates has the exact binomial interval") {
  // 5 of 20 is a share of 0.0866 to 0.4910.
  const db::Estimate ratio = db::rate_ratio({15, 2000}, {5, 1000}).value();
  CHECK(ratio.value.value() == Approx(2.0 / 3));
  CHECK(ratio.low == Approx(2 * 0.0866 / 0.9134).epsilon(0.001));
  CHECK(ratio.high.value() == Approx(2 * 0.4910 / 0.5090).epsilon(0.001));
  CHECK_FALSE(db::rate_ratio({0, 2000}, {3, 1000})->high);
  CHECK_FALSE(db::rate_ratio({0, 2000}, {0, 1000}));
  CHECK_FALSE(db::rate_ratio({3, 2000}, {0, 0}));
}

struct Watched : Recorded {
  Watched() : Recorded{2} {}

  void log(const std::vector<Interruption>& events, Instant since, Instant until) {
    db::log_interruptions(world.open().connection(), site.fleet, events, {since, until - 1ms, "test"}, until + 1000h);
  }
  [[nodiscard]] db::Reliability reliability() const {
    db::History past = history();
    return db::find_reliability(past, rollout.record.id);
  }
  [[nodiscard]] DeviceId tray(std::size_t position, int number) const {
    return site.device(pod(position) + "-c" + std::to_string(number));
  }

  RolloutSnapshot rollout = apply();
  Instant start = rollout.record.started;
  Instant end = *rollout.record.ended;
};

TEST_CASE_METHOD(Watched, "without records of interruptions nothing is claimed") {
  CHECK(reliability().by_release.empty());
}

TEST_CASE_METHOD(Watched, "hours and interruptions go to the release that a pod was serving on") {
  const PodRecord& first = rollout.pods[0];
  const PodRecord& second = rollout.pods[1];
  log({{tray(0, 1), start - 5h},
       {tray(1, 1), *first.returned + 10min},
       // While the pod was out, and while it settled.
       {tray(1, 2), *second.emptied + 30min},
       {tray(1, 3), *second.returned + 1min},
       {tray(0, 4), end + 3h}},
      start - 10h, end + 10h);
  const db::Reliability found = reliability();
  CHECK(found.before.interruptions == 2);
  CHECK(found.after.interruptions == 1);
  CHECK(found.before.gpu_hours == Approx(72 * hours(*first.emptied - start + (*second.emptied - start) + 20h)));
  CHECK(found.after.gpu_hours == Approx(72 * hours(end - *first.returned + (end - *second.returned) + 20h - 10min)));
  REQUIRE(found.by_release.size() == 2);
  CHECK(found.by_release[0].first.empty());
  CHECK(found.by_release[1].first == "two");
}

TEST_CASE_METHOD(Watched, "an incident counts once, however many samples, trays or pods of its job show it") {
  const Instant at = end + 2h;
  std::vector<Interruption> events{
      {tray(0, 2), at + 1min, "train"}, {tray(1, 1), at + 2min, "train"}, {tray(1, 1), at + 3h}};
  events.reserve(20);
  for (Duration later{}; later < 15min; later += 1min) events.push_back({tray(0, 1), at + later, "train"});
  log(events, end + 1h, end + 9h);
  log(events, end + 1h, end + 11h);
  CHECK(reliability().after.interruptions == 2);
  CHECK(reliability().after.gpu_hours == Approx(2 * 72 * 10));
}

TEST_CASE_METHOD(Watched, "a tray in quarantine has neither hours nor interruptions") {
  world.open().commit({.changes = {Quarantine{site.pod(pod(0)), tray(0, 1), end + 6h}}});
  log({{tray(0, 1), end + 7h}}, end + 1h, end + 11h);
  CHECK(reliability().after.interruptions == 0);
  CHECK(reliability().after.gpu_hours == Approx(2 * 72 * 10 - 4 * 5));
}

TEST_CASE_METHOD(Watched, "a pod that goes into repair keeps the hours and the interruptions that it had") {
  log({{tray(0, 1), end + 2h}, {tray(0, 1), end + 8h}}, end + 1h, end + 11h);
  Fleet later;
  for (Pod one : site.fleet.pods()) {
    const auto members = std::exchange(one.devices, {});
    if (one.name == pod(0)) one.state = HardwareState::repair;
    later.add(one);
    for (const DeviceId member : members) later.add(site.fleet[member]);
  }
  db::keep_roster(world.open().connection(), later, site.profiles, {}, end + 6h);
  CHECK(reliability().after.interruptions == 1);
  CHECK(reliability().after.gpu_hours == Approx(72 * 15));
}

TEST_CASE_METHOD(Watched, "a pod that was taken back serves on its earlier release again") {
  world.ask(rollout.record.id, Recall{{site.pod(pod(0))}});
  world.finish();
  const Instant back = world.rollout(rollout.record.id).pods[0].since;
  log({{tray(0, 1), back + 2h}}, back + 1h, back + 11h);
  const db::Reliability found = reliability();
  CHECK(found.by_release.at(0).second.interruptions == 1);
  CHECK(found.by_release.at(0).second.gpu_hours == Approx(720));
  CHECK(found.after.gpu_hours == Approx(720));
}

}  // namespace
}  // namespace podwave::test
