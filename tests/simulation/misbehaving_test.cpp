#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "cli/app/twin_racks.hpp"
#include "tests/simulation/simulation.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

enum class Nonsense { html, nothing, empty_object, deep, wrong_types, paging_loop, foreign_links, unauthorized, hang };
constexpr auto enum_names(Nonsense /*tag*/) {
  return words("html", "nothing", "empty object", "deep", "wrong types", "paging loop", "foreign links", "unauthorized",
               "hang");
}

std::string text_of(Nonsense nonsense) {
  switch (nonsense) {
    case Nonsense::html:
      return "<!DOCTYPE html>\n<html><body>Please wait; $(reboot) '\"\x1b[2J\xff</body></html>\n";
    case Nonsense::empty_object:
      return "{}";
    case Nonsense::deep:
      return std::string(100'000, '[') + std::string(100'000, ']');
    case Nonsense::wrong_types:
      return R"({"Members":7,"Id":[],"Status":"x","TaskState":{},"Version":1e400,"PowerState":3,"Actions":[1],"Links":""})";
    case Nonsense::paging_loop:
      return R"({"Members":[],"Members@odata.nextLink":"/redfish/v1/Next"})";
    case Nonsense::foreign_links:
      return R"({"@odata.id":"https://elsewhere/a","Members":[{"@odata.id":"//elsewhere/b"}]})";
    default:
      return "";
  }
}

/// What the device does is unchanged; only its answers are spoilt.
Spoiling spoiling_of(Nonsense nonsense) {
  if (nonsense == Nonsense::hang) return {.hangs = true};
  if (nonsense == Nonsense::unauthorized) return {.status = 401};
  return {.text = text_of(nonsense)};
}

TEST_CASE("a device that talks nonsense comes to no harm, and holds up no other pod", "[nonsense][long]") {
  const auto* platform = GENERATE("gb300-nvl72", "hgx-h100", "helios", "mi355x-ubb", "redfish");
  const auto nonsense = static_cast<Nonsense>(GENERATE(range(0, 9)));
  const auto* device = GENERATE("p1-c1", "p1-s1");
  const double chance = GENERATE(0.05, 1.0);
  // From its first effect on, or in the middle of its work.
  const Duration onset = GENERATE(Duration{}, Duration{12min});
  const bool is_helios = std::string_view{platform} == "helios";
  Simulation simulation{{.pods = {{platform, 2, is_helios ? 3 : 1}, {"redfish"}},
                         .policy = "waves: [{name: all, up_to: 100%}]\npod: {min_healthy_gpus: 50%}\n"
                                   "limits: {out_of_service: 100%, failed_pods: 100%}\n"
                                   "gates: {stress: {sustained: 1m, pulse: 0s}, interruptions: off}"}};
  // A server has no switch.
  if (std::string_view{device} == "p1-s1" && !simulation.site().fleet.find_device(device)) return;
  INFO(platform << " " << device << ": " << name_of(nonsense) << ", chance " << chance << ", after "
                << format_duration(onset));
  const RolloutId id = simulation.apply();

  const std::set hosts{cli::twin_bmc_address(Device{device}), cli::twin_os_address(Device{device})};
  Random luck{1};
  std::size_t spoilt = 0;
  const Instant from = simulation.now() + onset;
  simulation.fate.spoils = [&](const std::string& host) -> std::optional<Spoiling> {
    if (!hosts.contains(host) || simulation.now() < from || !luck.chance(chance)) return std::nullopt;
    ++spoilt;
    return spoiling_of(nonsense);
  };
  CHECK(simulation.run_to_rest(simulation.now() + 48h));
  CHECK(simulation.database().rollout(id)->pods.size() == 2);
  CHECK((spoilt > 0 || chance < 1));
  simulation.fate.spoils = Fate{}.spoils;
  // What is left may wait for a person, who gives it up.
  for (int round = 0; round < 3 && !simulation.database().rollout(id)->record.ended; ++round) {
    simulation.ask(id, Steer{Steer::Verb::skip, {simulation.site().all_pods().front()}});
    simulation.ask(id, Steer{Steer::Verb::resume});
    CHECK(simulation.run_to_rest(simulation.now() + 48h));
  }
  CHECK(simulation.conclude() == no_breach);
  const RolloutSnapshot rollout = simulation.database().rollout(id).value();
  const PodRecord& other = rollout.pods.at(rollout.record.plan->pods.front().name == "p2" ? 0 : 1);
  CHECK(name_of(other.state) == "updated");
}

}  // namespace
}  // namespace podwave::test
