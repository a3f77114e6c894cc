#include <catch2/catch.hpp>

#include "adapters/emulator/bmc/quirks.hpp"
#include "adapters/redfish/firmware.hpp"
#include "tests/adapters/rig.hpp"

// Sessions, settings and restarts: what does not depend on one BMC's quirk.
namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::Json;
using Catch::Contains;
using emulator::Generation;
using emulator::bmc::Dialect;
using io::Method;

RigSpec server(Dialect dialect = Dialect::dmtf, bool has_os = true) {
  return {.model = emulator::Model::redfish, .trays = 1, .oddities = emulator::Oddities::of(dialect), .has_os = has_os};
}

RigSpec with_baseboard(Dialect dialect) {
  RigSpec spec = server(dialect, false);
  spec.model = emulator::Model::mi355x_ubb;
  spec.platform = "baseboard";
  spec.profile = R"(format: 1
name: baseboard
description: A server with a GPU baseboard
evidence: A test
roles: {compute: {count: 1, probes: [redfish.inventory], components: {bundle: {inventory: bundle_active}}}}
steps:
  compute:
    write: {op: redfish.update, each: [bundle], takes: 11m, deadline: 45m}
    off: {op: redfish.shutdown, when: [write], after: [write], takes: 1m, deadline: 15m}
    cycle: {op: redfish.power_cycle, when: [write], after: [off], takes: 12m, deadline: 45m}
    versions: {op: device.inventory, gate: versions, after: [cycle], takes: 2s}
)";
  return spec;
}

long sent(const Rig& rig, Method method, const std::string& piece) {
  return std::ranges::count_if(rig.web.requests, [&](const io::HttpRequest& request) {
    return request.method == method && request.target.find(piece) != std::string::npos;
  });
}

Action changing(Rig& rig, const std::string& step, const std::string& component) {
  Action action = rig.action(step, "c1");
  action.changes = {&rig.target(Generation::new_release, component)};
  return action;
}

Action changing_back(Rig& rig, const std::string& step, const std::string& component) {
  Action action = rig.action(step, "c1");
  action.changes = {&rig.target(Generation::old_release, component)};
  action.is_rollback = true;
  return action;
}

TEST_CASE("redfish: a scan reads the root as nobody, uses one session and deletes it") {
  Rig rig{server()};
  REQUIRE(rig.scan("c1").state == Observation::State::read);
  CHECK(rig.web.requests.front().target == "/redfish/v1/");
  CHECK(rig.web.requests.front().session_token.empty());
  CHECK(std::ranges::none_of(rig.web.requests, [](const auto& request) { return request.login.has_value(); }));
  CHECK(sent(rig, Method::post, "Sessions") == 1);
  CHECK(rig.web.requests.back().method == Method::remove);
}

TEST_CASE("redfish: what a login names is not deleted unless it is a session") {
  Rig rig{server()};
  rig.web.edit = [](const io::HttpRequest&, io::HttpResult& result) {
    for (auto& [name, value] : result->headers) {
      if (name == "location") value = "/redfish/v1/SessionService/Sessions/../../AccountService/Accounts/2";
    }
  };
  REQUIRE(rig.scan("c1").state == Observation::State::read);
  CHECK(sent(rig, Method::remove, "") == 0);
}

TEST_CASE("redfish: actions share a session, which ends with the last of them or with the run") {
  DrainedRig rig{server()};
  SECTION("with the last") {
    rig.run_together({rig.action("compute.bios", "c1", "compute.bios"), rig.action("compute.health", "c1")});
    rig.pass(5s);
  }
  SECTION("with the run") {
    rig.kill(rig.action("compute.bios", "c1", "compute.bios"), 2min);
    rig.adapters->close();
  }
  CHECK(sent(rig, Method::post, "Sessions") == 1);
  CHECK(sent(rig, Method::remove, "Sessions") == 1);
}

TEST_CASE("redfish: a login that fails is tried three times, and its error does not show the password") {
  Rig rig{server()};
  rig.password = "sesame";
  if (GENERATE(false, true)) {
    rig.web.instead = [](const io::HttpRequest& request) {
      return request.method == Method::post ? std::optional{http(400, "cannot use " + request.json)} : std::nullopt;
    };
  }
  const Observation seen = rig.scan("c1");
  CHECK(seen.state == Observation::State::unreachable);
  CHECK_THAT(seen.error, Contains("HTTP 40") && !Contains("sesame"));
  CHECK(sent(rig, Method::post, "Sessions") == 3);
}

