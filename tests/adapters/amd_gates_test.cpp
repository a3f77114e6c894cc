#include <algorithm>

#include <catch2/catch.hpp>

#include "orchestrator/gates/judge.hpp"
#include "tests/adapters/amd_rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::Defect;
using Kind = Verdict::Kind;
using enum InstinctQuirk;

TEST_CASE("amd gates: sound hardware passes them all, with any amd-smi") {
  AmdRig rig{GENERATE(helios, ubb), GENERATE(smi_warns, smi_of_2024, smi_of_2026, smi_cuts_json)};
  CHECK_THAT(rig.verdict_of(rig.step("health")).detail, Contains("GPUs healthy") && !Contains("AGFHC"));
  const Verdict first = rig.verdict_of(rig.step("link_state"));
  CHECK(first.kind == Kind::pass);
  CHECK(rig.verdict_of(rig.action("pod.bandwidth")).kind == Kind::pass);
  CHECK_THAT(rig.verdict_of(rig.step("links"), first.marks).detail, Contains("no counter climbed"));
  CHECK_THAT(rig.verdict_of(rig.step("stress")).detail, Contains("pulsed by about 35%, with no alarm"));
  CHECK(rig.violations() == none);
}

TEST_CASE("amd gates: the first reading is quick and hurts no job") {
  Rig rig{RigSpec{.model = GENERATE(helios, ubb),
                  .adjust = [](emulator::SiteSpec& site) { site.pods[0].devices[0].busy_for = 1h; }}};
  const Instant began = rig.now();
  CHECK(rig.judged(Gate::before, rig.succeed(rig.action("compute.before", "c1"))).kind == Kind::pass);
  CHECK(rig.now() - began < 10s);
  CHECK(rig.intents.empty());
  CHECK(rig.violations() == none);
}

TEST_CASE("amd gates: each part of the health check can fail it") {
  const auto [command, from, to, fault] = GENERATE(table<std::string, std::string, std::string, std::string>(
      {{"initstate", "ifoe/initstate:live", "ifoe/initstate:coming", "module test failed"},
       {"initstate", "/dev/kfd", "", "GPUs missing"},
       {"initstate", "ffff", "ffcf", "station test failed"},
       {"dmesg", "SMU is initialized successfully!", "memory training failed", "failed memory training"},
       {"show port", "LINK_UP", "NO_PHY_LINK", "port test failed"},
       {"show port", R"("station_id":"3")", R"("station_id":"4")", "port test failed"},
       {"show device", "0-7", "0-3", "fabric device test failed"},
       {"metric", R"("total_deferred_count":0)", R"("total_deferred_count":1)", "uncorrected memory errors"},
       {"metric", "NOT ACTIVE", "ACTIVE", "a thermal or power slowdown"},
       {"bad-pages", R"("pending":"No bad pages found.")", R"("pending":[{"page_address":1}])",
        "a pending repair of its memory"},
       {"static", "False", "True", "asked for a reset or a repair"}}));
  AmdRig rig{helios};
  rig.replace(command, from, to);
  CHECK(rig.verdict_of(rig.step("before")).fault == fault);
}

TEST_CASE("amd gates: a stopped agent and half a station are found, and the agent is optional") {
  AmdRig half{helios, half_station};
  CHECK_THAT(half.verdict_of(half.step("before")).detail, Contains("lane bitmap fffff3ffffffffffff"));
  AmdRig rig{helios, agent_stopped};
  CHECK(rig.verdict_of(rig.step("before")).fault == "agent test failed");
  CHECK(rig.verdict_of(rig.with(rig.step("before"), "agent", "none")).kind == Kind::pass);
}

TEST_CASE("amd gates: a host that counts no memory errors is undecided, unless the profile says so") {
  AmdRig rig{ubb};
  rig.replace("edac", "ue_count", "other");
  CHECK(rig.verdict_of(rig.step("before")).kind == Kind::undecided);
  CHECK(rig.verdict_of(rig.with(rig.step("before"), "host_memory", "none")).kind == Kind::pass);
}

TEST_CASE("amd gates: an amd-smi that hangs, errs or knows nothing gives no verdict on the GPUs") {
  AmdRig hanging{ubb, smi_hangs};
  CHECK(hanging.fail(hanging.step("before")).message == "`amd-smi list --json` hung for 1m");
  CHECK(hanging.scan("c1").state == Observation::State::incomplete);
  AmdRig erring{ubb, smi_errs, smi_of_2024};
  CHECK_THAT(erring.fail(erring.step("before")).message, Contains("Error initializing"));
  AmdRig rig{ubb};
  rig.replace("metric", R"("total_uncorrectable_count":0)", R"("total_uncorrectable_count":"N/A")");
  CHECK(rig.verdict_of(rig.step("before")).kind == Kind::undecided);
}

