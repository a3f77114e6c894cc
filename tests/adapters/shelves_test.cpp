#include <catch2/catch.hpp>

#include "adapters/emulator/devices/shelves/power_shelf.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using emulator::Oddities;
using emulator::ShelfQuirk;
using Maker = emulator::ShelfMaker;
using enum Rig::Generation;
using enum Rig::Effect;
using FailureKind = Failure::Kind;
using Adjust = std::function<void(emulator::SiteSpec&)>;

constexpr const char* pmc = "power.pmc";
constexpr const char* psu = "power.psu";

Adjust with_quirk(const std::string& shelf, ShelfQuirk quirk) {
  return [=](emulator::SiteSpec& spec) {
    std::ranges::find(spec.pods.front().devices, shelf, &emulator::DeviceSpec::name)->oddities.add(quirk);
  };
}

struct ShelfRig : DrainedRig {
  explicit ShelfRig(const Oddities& oddities = {}, int shelves = 2, const Adjust& adjust = {})
      : DrainedRig(RigSpec{.trays = 1, .switches = 1, .shelves = shelves, .oddities = oddities, .adjust = adjust}) {}

  Action flashing(const char* component, const std::string& shelf = "p1") {
    Action made = action("power.flash", shelf, component);
    made.members.clear();
    for (const Device& other : fleet.devices()) {
      if (other.role == Role::power && other.name != shelf) made.members.push_back(id(other.name));
    }
    return made;
  }
  [[nodiscard]] long pushes() const {
    return std::ranges::count_if(web.requests, [](const io::HttpRequest& request) { return !request.file.empty(); });
  }
};

}  // namespace

TEST_CASE("shelves: every maker's goes to the new release and back, under the same ids throughout") {
  const Maker maker = GENERATE(Maker::delta, Maker::liteon, Maker::liteon_rubin, Maker::megmeet);
  INFO(name_of(maker));
  ShelfRig rig{Oddities::of(maker, ShelfQuirk::deadbeef)};
  const auto check_scan = [&] {
    const Observation seen = rig.scan("p1");
    const emulator::Versions held = rig.truth("p1").inventory;
    CHECK(seen.state == Observation::State::read);
    CHECK(seen.inventory == Inventory{held.begin(), held.end()});
    CHECK(rig.target(new_release, pmc).applies_to(seen));
  };
  check_scan();
  for (const auto generation : {new_release, old_release}) {
    for (const char* component : {pmc, psu}) {
      Action step = rig.flashing(component);
      step.target = &rig.target(generation, component);
      rig.succeed(step);
      CHECK(rig.runs("p1", component, generation));
      CHECK(rig.succeed(step).note == "already installed");
      check_scan();
    }
  }
  CHECK(rig.truth("p1").flashes == std::map<std::string, int>{{pmc, 2}, {psu, 2}});
  CHECK(rig.pushes() == (maker == Maker::liteon ? 14 : 4));
  CHECK(rig.count(power_off) + rig.count(restart) == 0);
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: with only hashes to go by, a version is known if they agree, and deadbeef is none") {
  ShelfRig rig{Oddities::of(Maker::delta, ShelfQuirk::deadbeef)};
  rig.succeed(rig.flashing(pmc));
  const bool agree = GENERATE(false, true);
  rig.web.edit = [&](const io::HttpRequest& request, io::HttpResult& result) {
    if (request.target.find("PowerSupplies/") != std::string::npos) replace_in(result, "FirmwareVersion", "Other");
    replace_in(result, R"("Id":"FW_PMC_primary")", R"("Id":"5a5a5a5a")");
    replace_in(result, R"("Id":"FW_PMC_alt")", R"("Id":"6b6b6b6b")");
    if (agree) replace_in(result, "01030103", "01040104");
    if (agree) replace_in(result, "3.2.3", "3.2.4");
  };
  const Inventory seen = rig.scan("p1").inventory;
  CHECK(seen.size() == 7);
  CHECK(seen.at("PMC").value_or("unknown") == (agree ? "3.2.4" : "unknown"));
  CHECK(seen.at("PSU_6").value_or("unknown") == (agree ? "01040104" : "unknown"));
}

