#include <algorithm>

#include <catch2/catch.hpp>

#include "adapters/access/parsing.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::contains;
using Catch::Contains;
using Kind = Verdict::Kind;

struct StressRig : DrainedRig {
  using DrainedRig::DrainedRig;

  Action stress() {
    Action made = action("compute.stress", "c1");
    made.members = {id("p1")};
    return made;
  }

  Action ending(const Action& started) {
    Action end = stress();
    end.before = started.before;
    end.end_load = true;
    return end;
  }

  Verdict verdict_of(const Action& one) { return judged(Gate::stress, succeed(one)); }

  /// From `after` on, and for so long, the tray's leak detectors are wet.
  void leak(Duration after, Duration lasting = 24h) {
    web.edit = [this, from = now() + after, lasting](const io::HttpRequest& /*request*/, io::HttpResult& result) {
      if (now() < from || now() >= from + lasting) return;
      replace_in(result, R"("DetectorState":"OK")", R"("DetectorState":"Critical")");
    };
  }

  /// Once a load has begun, `spoil` changes what the commands with `text` print.
  void spoil_later(const std::string& text, const std::function<void(std::string&)>& spoil) {
    shell.edit = [=, this](const std::string& command, io::CommandResult& result) {
      if (result && count(Effect::load) > 0 && contains(command, text)) spoil(result->out);
    };
  }

  /// The GPUs' limits, by the reading that a new load begins with. It waits for any job that still runs.
  std::string limits() { return kill_before_effect(stress()).before->at("power_limits"); }

  [[nodiscard]] Duration since_load_began() const {
    return now() - std::ranges::find(effects, Effect::load, &emulator::Effect::kind)->when;
  }
};

const std::string as_found = "0=1200 1=1200 2=1200 3=1200";
/// By the default rule, the first trough lasts from 300 s to 310 s.
constexpr Duration in_a_trough = 305s;

}  // namespace