TEST_CASE("amd gates: AGFHC runs once where it is installed, and its absence is told") {
  AmdRig rig{ubb, Defect::worn_memory};
  const Success measured = rig.survive(rig.step("health"), "setsid");
  CHECK(rig.judged(Gate::health, measured).kind == Kind::pass);
  CHECK(std::get<HealthMeasurement>(measured.measurement).gpus.at(1).remapped_rows == 2);
  CHECK(rig.count(Rig::Effect::load) == 1);

  AmdRig without{ubb, no_agfhc};
  CHECK(without.verdict_of(without.step("health")).detail == "8 GPUs healthy, 1 test passed; AGFHC is not installed");
  CHECK(without.fail(without.with(without.step("health"), "agfhc", "required")).kind == Failure::Kind::refused);
}

TEST_CASE("amd gates: a setting that makes no sense is refused by its name") {
  const auto [step, key] = GENERATE(table<std::string, std::string>({{"health", "agfhc"},
                                                                     {"health", "recipe"},
                                                                     {"health", "fabric"},
                                                                     {"health", "agent"},
                                                                     {"links", "pings"},
                                                                     {"links", "counters"},
                                                                     {"gpus", "modprobe"},
                                                                     {"stress", "workload"}}));
  AmdRig rig{helios};
  const Failure failure = rig.fail(rig.with(rig.step(step), key, "x;y"));
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains('`' + key + '`'));
  CHECK(rig.effects.size() == 2);
}

TEST_CASE("amd gates: the vPod and the stations must be as they were") {
  const auto [quirk, detail] =
      GENERATE(table<InstinctQuirk, std::string>({{station_off, ""},
                                                  {vpod_moves, "is 0-3, and was 0-7"},
                                                  {station_goes_off, "is fffff0ffffffffffff, and was ffff"}}));
  AmdRig rig{helios, quirk};
  const Traits noted = std::get<ConfigurationMeasurement>(rig.succeed(rig.step("vpod_before")).measurement).values;
  rig.reboot();
  rig.succeed(rig.step("gpus"));
  const Verdict verdict = judge(Gate::health, rig.succeed(rig.step("vpod")).measurement, {.configuration = noted});
  CHECK(verdict.kind == (detail.empty() ? Kind::pass : Kind::fail));
  CHECK_THAT(verdict.detail, Contains(detail));
}

TEST_CASE("amd gates: a station that is deliberately off is held to nothing") {
  AmdRig rig{helios, station_off};
  CHECK(rig.verdict_of(rig.step("before")).kind == Kind::pass);
  CHECK(rig.verdict_of(rig.step("link_state")).detail ==
        "36 links on each of 4 GPUs at 50 GB/s, but for 2 switched off; their counters are noted");
}

TEST_CASE("amd gates: a weak link shows before the pod-wide test, in it, and after it") {
  const auto model = GENERATE(helios, ubb);
  AmdRig rig{model, Defect::weak_link};
  const Verdict first = rig.verdict_of(rig.step("link_state"));
  CHECK(first.fault == (model == helios ? "ping test failed" : "slow links"));
  CHECK(rig.verdict_of(rig.action("pod.bandwidth")).fault == "low bandwidth");
  const auto figures = rig.verdict_of(rig.step("links"), first.marks).figures;
  const auto climb = std::ranges::find(figures, "gpu2.link_counters_climb", &Figure::name);
  REQUIRE(climb != figures.end());
  CHECK(climb->value > 0);
}

TEST_CASE("amd gates: links that flap on a bad release pass at rest, and fail once they have carried traffic") {
  DrainedRig rig{RigSpec{.model = GENERATE(helios, ubb), .adjust = [](emulator::SiteSpec& site) {
                           site.bad_release = emulator::BadRelease::link_flap;
                         }}};
  rig.succeed(rig.action("compute.driver", "c1", "compute.driver"));
  for (const char* step : {"compute.shutdown", "compute.boot", "compute.gpus"}) rig.succeed(rig.action(step, "c1"));
  const Verdict first = rig.judged(Gate::links, rig.succeed(rig.action("compute.link_state", "c1")));
  CHECK(first.kind == Kind::pass);
  rig.succeed(rig.action("pod.bandwidth"));
  CHECK(rig.judged(Gate::links, rig.succeed(rig.action("compute.links", "c1")), first.marks).fault ==
        "climbing link counters");
}

TEST_CASE("amd gates: a slow port fails, and one that tells no speed is undecided") {
  AmdRig rig{helios};
  rig.replace("show port -b", "400G", "200G");
  CHECK(rig.verdict_of(rig.step("links")).fault == "slow links");
  rig.replace("show port -b", "400G", "");
  CHECK(rig.verdict_of(rig.step("links")).kind == Verdict::Kind::undecided);
}