TEST_CASE("redfish: an update writes once, whatever befalls its request or its controller", "[long]") {
  const auto [dialect, request] =
      GENERATE(std::pair{Dialect::dmtf, "upload"}, std::pair{Dialect::dell, "Upload"},
               std::pair{Dialect::supermicro, "upload"}, std::pair{Dialect::supermicro, "StartUpdate"},
               std::pair{Dialect::lenovo, "fwupdate"}, std::pair{Dialect::ami, "upload"});
  INFO(name_of(dialect) << " " << request);
  Rig rig{server(dialect)};
  rig.survive(rig.action("compute.bmc", "c1", "compute.bmc"), request);
  rig.succeed(changing(rig, "compute.bmc_restart", "compute.bmc"));
  CHECK(rig.runs("c1", "compute.bmc", Generation::new_release));
  CHECK(rig.count(Rig::Effect::flash) == 1);
  CHECK(sent(rig, Method::post, "ComputerSystem.Reset") == 0);
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a BIOS is started by a restart of its host, with or without an `os` address") {
  const Dialect dialect = GENERATE(Dialect::dmtf, Dialect::openbmc, Dialect::dell, Dialect::supermicro, Dialect::ami);
  INFO(name_of(dialect));
  DrainedRig rig{server(dialect, GENERATE(true, false))};
  rig.succeed(rig.action("compute.bios", "c1", "compute.bios"));
  CHECK(rig.runs("c1", "compute.bios", Generation::old_release));
  CHECK(rig.succeed(rig.action("compute.shutdown", "c1")).note.empty());
  CHECK(rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1"))).kind == Verdict::Kind::fail);
  CHECK(rig.succeed(changing(rig, "compute.boot", "compute.bios")).note.empty());
  CHECK(rig.target(Generation::new_release, "compute.bios").is_met_by(rig.scan("c1").inventory));
  CHECK(rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1"))).kind == Verdict::Kind::pass);
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a shutdown waits for a flash that is under way") {
  DrainedRig rig{server(Dialect::dmtf, false)};
  rig.kill(rig.action("compute.bios", "c1", "compute.bios"), 1min);
  rig.succeed(rig.action("compute.shutdown", "c1"));
  rig.succeed(rig.action("compute.boot", "c1"));
  CHECK(rig.runs("c1", "compute.bios", Generation::new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a BMC is reset once, with or without a time of its last start") {
  Rig rig{server(GENERATE(Dialect::dmtf, Dialect::ami))};
  rig.succeed(rig.action("compute.bmc", "c1", "compute.bmc"));
  rig.survive(changing(rig, "compute.bmc_restart", "compute.bmc"), "Manager.Reset");
  CHECK(rig.count(Rig::Effect::restart) == 1);
  CHECK(rig.runs("c1", "compute.bmc", Generation::new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: another's task that bears our task's id after a restart is no success") {
  RigSpec spec = server();
  spec.oddities.add(emulator::bmc::Quirk::restarts_in_first_write);
  DrainedRig rig{spec};
  Action update = rig.action("compute.bios", "c1", "compute.bios");
  CHECK(rig.fail(update).kind == Failure::Kind::unknown);
  update.before = rig.intents.back().before;
  CHECK(rig.fail(update).kind == Failure::Kind::unknown);
  CHECK(rig.count(Rig::Effect::flash) == 1);
}

TEST_CASE("redfish: a baseboard is started by the power cycle that its BMC offers") {
  const auto [dialect, activation, request] = GENERATE(table<Dialect, std::string, std::string>({
      {Dialect::aggregator, "full-power-cycle", "ComputerSystem.Reset"},
      {Dialect::dell, "extended-reset", "ExtendedReset"},
      {Dialect::supermicro, "dc-cycle", "ComputerSystem.Reset"},
  }));
  INFO(activation);
  DrainedRig rig{with_baseboard(dialect)};
  CHECK(rig.scan("c1").traits.at("activation") == activation);
  rig.succeed(rig.action("compute.write", "c1", "compute.bundle"));
  rig.succeed(rig.action("compute.off", "c1"));
  CHECK(rig.runs("c1", "compute.bundle", Generation::old_release));
  rig.web.requests.clear();
  CHECK(rig.survive(changing(rig, "compute.cycle", "compute.bundle"), request).note.empty());
  CHECK(sent(rig, Method::post, "Manager.Reset") == 0);
  CHECK(rig.runs("c1", "compute.bundle", Generation::new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a baseboard has its full time after a cycle that had to wait") {
  DrainedRig rig{with_baseboard(Dialect::aggregator)};
  rig.kill(rig.action("compute.write", "c1", "compute.bundle"), 2min);
  CHECK(rig.succeed(changing(rig, "compute.cycle", "compute.bundle")).note.empty());
  CHECK(sent(rig, Method::post, "Manager.Reset") == 0);
  CHECK(rig.runs("c1", "compute.bundle", Generation::new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a baseboard's flash that goes out of sight keeps its power, over attempts too") {
  DrainedRig rig{with_baseboard(Dialect::supermicro)};
  rig.kill(rig.action("compute.write", "c1", "compute.bundle"), 4min);
  const Instant hidden_from = rig.now() + 30s;
  rig.web.edit = [&](const io::HttpRequest& request, io::HttpResult& result) {
    if (rig.now() < hidden_from) return;
    if (request.target.find("/Oem/Supermicro") != std::string::npos) result = http(503);
    replace_in(result, R"("Updating")", R"("Enabled")");
  };
  CHECK_THAT(rig.fail(rig.action("compute.off", "c1")).message, Contains("may still be under way"));
  rig.succeed(rig.action("compute.off", "c1"));
  CHECK(rig.now() - hidden_from > 24min);
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a baseboard that says Updating after its cycle is left alone") {
  DrainedRig rig{with_baseboard(Dialect::aggregator)};
  rig.succeed(rig.action("compute.write", "c1", "compute.bundle"));
  rig.web.edit = [&](const io::HttpRequest& request, io::HttpResult& result) {
    if (rig.count(Rig::Effect::aux_cycle) > 0 && request.target.ends_with("/Systems/UBB")) {
      result = http(200, R"({"Id":"UBB","Status":{"State":"Updating"}})");
    }
  };
  Action cycle = changing(rig, "compute.cycle", "compute.bundle");
  CHECK(rig.fail(cycle).kind == Failure::Kind::unknown);
  cycle.before = rig.intents.back().before;
  CHECK(rig.fail(cycle).kind == Failure::Kind::unknown);
  CHECK_THAT(rig.fail(rig.action("compute.cycle", "c1")).message, Contains("updating its baseboard"));
  CHECK(rig.count(Rig::Effect::aux_cycle) == 1);
  CHECK(sent(rig, Method::post, "Manager.Reset") == 0);
}

TEST_CASE("redfish: a new controller gives a cycle its time where the BMC tells no time of its start") {
  DrainedRig rig{with_baseboard(Dialect::aggregator)};
  rig.succeed(rig.action("compute.write", "c1", "compute.bundle"));
  rig.succeed(rig.action("compute.off", "c1"));
  rig.web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    replace_in(result, "LastResetTime", "Other");
  };
  rig.succeed(rig.kill(changing(rig, "compute.cycle", "compute.bundle"), 1min));
  CHECK(rig.count(Rig::Effect::aux_cycle) == 1);
  CHECK(rig.runs("c1", "compute.bundle", Generation::new_release));
}

TEST_CASE("redfish: a rollback that is not written does not hide the image that waits") {
  Rig rig{server()};
  rig.succeed(rig.action("compute.bmc", "c1", "compute.bmc"));
  const Action back = rig.with(rig.back("compute.bmc", "c1", "compute.bmc"), "force", "never");
  SECTION("it is listed") {
    const Failure failure = rig.fail(back);
    CHECK(failure.kind == Failure::Kind::rejected);
    CHECK_THAT(failure.message, Contains("waits to start"));
  }
  SECTION("it is not, and the restart shows it") {
    rig.web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
      replace_in(result, R"("Staged")", R"("Other")");
    };
    rig.succeed(back);
    rig.succeed(changing_back(rig, "compute.bmc_restart", "compute.bmc"));
    CHECK(rig.runs("c1", "compute.bmc", Generation::new_release));
  }
}

TEST_CASE("redfish: a rollback does not reset a BMC that has just restarted itself") {
  RigSpec spec = server(GENERATE(Dialect::dmtf, Dialect::dell));
  spec.oddities.add(emulator::bmc::Quirk::restarts_itself);
  Rig rig{spec};
  rig.succeed(rig.with(rig.back("compute.bmc", "c1", "compute.bmc"), "bmc_restarts", "itself"));
  rig.succeed(changing_back(rig, "compute.bmc_restart", "compute.bmc"));
  CHECK(rig.count(Rig::Effect::flash) == 1);
  CHECK(sent(rig, Method::post, "Manager.Reset") == 0);
}

TEST_CASE("redfish: with `bmc_restarts: on-request`, a version that shows early does not spare the reset") {
  RigSpec spec = server();
  spec.platform = "own";
  spec.profile = R"(format: 1
name: own
extends: redfish
roles: {compute: {components: {bmc: {with: {bmc_restarts: on-request}}}}}
)";
  Rig rig{spec};
  Action restart = rig.action("compute.bmc_restart", "c1");
  restart.changes = {&rig.target(Generation::old_release, "compute.bmc")};
  rig.succeed(restart);
  CHECK(sent(rig, Method::post, "Manager.Reset") == 1);
}

TEST_CASE("redfish: a busy flag that could not be released is still ours at the next attempt") {
  Rig rig{server(Dialect::lenovo)};
  Action update = rig.with(rig.action("compute.bmc", "c1", "compute.bmc"), "push", "http-push");
  rig.web.instead = [](const io::HttpRequest& request) {
    const bool is_claim = request.json.find(R"(Busy":true)") != std::string::npos;
    return request.method == Method::patch && !is_claim ? std::optional{http(500)} : std::nullopt;
  };
  const Failure failure = rig.fail(update);
  CHECK(failure.kind == Failure::Kind::unknown);
  CHECK_THAT(failure.message, Contains("still needs"));
  CHECK(rig.count(Rig::Effect::upload) == 0);
  rig.web.instead = {};
  update.before = rig.intents.back().before;
  rig.succeed(update);
  CHECK(rig.count(Rig::Effect::flash) == 1);
}

TEST_CASE("redfish: an NVL72 tray's BMC is restarted onto its new image while its host runs") {
  DrainedRig rig;
  rig.succeed(rig.action("compute.install", "c1", "compute.bmc"));
  rig.succeed(rig.action("redfish.restart_bmc", "c1"));
  // The package's other part, the root of trust, needs an AUX cycle.
  const auto& expected = rig.target(Generation::new_release, "compute.bmc").expect;
  const auto own = std::ranges::find(expected, "FW_BMC_0", &Expectation::pattern);
  REQUIRE(own != expected.end());
  CHECK(rig.scan("c1").inventory.at("FW_BMC_0") == own->versions.front());
  CHECK(sent(rig, Method::post, "Managers/BMC_0/Actions/Manager.Reset") == 1);
  CHECK(sent(rig, Method::post, "Reset") == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("redfish: a bad setting is refused by its name before anything is sent") {
  const auto [key, value, words] = GENERATE(table<std::string, std::string, std::string>({
      {"push", "post", "`push` must be one of multipart, http-push, simple-update"},
      {"parameters", "[1]", "`parameters` must be a JSON object"},
      {"targets", "BMC", "`targets` must be"},
      {"apply_time", "Immediate", "may restart the host"},
  }));
  Rig rig{server(Dialect::dell)};
  const Failure failure = rig.fail(rig.with(rig.action("compute.bmc", "c1", "compute.bmc"), key, value));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains(words));
  CHECK(rig.intents.empty());
}

TEST_CASE("redfish: an absent part is no fault, and a present one is") {
  const auto [state, kind] =
      GENERATE(std::pair{"Absent", Verdict::Kind::pass}, std::pair{"Disabled", Verdict::Kind::pass},
               std::pair{"Enabled", Verdict::Kind::fail});
  const std::string parts =
      std::string{R"({"Members":[{"Id":"DIMM7","Status":{"Health":"Critical","State":")"} + state + R"("}}]})";
  Rig rig{server()};
  rig.web.edit = [&](const io::HttpRequest& request, io::HttpResult& result) {
    replace_in(result, R"("BiosVersion")", R"("Memory":{"@odata.id":"/redfish/v1/DIMMs"},"BiosVersion")");
    if (request.target.starts_with("/redfish/v1/DIMMs")) result = http(200, parts);
  };
  CHECK(rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1"))).kind == kind);
}

TEST_CASE("redfish: hashed ids, spare banks and AMD's bundle are told apart") {
  const Json listed = Json::parse(R"([
    {"Id":"5d0869c4","Version":"1","RelatedItem":[{"@odata.id":"/redfish/v1/Managers/bmc"}]},
    {"Id":"44ecaa94","Version":"2","RelatedItem":[{"@odata.id":"/redfish/v1/Managers/bmc"}]},
    {"Id":"0badf00d","Version":"3","Description":"Host image","Status":{"State":"Enabled"}},
    {"Id":"FW_PMC_alt","Version":"4"}, {"Id":"HGX_FW_CPU_0","Version":"02.05.06_alt"},
    {"Id":"UEFI-Pending","Version":"-*"}, {"Id":"BMC-Backup","Version":"5"}, {"Id":"Image2","Version":"6","Active":false},
    {"Id":"bundle_active","Version":"7","Oem":{"AMD":{"VersionID":{"ComponentDetails":"01.25.17.07"}}}}])");
  const Json manager = Json::parse(R"({"Links":{"ActiveSoftwareImage":{"@odata.id":"/any/44ecaa94"}}})");
  const adapters::redfish::Firmware firmware{{.members = listed.items()}, manager};
  CHECK(firmware.running ==
        Inventory{{"BMC", "2"}, {"BIOS", "3"}, {"HGX_FW_CPU_0", "02.05.06_alt"}, {"bundle_active", "01.25.17.07"}});
  CHECK(firmware.staged == std::vector<std::string>{"1"});
}

}  // namespace
}  // namespace podwave::test