TEST_CASE("shelves: an image is flashed once if the reply is lost or podwave restarts", "[long]") {
  const Maker maker = GENERATE(Maker::delta, Maker::liteon, Maker::liteon_rubin);
  const char* component = GENERATE(pmc, psu);
  const Duration killed_after = GENERATE(0min, 1min, 25min);
  CAPTURE(name_of(maker), component, killed_after.count());
  ShelfRig rig{killed_after == 0min ? Oddities::of(maker, ShelfQuirk::loses_reply) : Oddities::of(maker)};
  rig.succeed(killed_after == 0min ? rig.flashing(component) : rig.kill(rig.flashing(component), killed_after));
  CHECK(rig.runs("p1", component, new_release));
  CHECK(rig.pushes() == (maker == Maker::liteon && component == psu ? 6 : 1));
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: an image that is taken in spite of an error is followed to its end") {
  const Maker maker = GENERATE(Maker::delta, Maker::liteon);
  const char* component = GENERATE(pmc, psu);
  CAPTURE(name_of(maker), component);
  ShelfRig rig{Oddities::of(maker)};
  rig.web.edit = [](const io::HttpRequest& request, io::HttpResult& result) {
    if (!request.file.empty()) result = http(400);
  };
  rig.succeed(rig.flashing(component));
  CHECK(rig.runs("p1", component, new_release));
  CHECK(rig.pushes() == (maker == Maker::liteon && component == psu ? 6 : 1));
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: supplies are waited for when the controller restarts and forgets their task") {
  const Maker maker = GENERATE(Maker::delta, Maker::liteon_rubin);
  ShelfRig rig{Oddities::of(maker, ShelfQuirk::restarts_under_supplies)};
  rig.succeed(rig.flashing(psu));
  CHECK(rig.runs("p1", psu, new_release));
  CHECK(rig.pushes() == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: a wrong password is refused at once, with nothing sent") {
  ShelfRig rig{Oddities::of(Maker::liteon_rubin)};
  rig.password = "wrong";
  rig.web.requests.clear();
  CHECK(rig.fail(rig.flashing(pmc)).kind == FailureKind::refused);
  CHECK(rig.web.requests.size() <= 3);
}

TEST_CASE("shelves: an upload that never arrived may be repeated only if the controller can prove it") {
  const bool can_prove = GENERATE(false, true);
  ShelfRig rig{can_prove ? Oddities() : Oddities::of(ShelfQuirk::deadbeef), 2,
               with_quirk("p1", ShelfQuirk::loses_upload)};
  const Failure failure = rig.fail(rig.flashing(pmc));
  CHECK(failure.kind == (can_prove ? FailureKind::passing : FailureKind::refused));
  CHECK_THAT(failure.message, Contains(can_prove ? "did not arrive" : "is not sent again"));
  CHECK(rig.pushes() == 1);
}

TEST_CASE("shelves: a controller that stays away is left to an operator") {
  const bool is_release = GENERATE(false, true);
  const Adjust bad_release = [](emulator::SiteSpec& spec) { spec.bad_release = emulator::BadRelease::bmc_lost; };
  ShelfRig rig{Oddities::of(Maker::liteon), 2,
               is_release ? bad_release : with_quirk("p1", ShelfQuirk::web_server_crashes)};
  const Failure failure = rig.fail(rig.flashing(pmc));
  CHECK(failure.kind == FailureKind::refused);
  CHECK_THAT(failure.message, Contains("has not answered for 40m"));
  CHECK(rig.pushes() == 1);
  CHECK(rig.count(power_off) + rig.count(restart) == 0);
}

TEST_CASE("shelves: an install that fails half-way is seen by its version, and works when repeated") {
  const Maker maker = GENERATE(Maker::delta, Maker::liteon, Maker::megmeet);
  const char* component = GENERATE(pmc, psu);
  CAPTURE(name_of(maker), component);
  ShelfRig rig{Oddities::of(maker, ShelfQuirk::fails_once)};
  CHECK(rig.fail(rig.flashing(component)).kind == FailureKind::passing);
  rig.succeed(rig.flashing(component));
  CHECK(rig.runs("p1", component, new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: a file that is no image, or brings another version, is the release's fault") {
  SECTION("no image") {
    ShelfRig rig{Oddities::of(GENERATE(Maker::delta, Maker::liteon))};
    rig.target(new_release, pmc).image = rig.target(new_release, "switch.cpld").image;
    CHECK(rig.fail(rig.flashing(pmc)).kind == FailureKind::rejected);
    CHECK(rig.count(flash) == 0);
  }
  SECTION("another version") {
    ShelfRig rig{{}, 2, [](emulator::SiteSpec& spec) { spec.bad_release = emulator::BadRelease::wrong_version; }};
    const Failure failure = rig.fail(rig.flashing(pmc));
    CHECK(failure.kind == FailureKind::rejected);
    CHECK_THAT(failure.message, Contains("PMC runs 3.2.41, not 3.2.4"));
  }
}

TEST_CASE("shelves: one that was left at OnReset is made to activate by itself") {
  ShelfRig rig{Oddities::of(ShelfQuirk::left_at_on_reset)};
  rig.succeed(rig.flashing(pmc));
  CHECK(rig.intents.at(rig.intents.size() - 2).effect == "set ApplyTime to Immediate");
  CHECK(rig.runs("p1", pmc, new_release));
}

TEST_CASE("shelves: one that offers no push shows an obstacle") {
  ShelfRig rig{Oddities::of(ShelfQuirk::no_push)};
  CHECK_THAT(rig.scan("p1").obstacles.at(psu), Contains("no HttpPushUri"));
  CHECK(rig.fail(rig.flashing(psu)).kind == FailureKind::refused);
}

TEST_CASE("shelves: those that start together take turns where one of the rack is already down") {
  const auto down = GENERATE(with_quirk("p4", ShelfQuirk::dead), with_defect("p4", emulator::Defect::failed_supply));
  ShelfRig rig{Oddities::of(Maker::liteon_rubin), 4, down};
  for (const Outcome& outcome : rig.run_together({rig.flashing(pmc, "p1"), rig.flashing(pmc, "p2")})) {
    CHECK(std::holds_alternative<Success>(outcome.result));
  }
  CHECK(rig.count(flash) == 2);
  CHECK(rig.violations() == none);
}

TEST_CASE("shelves: a flash does not begin if too few would be left") {
  SECTION("one is dead") {
    ShelfRig rig{{}, 2, with_quirk("p2", ShelfQuirk::dead)};
    const Failure failure = rig.fail(rig.flashing(pmc));
    CHECK(failure.kind == FailureKind::refused);
    CHECK_THAT(failure.message, Contains("at most 1 of the rack's 2 shelves may be down; p2 is unfit"));
    CHECK(rig.pushes() == 0);
  }
  SECTION("it is alone") {
    ShelfRig rig{{}, 1};
    CHECK(rig.fail(rig.flashing(pmc)).kind == FailureKind::refused);
    CHECK(rig.pushes() == 0);
  }
  SECTION("another's flash goes on with nobody watching") {
    ShelfRig rig{Oddities::of(GENERATE(Maker::delta, Maker::liteon))};
    rig.kill(rig.flashing(psu, "p2"), 1min);
    const Instant began = rig.now();
    rig.run_together({rig.flashing(pmc)});
    CHECK(rig.now() - began > 4min);
    CHECK(rig.violations() == none);
  }
}

TEST_CASE("shelves: the emulator counts a flash too many by itself") {
  ShelfRig rig{{}, 4, with_quirk("p4", ShelfQuirk::dead)};
  std::vector blind{rig.flashing(pmc, "p1"), rig.flashing(pmc, "p2")};
  for (Action& one : blind) one.members = {rig.id("p3")};
  rig.run_together(blind);
  REQUIRE(rig.violations().size() == 1);
  CHECK_THAT(rig.violations().front(), Contains("3 of 4 shelves down"));
}

TEST_CASE("shelves: the health check fails a bad supply or an output that is off, and passes no silent shelf") {
  ShelfRig rig{{}, 3, [](emulator::SiteSpec& spec) {
                 with_defect("p2", emulator::Defect::failed_supply)(spec);
                 with_quirk("p3", ShelfQuirk::dead)(spec);
               }};
  const auto verdict = [&](const char* shelf) {
    return rig.judged(Gate::health, rig.succeed(rig.action("power.health", shelf))).kind;
  };
  CHECK(verdict("p1") == Verdict::Kind::pass);
  CHECK(verdict("p2") == Verdict::Kind::fail);
  CHECK(verdict("p3") == Verdict::Kind::undecided);
  rig.web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    replace_in(result, R"("On")", R"("Off")");
  };
  CHECK(verdict("p1") == Verdict::Kind::fail);
}

}  // namespace podwave::test
