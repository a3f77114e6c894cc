// Whole rollouts of a GPU baseboard's bundle, through each way of starting it and the failures that operators report.
#include <catch2/catch.hpp>

#include "adapters/emulator/bmc/quirks.hpp"
#include "tests/adapters/lone_rollout.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;
using emulator::Generation;
using emulator::bmc::Dialect;
using emulator::bmc::Quirk;
using Effect = emulator::Effect::Kind;
using enum Dialect;
using enum Quirk;

template <class... Odd>
LoneRollout amd_server(Odd... oddities) {
  return {{.model = emulator::Model::mi355x_ubb, .oddities = emulator::Oddities::of(oddities...)},
          {.components = {"compute.bundle"}}};
}

TEST_CASE("AMD's bundle is started by the method that the BMC offers, and taken back") {
  const auto [dialect, method, ac_cycles] = GENERATE(table<Dialect, std::string, long>(
      {{aggregator, "full-power-cycle", 1}, {supermicro, "dc-cycle", 0}, {dell, "extended-reset", 1}}));
  INFO(method);
  LoneRollout pod = amd_server(dialect);
  CHECK(pod.scan().traits["activation"] == method);
  pod.check_updated(pod.apply());
  CHECK(pod.count(Effect::aux_cycle) == ac_cycles);
  CHECK(pod.count(Effect::restart) == 0);
  pod.check_rolled_back(pod.roll_back());
}

TEST_CASE("AMD's bundle is written and started once by a controller that keeps being restarted") {
  const Dialect dialect = GENERATE(aggregator, supermicro, dell);
  INFO(name_of(dialect));
  LoneRollout pod = amd_server(dialect);
  pod.check_updated(pod.apply(std::chrono::minutes{9}));
  CHECK(pod.count(Effect::aux_cycle) <= 1);
}

TEST_CASE("AMD's bundle gets through a baseboard's reported failures", "[long]") {
  const Dialect dialect = GENERATE(aggregator, supermicro);
  const auto [quirk, writes_lost] = GENERATE(table<Quirk, int>({{first_upload_unanswered, 0},
                                                                {foreign_update, 0},
                                                                {bundle_version_lags, 0},
                                                                {baseboard_stays_away, 0},
                                                                {first_write_fails, 1},
                                                                {one_part_fails, 1},
                                                                {restarts_in_first_write, 1}}));
  INFO(name_of(dialect) << " " << name_of(quirk));
  LoneRollout pod = amd_server(dialect, old_failed_tasks, quirk);
  pod.check_updated(pod.apply(), writes_lost);
}

TEST_CASE("a bundle that cannot be read or started is not planned") {
  CHECK_THAT(amd_server(aggregator, no_full_power_cycle).objection(), Contains("FullPowerCycle"));
  CHECK_THAT(amd_server(aggregator, baseboard_unreachable).objection(), Contains("lists no firmware"));
  CHECK_THAT(amd_server(aggregator, small_image_limit).objection(), Contains("takes at most 16384"));
}

TEST_CASE("a bundle that the baseboard refuses costs no power cycle") {
  LoneRollout pod = amd_server(GENERATE(aggregator, supermicro), distrusts_signature);
  const std::string state = pod.apply();
  CHECK_THAT(pod.story(), Contains("Verification"));
  CHECK(state != "updated");
  CHECK(pod.runs(Generation::old_release));
  CHECK(pod.count(Effect::flash) == 0);
  CHECK(pod.count(Effect::aux_cycle) + pod.count(Effect::power_off) == 0);
  CHECK(pod.harm().empty());
}

TEST_CASE("a baseboard that bans downgrades is not called rolled back") {
  LoneRollout pod = amd_server(aggregator, bans_downgrades);
  pod.check_updated(pod.apply());
  const std::string state = pod.roll_back();
  CHECK_THAT(pod.story(), Contains("older"));
  CHECK(state != "rolled-back");
  CHECK(pod.runs(Generation::new_release));
  CHECK(pod.harm().empty());
}

}  // namespace
}  // namespace podwave::test