TEST_CASE_METHOD(StressRig, "a sound tray holds its rating and pulses, and the step ends with its load") {
  Action one = stress();
  one.pulse_delay = GENERATE(0ms, 7300ms);
  one.load.period = GENERATE(20'000ms, 17'300ms);
  // As in a visit, the BMCs' sensors have been found by then.
  succeed(action("pod.ready"));
  pass(1min);
  const Instant began = now();
  const Success measured = succeed(one);
  CHECK(since_load_began() < 7min + 2s);
  CHECK(now() - began < 7min + 5s);
  CHECK(judged(Gate::stress, measured).detail ==
        "every GPU held 1200 W or more and pulsed by about 35%, with no alarm; 900 W is the least");
  const GpuPower gpu = std::get<StressMeasurement>(measured.measurement).gpus.at(3);
  CHECK(gpu.troughs.size() >= 5);
  CHECK(gpu.troughs == std::vector<double>(gpu.troughs.size(), 780));
  CHECK_THAT(measured.output, Contains("targeted_power.test_duration=420") && Contains("troughs\nindex"));
  CHECK(limits() == as_found);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(StressRig, "the load is begun once, and is watched to its end after a restart or a lost reply") {
  Action one = stress();
  SECTION("the reply is lost") {
    lose_reply_to("setsid");
  }
  SECTION("podwave dies before the start") {
    one = kill_before_effect(one);
  }
  SECTION("podwave dies under the load") {
    one = kill(one, GENERATE(Duration{1s}, Duration{2min}, Duration{4min + 50s}));
  }
  CHECK(verdict_of(one).kind == Kind::pass);
  CHECK(count(Effect::load) == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(StressRig, "a start that was lost is not sent again by the same attempt, and can never arrive late") {
  lose_request("setsid");
  Action one = stress();
  CHECK(fail(one).kind == Failure::Kind::passing);
  one.before = intents.back().before;
  CHECK_THAT(fail(one).message, Contains("never began"));
  CHECK(count(Effect::load) == 0);
}

TEST_CASE_METHOD(StressRig, "a load ends by itself without podwave, and does not count if nobody watched it") {
  const Action one = kill(stress(), 1s);
  pass(GENERATE(Duration{in_a_trough}, Duration{7min + 10s}, Duration{30min}));
  const Failure failure = fail(one);
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("not there to read the sensors"));
  CHECK(intents.back().effect != "restore the GPUs' power limits");
  CHECK(limits() == as_found);
}

TEST_CASE("no load begins on a leak, a failed supply or a dead GPU") {
  using emulator::Defect;
  const auto [device, defect, fault] =
      GENERATE(table<std::string, Defect, std::string>({{"c1", Defect::leak, "a leak"},
                                                        {"p1", Defect::failed_supply, "a failed power supply"},
                                                        {"c1", Defect::dead_gpu, "GPU presence test failed"}}));
  StressRig rig{with_defect(device, defect)};
  CHECK(rig.verdict_of(rig.stress()).fault == fault);
  CHECK(rig.count(Rig::Effect::load) == 0);
}

TEST_CASE_METHOD(StressRig, "a leak ends the load at the next look, even if the scheduler is silent by then") {
  const Duration after = GENERATE(Duration{1min}, in_a_trough - 5s);
  Action one = stress();
  one.must_be_drained = {id("c1")};
  leak(after);
  shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (count(Effect::load) == 0 || !contains(command, "scontrol")) return std::nullopt;
    return io::Fault{io::Fault::Kind::lost, "no answer"};
  };
  const Verdict verdict = verdict_of(one);
  CHECK(verdict.danger == Verdict::Danger::leak);
  CHECK_THAT(verdict.detail, Catch::StartsWith("c1 has a leak") && !Contains("load's end"));
  CHECK(intents.back().effect == "end job " + one.name);

  web.edit = {};
  CHECK(limits() == as_found);
  CHECK(since_load_began() < after + 45s);
}

TEST_CASE_METHOD(StressRig, "an alarm that ended the load outlasts a restart, though the sensor is dry again") {
  Action one = stress();
  leak(1min, 30s);
  REQUIRE(verdict_of(one).danger == Verdict::Danger::leak);
  pass(1min);
  one.before = intents.back().before;
  CHECK(verdict_of(one).danger == Verdict::Danger::leak);
  CHECK(count(Effect::load) == 1);
}

TEST_CASE_METHOD(StressRig, "a leak is reported although the host has gone silent") {
  leak(1min);
  shell.instead = [this, from = now() + 50s](const std::string& /*command*/) -> std::optional<io::CommandResult> {
    if (now() < from) return std::nullopt;
    return io::Fault{io::Fault::Kind::unreachable, "no route"};
  };
  const Verdict verdict = verdict_of(stress());
  CHECK(verdict.danger == Verdict::Danger::leak);
  CHECK_THAT(verdict.detail, Contains("no route"));
  CHECK(since_load_began() < 3min);
}

TEST_CASE("a tray that overheats under load fails, and its load is ended") {
  StressRig rig{with_defect("c1", emulator::Defect::overheats)};
  CHECK(rig.verdict_of(rig.stress()).fault == "a critical temperature");
  CHECK(rig.since_load_began() < 7min);
}

TEST_CASE("a release whose power droops under pulses fails only with pulses") {
  StressRig rig{[](emulator::SiteSpec& spec) { spec.bad_release = emulator::BadRelease::power_droop; }};
  rig.succeed(rig.action("compute.install", "c1", "compute.hmc"));
  rig.activate("c1");
  Action steady = rig.stress();
  steady.load = {.sustained = 7min, .pulse = 0s};
  const Success measured = rig.succeed(steady);
  CHECK_THAT(rig.judged(Gate::stress, measured).detail, Catch::StartsWith("GPU 0: no pulse was sampled"));
  CHECK(rig.verdict_of(rig.stress()).kind == Kind::fail);
}

TEST_CASE_METHOD(StressRig, "BMCs that stay silent end the load undecided, and a short silence does not") {
  const auto [silence, kind] = GENERATE(table<Duration, Kind>({{40s, Kind::pass}, {1h, Kind::undecided}}));
  web.instead = [this, from = now() + 1min,
                 lasting = silence](const auto& /*request*/) -> std::optional<io::HttpResult> {
    if (now() < from || now() > from + lasting) return std::nullopt;
    return io::Fault{io::Fault::Kind::unreachable, "no route"};
  };
  CHECK(verdict_of(stress()).kind == kind);
  web.instead = {};
  CHECK(limits() == as_found);
  CHECK((since_load_began() < 4min) == (kind == Kind::undecided));
}

TEST_CASE_METHOD(StressRig, "trouble on the host during the load fails it") {
  std::string fault;
  SECTION("a new Xid") {
    spoil_later("dmesg", [](std::string& out) { out += "[ 99.0] NVRM: Xid (PCI:0008:01:00): 79, off the bus\n"; });
    fault = "Xid test failed";
  }
  SECTION("a GPU that is gone") {
    spoil_later("power.min_limit", [](std::string& out) { out.erase(out.find("\n3,") + 1); });
    fault = "GPU presence test failed";
  }
  SECTION("a power brake between two samples") {
    spoil_later("power.min_limit", [](std::string& out) { out.insert(out.rfind("0 us"), "25"); });
    fault = "slowdown test failed";
  }
  CHECK(verdict_of(stress()).fault == fault);
}

TEST_CASE_METHOD(StressRig, "an Xid from before the load is not held against it") {
  shell.edit = [](const std::string& command, io::CommandResult& result) {
    if (contains(command, "dmesg")) result->out += "[ 9.0] NVRM: Xid (PCI:0008:01:00): 48, long ago\n";
  };
  CHECK(verdict_of(stress()).kind == Kind::pass);
}

TEST_CASE_METHOD(StressRig, "a load is ended under an intent, frees the host at once, and leaves the limit as found") {
  Action started = kill(stress(), GENERATE(Duration{1min}, in_a_trough));
  const Instant began = now();
  if (GENERATE(false, true)) lose_request("kill -TERM");
  CHECK(succeed(ending(started)).note == "the load was ended");
  CHECK(intents.back().effect == "end job " + started.name);
  started.before = intents.back().before;
  CHECK(limits() == as_found);
  CHECK(now() - began < 30s);

  CHECK_THAT(fail(started).message, Contains("ended early"));
  CHECK(count(Effect::load) == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(StressRig, "a limit that the script did not put back is restored under an intent, and read back") {
  Action started = kill(stress(), 10min);
  (*started.before)["power_limits"] = "0=1200 1=1100 2=1200 3=1200";
  SECTION("it works") {
    succeed(ending(started));
    CHECK(intents.back().effect == "restore the GPUs' power limits");
    CHECK(limits() == "0=1200 1=1100 2=1200 3=1200");
  }
  SECTION("it is acknowledged, and does not work") {
    shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
      if (!contains(command, " -pl ")) return std::nullopt;
      return io::CommandOutput{};
    };
    const Failure failure = fail(ending(started));
    CHECK(failure.kind == Failure::Kind::unknown);
    CHECK(failure.message == "cannot put the power limit of GPU 1 back to 1100 W");
  }
}

TEST_CASE_METHOD(StressRig, "ending a load that does not run sends nothing, and spares another job") {
  const bool another_runs = GENERATE(false, true);
  Action started = stress();
  SECTION("it was never announced") {}
  SECTION("it never began") {
    started = kill_before_effect(started);
  }
  SECTION("it is over") {
    started = kill(started, 10min);
  }
  if (another_runs) kill(action("compute.health", "c1"), 5s);
  const std::size_t announced = intents.size();
  const long loads = count(Effect::load);
  CHECK(succeed(ending(started)).note == "no load was running");
  CHECK(intents.size() == announced);
  CHECK(count(Effect::load) == loads);
}

TEST_CASE_METHOD(StressRig, "a load that will not end has an unknown outcome") {
  const Action started = kill(stress(), 10s);
  shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (!contains(command, "kill -TERM")) return std::nullopt;
    return io::CommandOutput{};
  };
  const Failure failure = fail(ending(started));
  CHECK(failure.kind == Failure::Kind::unknown);
  CHECK_THAT(failure.message, Contains("still runs"));
}

}  // namespace podwave::test
