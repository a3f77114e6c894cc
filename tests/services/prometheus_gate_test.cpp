#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/database.hpp"
#include "orchestrator/controller.hpp"
#include "tests/model/model_executor.hpp"
#include "tests/orchestrator/sample_site.hpp"
#include "tests/services/prometheus_asking.hpp"
#include "tests/services/prometheus_server.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// Modelled devices on virtual time, whose site's questions go through the real adapters.
class AskingFleet : public ModelExecutor {
 public:
  explicit AskingFleet(const SampleSite& site)
      : ModelExecutor(site.fleet, site.observations, 0, 1, noon), real_(site.fleet) {}

  void inquire(Inquiry inquiry) override { report(real_.answer(inquiry, now())); }

 private:
  RealInquiries real_;
};

struct Ending {
  RolloutRecord rollout;
  Verdict verdict;
  /// Those that run the release in the end, by the devices' own account.
  long updated_pods = 0;
};

/// A canary and then two more pods, under one gate, until it ends or needs a person.
Ending roll_out(const Prometheus& settings, std::string_view query, std::string_view more = "") {
  SampleSite site{small_profile, 3,
                  fmt::format("waves: [{{name: canary, pods: 1, bake: 5m}}, {{name: rest, up_to: 100%}}]\n"
                              "gates: {{site: [{{name: heat, query: '{}', max: 85, {}}}]}}",
                              query, more)};
  site.fleet.prometheus = settings;
  const ScratchFolder folder;
  db::Database database{folder / "podwave.db", site.fleet};
  PlanRequest request = site.request();
  request.canaries = {site.pod("p1")};
  const RolloutId id = database.submit(site.plan(request), {"tester"});
  AskingFleet devices{site};
  Controller controller{site.fleet, database, devices, devices};
  while (devices.now() < noon + 6h && controller.turn(noon + 6h)) {
  }

  Ending ending{database.rollout(id).value().record};
  const auto standing = std::ranges::find(ending.rollout.standings, "heat", &Standing::name);
  REQUIRE(standing != ending.rollout.standings.end());
  ending.verdict = standing->verdict;
  ending.updated_pods = std::ranges::count_if(site.fleet.pods(), [&](const Pod& pod) {
    return devices.devices().at(pod.devices.front()).inventory != site.observations.at(pod.devices.front()).inventory;
  });
  return ending;
}

std::vector<Stored> on_every_tray(std::string_view value, const std::vector<std::string>& pods = {"p1", "p2", "p3"}) {
  std::vector<Stored> stored;
  for (const std::string& pod : pods) {
    for (const int tray : {1, 2, 3}) {
      stored.push_back({fmt::format(R"(heat{{node="{}-c{}",store="remote"}})", pod, tray), std::string{value}});
    }
  }
  return stored;
}

void check_held(const Ending& ending, const std::string& cause) {
  CHECK(ending.verdict.kind == Verdict::Kind::undecided);
  CHECK(ending.rollout.state == RolloutState::paused);
  CHECK_THAT(ending.rollout.pause_reason, Contains("undecided") && Contains(cause));
  CHECK(ending.rollout.wave == 0);
  CHECK(ending.updated_pods == 1);
}

TEST_CASE("a rollout goes through when a real Prometheus's answer is within the gate's limits") {
  const auto server = PrometheusServer::start_or_skip(on_every_tray("60"));
  if (!server) return;
  const Ending ending = roll_out(server->settings, "heat", "per: node");
  CHECK(ending.verdict.kind == Verdict::Kind::pass);
  CHECK(ending.rollout.state == RolloutState::completed);
  CHECK(ending.updated_pods == 3);
}

TEST_CASE("a rollout stops at the canary when a real Prometheus's answer is beyond the gate's limits") {
  auto stored = on_every_tray("60");
  stored[1].value = "91";
  const auto server = PrometheusServer::start_or_skip(stored);
  if (!server) return;
  const Ending paused = roll_out(server->settings, "heat", "per: node");
  CHECK(paused.verdict.kind == Verdict::Kind::fail);
  CHECK(paused.rollout.state == RolloutState::paused);
  CHECK_THAT(paused.rollout.pause_reason, Contains("91") && Contains("p1-c2"));
  CHECK(paused.updated_pods == 1);

  const Ending recalled = roll_out(server->settings, "max(heat)", "on_fail: rollback");
  REQUIRE(recalled.rollout.halts.size() == 1);
  CHECK(recalled.rollout.halts[0].gate == "site");
  CHECK(recalled.updated_pods == 0);
}

TEST_CASE("an empty, stale, NaN or partial answer of a real Prometheus is undecided, and holds the wave") {
  auto stored = on_every_tray("60", {"p2", "p3"});
  stored.push_back({"broken", "NaN"});
  stored.push_back({"gone", "60", -1h, 0h});
  const auto server = PrometheusServer::start_or_skip(stored);
  if (!server) return;
  check_held(roll_out(server->settings, "never_seen"), "is empty");
  check_held(roll_out(server->settings, "last_over_time(gone[1d])"), "is stale");
  check_held(roll_out(server->settings, "broken"), "NaN");
  check_held(roll_out(server->settings, R"(max(heat{store="remote"}))"), "is partial");
  check_held(roll_out(server->settings, "heat", "per: node"), "it lacks p1-c[1-3]");
  server->stop();
  check_held(roll_out(server->settings, "max(heat)"), "gave no answer");
}

}  // namespace
}  // namespace podwave::test