TEST_CASE("amd gates: counters that cannot be read are undecided, unless the profile waives them") {
  AmdRig rig{helios};
  CHECK(rig.verdict_of(rig.with(rig.step("links"), "error_counter", "other")).kind == Kind::undecided);
  CHECK_THAT(rig.verdict_of(rig.with(rig.step("links"), "counters", "none")).detail, Contains("counters unchecked"));
}

TEST_CASE("amd stress: RVS fails by its text, and a peak that RVS accepts is not enough") {
  const auto [quirk, fault] = GENERATE(
      table<InstinctQuirk, std::string>({{power_stays_low, "RVS test failed"}, {power_sags, "power not sustained"}}));
  AmdRig rig{helios, quirk};
  const Success measured = rig.succeed(rig.step("stress"));
  CHECK(rig.judged(Gate::stress, measured).fault == fault);
  CHECK_THAT(measured.output, !Contains("[exit"));
}

TEST_CASE("amd stress: a driver that needs newer power firmware cannot pass") {
  AmdRig rig{ubb, old_power_firmware};
  rig.update_driver();
  const Verdict verdict = rig.verdict_of(rig.step("stress"));
  CHECK(verdict.kind == Kind::undecided);
  CHECK(verdict.detail == "power was sampled on 0 of 8 GPUs");
}

TEST_CASE("amd stress: no load begins on a leak or a dead GPU, and heat ends it") {
  const auto defect = GENERATE(Defect::leak, Defect::dead_gpu, Defect::overheats);
  AmdRig rig{helios, defect};
  const Instant began = rig.now();
  CHECK(rig.verdict_of(rig.step("stress")).kind == Kind::fail);
  CHECK(rig.count(Rig::Effect::load) == (defect == Defect::overheats ? 1 : 0));
  CHECK(rig.now() - began < 2min);
}

TEST_CASE("amd stress: the load survives a restart, and one that is ended in a trough leaves the caps as found") {
  AmdRig rig{ubb};
  SECTION("a restart") {
    CHECK(rig.verdict_of(rig.kill(rig.step("stress"), 2min)).kind == Kind::pass);
  }
  SECTION("an end") {
    Action end = rig.kill(rig.step("stress"), 303s);
    end.end_load = true;
    CHECK(rig.succeed(end).note == "the load was ended");
  }
  CHECK(rig.count(Rig::Effect::load) == 1);
  CHECK_THAT(rig.kill_before_effect(rig.step("stress")).before->at("power_limits"),
             Contains("0=1400") && Contains("7=1400"));
  CHECK(rig.violations() == none);
}

TEST_CASE("amd stress: without AGFHC, memory errors still show under the load") {
  DrainedRig rig{RigSpec{
      .model = ubb, .adjust = [](emulator::SiteSpec& site) { site.bad_release = emulator::BadRelease::hbm_errors; }}};
  rig.succeed(rig.action("compute.driver", "c1", "compute.driver"));
  for (const char* step : {"compute.shutdown", "compute.boot"}) rig.succeed(rig.action(step, "c1"));
  CHECK(rig.judged(Gate::stress, rig.succeed(rig.action("compute.stress", "c1"))).fault == "kernel log test failed");
}

TEST_CASE("amd logs: a tray gives AMD's reports, a switch SONiC's, and nothing is changed") {
  AmdRig rig{helios};
  rig.effects.clear();
  const auto logs = rig.adapters->collect_logs(rig.id("c1"), *rig.profiles.at("helios"));
  CHECK_FALSE(logs.contains("unread.txt"));
  CHECK_THAT(logs.at("kernel.txt"), Contains("SMU is initialized") && !Contains("nvme"));
  CHECK_THAT(logs.at("amd-smi.txt"), Contains("PLDM_BUNDLE") && Contains("No bad pages"));
  CHECK_THAT(logs.at("afmctl.txt"), Contains("ACTIVE") && Contains("LINK_UP"));
  CHECK_THAT(logs.at("nicctl.txt"), Contains("firmware_version"));
  const auto of_switch = rig.adapters->collect_logs(rig.id("s1"), *rig.profiles.at("helios"));
  CHECK_THAT(of_switch.at("sonic.txt"), Contains("Current: SONiC-OS-") && Contains("Ethernet0") && !Contains("[exit"));
  CHECK(rig.effects.empty());
}

TEST_CASE("a role's `login: session` holds for the logs and for a load's watch, with no scan before them") {
  AmdRig rig{ubb};
  SECTION("the logs") {
    rig.adapters->collect_logs(rig.id("c1"), *rig.profiles.at(rig.platform));
  }
  SECTION("the load") {
    rig.succeed(rig.step("stress"));
  }
  REQUIRE_FALSE(rig.web.requests.empty());
  CHECK(std::ranges::none_of(rig.web.requests, [](const auto& request) { return request.login.has_value(); }));
}

}  // namespace
}  // namespace podwave::test
