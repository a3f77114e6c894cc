#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "cli/app/twin_racks.hpp"
#include "tests/simulation/simulation.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Kind = Boundary::Kind;

/// All that a kill must not change.
struct Ending {
  std::vector<std::string> pod_states;
  /// By device.
  std::map<std::string, std::map<std::string, std::string>> versions;
  std::map<std::string, std::map<std::string, int>> flashes;
  std::set<std::string> out_of_service;
};

struct Course {
  Setting setting;
  Duration downtime{};
  /// Of the boundaries, every so many are tried.
  std::size_t stride = 1;

  /// Without a boundary to be killed at, it adds all that there are to `boundaries`.
  Ending run(std::optional<Boundary> kill_at, std::set<Boundary>& boundaries) const {
    Simulation simulation{setting};
    const RolloutId id = simulation.apply();
    simulation.fate.kills = [&](Boundary here) {
      if (!kill_at && here.kind <= Kind::after_commit) boundaries.insert(here);
      return here == kill_at;
    };
    if (!kill_at)
      simulation.racks().on_effect([&](const emulator::Effect& effect) { add_around(effect, simulation, boundaries); });
    simulation.downtime = [this] { return downtime; };
    CHECK(simulation.run_to_rest(simulation.now() + downtime + 24h));
    CHECK(simulation.deaths.size() == (kill_at ? 1 : 0));
    CHECK(simulation.conclude() == no_breach);

    Ending ending;
    const RolloutSnapshot rollout = simulation.database().rollout(id).value();
    for (const PodRecord& pod : rollout.pods) ending.pod_states.emplace_back(name_of(pod.state));
    for (const emulator::DeviceTruth& device : simulation.racks().truth()) {
      ending.versions[device.name] = device.running;
      ending.flashes[device.name] = device.flashes;
      if (!device.in_service) ending.out_of_service.insert(device.name);
    }
    return ending;
  }

  /// Both sides of the request that has caused it: the last one to its device, or to the scheduler.
  static void add_around(const emulator::Effect& effect, Simulation& simulation, std::set<Boundary>& boundaries) {
    const Device device{effect.device};
    auto& last = simulation.fate.last_requests;
    const bool is_of_scheduler = effect.kind >= emulator::Effect::Kind::drain;
    const std::size_t request = is_of_scheduler
                                    ? last[simulation.site().racks.login_node]
                                    : std::max(last[cli::twin_bmc_address(device)], last[cli::twin_os_address(device)]);
    boundaries.insert({{Kind::before_request, request}, {Kind::after_request, request}});
  }

  /// Returns the ending, which is the same wherever the controller is killed.
  [[nodiscard]] Ending sweep() const {
    std::set<Boundary> boundaries;
    Ending undisturbed = run(std::nullopt, boundaries);
    CHECK(boundaries.size() > 100);
    // PostgreSQL and the sanitizers are slower, and try only some, unless this says 1.
    const char* thinning = std::getenv("PODWAVE_SWEEP_STRIDE");
    const std::size_t usual = ScratchDatabase::is_postgres() ? 5 : 1;
    const std::size_t every = stride * (thinning != nullptr ? std::stoul(thinning) : usual);
    for (std::size_t number = 0; const Boundary boundary : boundaries) {
      if (number++ % every != 0) continue;
      INFO("killed " << name_of(boundary.kind) << " " << boundary.number);
      const Ending ending = run(boundary, boundaries);
      CHECK(ending.pod_states == undisturbed.pod_states);
      CHECK(ending.versions == undisturbed.versions);
      CHECK(ending.flashes == undisturbed.flashes);
      CHECK(ending.out_of_service == undisturbed.out_of_service);
    }
    fmt::print("{} boundaries\n", boundaries.size());
    return undisturbed;
  }
};

/// All at once, so that each commit and each kill meets several platforms.
Setting mixed_fleet() {
  return {.pods = {{"gb300-nvl72"}, {"mi355x-ubb"}, {"redfish"}},
          .policy =
              "waves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 100%, failed_pods: 100%}\n"
              "gates: {stress: {sustained: 1m, pulse: 0s}, interruptions: off}"};
}

TEST_CASE("a kill on either side of any commit or effect ends an update in the same fleet", "[long]") {
  const Ending ending = Course{mixed_fleet()}.sweep();
  CHECK(ending.pod_states == std::vector<std::string>(3, "updated"));
  CHECK(ending.flashes.at("p1-c1").at("compute.hmc") == 1);
}

TEST_CASE("a kill on either side of any commit or effect ends a bad release's rollback in the same fleet", "[long]") {
  Setting setting = mixed_fleet();
  setting.conditions.bad_release = emulator::BadRelease::no_boot;
  const Ending ending = Course{setting}.sweep();
  CHECK(ending.pod_states == std::vector<std::string>(3, "rolled-back"));
  CHECK(ending.out_of_service.empty());
}

TEST_CASE("a controller that was away for a day ends an update in the same fleet", "[long]") {
  CHECK(Course{mixed_fleet(), 24h, 3}.sweep().pod_states == std::vector<std::string>(3, "updated"));
}

}  // namespace
}  // namespace podwave::test
