#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/stress.hpp"
#include "tests/adapters/real_host.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using namespace adapters::loads;
using namespace adapters::nvidia;
using enum adapters::host::JobState::Kind;
using enum Load::Samples;
using Lines = std::vector<std::string>;

/// The load's script under the real shell, with one GPU that always draws its limit.
struct LoadedHost : ScratchHost {
  LoadedHost() {
    write_file(folder / "limit", "1300\n");
    write_file(folder / "hold", "");
    write_file(folder / "set", "");
    add_program("nvidia-smi", R"(case "$*" in
      -pl*) echo $2 >limit.$$; mv limit.$$ limit; echo $2 >>set; echo All done. ;;
      *' -l '*) exec sleep 1000 ;;
      *) printf 'index, power.draw [W]\n0, %s W\n' $(cat limit) ;;
    esac)");
    // `timeout` is its parent, and the job's script the parent of that.
    add_program("dcgmi", R"(trap 'echo stopped; exit 7' TERM
      cut -d' ' -f4 /proc/$PPID/stat >script.new; mv script.new script
      while [ -e hold ]; do sleep 0.01; done; echo report)");
  }

  void start() const {
    REQUIRE(run(work.start_command(load.script(work, {{0, 1300, 200}}, load_commands(load)))).status == 0);
  }
  [[nodiscard]] std::string text(const char* name) const { return read_file(folder / name); }

  void await_second_trough() const {
    eventually("the second trough", [&] {
      return text("set").starts_with("845\n1300\n845\n") && std::filesystem::exists(folder / "script");
    });
  }

  adapters::host::Job work = job("load");
  Load load{1400, {.sustained = 50ms, .pulse = 15min, .period = 200ms}};
};

PowerSamples of_one_gpu(std::initializer_list<PowerSample> samples) {
  return {{0, samples}};
}

}  // namespace

TEST_CASE_METHOD(LoadedHost, "under a real shell the load pulses, and leaves the limit as found however it ends",
                 "[long]") {
  start();
  await_second_trough();
  std::string said = "stopped\n";
  SECTION("by itself") {
    std::filesystem::remove(folder / "hold");
    said = "report\n";
  }
  SECTION("when it is told to") {
    eventually("the load to take the signal", [&] { return real_shell(work.end_command()).status == 0; });
  }
  SECTION("when its script gets a signal") {
    eventually("the script's trap", [&] { return std::filesystem::exists(work.lock + ".load"); });
    REQUIRE(real_shell(fmt::format("kill -{} {}", GENERATE("TERM", "HUP"), text("script"))).status == 0);
  }
  const auto state = await_end(work);
  CHECK(state.kind == finished);
  CHECK(state.output.out == said);
  CHECK(text("limit") == "1300\n");
  CHECK(parse_power_samples(read_file(samples_file(work, crests))).at(0).at(1).watts == 1300);
  CHECK(parse_power_samples(read_file(samples_file(work, troughs))).at(0).at(0).watts == 845);
}

TEST_CASE_METHOD(LoadedHost, "a load whose script is killed shows as failed only once no pulse can follow") {
  start();
  await_second_trough();
  REQUIRE(real_shell("kill -KILL " + text("script")).status == 0);
  CHECK(look(work).kind == busy);
  std::filesystem::remove(folder / "hold");
  CHECK(await_end(work).output.status != 0);
  CHECK(text("limit") == "1300\n");
}

TEST_CASE_METHOD(LoadedHost, "a load without pulses never touches the limit") {
  load.rule = {.sustained = 15min, .pulse = 0s};
  start();
  eventually("the sampler", [&] { return std::filesystem::exists(samples_file(work, sustained)); });
  std::filesystem::remove(folder / "hold");
  CHECK(await_end(work).output.out == "report\n");
  CHECK(text("set").empty());
}

TEST_CASE("each GPU drops from its own limit, never below its least, and gets its own back") {
  const Load load{1400, {}};
  const std::string script =
      load.script({"job"}, {{0, 1400, 200}, {1, 1000, 700}, {2, 1400, 200}, {3, 1500.5, 200}}, load_commands(load));
  CHECK_THAT(script, Catch::Contains("nvidia-smi -i 1 -pl 700\nnvidia-smi -i 0,2,3 -pl 910\n"));
  CHECK_THAT(script, Catch::EndsWith("-i 1 -pl 1000 >&2\nnvidia-smi -i 0,2 -pl 1400 >&2\n"
                                     "nvidia-smi -i 3 -pl 1500.5 >&2\nexit $status"));
  CHECK(load_commands(load).set_limits({{2, 1400}}, 4) == Lines{"nvidia-smi -i 2 -pl 1400"});
}

TEST_CASE("samples from the load's very end do not count") {
  const Load load{1400, {.sustained = 60s, .pulse = 40s, .period = 20s}, 10s};
  const GpuPower gpu =
      load.powers({{crests, of_one_gpu({{1400}, {1390}, {150}})}, {troughs, of_one_gpu({{910}, {150}})}}).at(0);
  CHECK(gpu.crests == std::vector<double>{1400, 1390});
  CHECK(gpu.troughs == std::vector<double>{910});
}

TEST_CASE("a power cap is no slowdown, nor is a hardware slowdown in a single sample") {
  const auto slowdowns = [](long first, long second) {
    return slowdowns_in({{sustained, of_one_gpu({{1400, first}})}, {crests, of_one_gpu({{1400, second}})}});
  };
  CHECK(slowdowns(0x4, 0x8).empty());
  CHECK(slowdowns(0x8, 0x8) == Lines{"GPU 0 was slowed by its hardware"});
  CHECK(slowdowns(0x4, 0x88) == Lines{"GPU 0 was slowed by the power brake"});
  CHECK(slowdowns(0x48, 0x4) == Lines{"GPU 0 was slowed for heat"});
}

}  // namespace podwave::test
