#include <catch2/catch.hpp>

#include "cli/app/planning.hpp"
#include "db/database.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using Catch::Contains;

constexpr std::string_view two_racks = "BlockName=p1 Nodes=r1-c[01-18]\nBlockName=p2 Nodes=r2-c[01-18]\n";

struct NewSite : Operator {
  NewSite() { ask({"init"}); }

  [[nodiscard]] Words import(std::string_view topology, const Words& more = {"--yes"}) const {
    write_file(*this / "topology.conf", topology);
    Words words{"import",         "slurm",          "topology.conf",      "--platform",
                "gb300-nvl72",    "--bmc",          "{name}-bmc.example", "--os",
                "{name}.example", "--switch-trays", "{pod}-s[1-9]"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  [[nodiscard]] std::string table() const { return read_file(*this / "devices.csv"); }
};

struct SiteInUse : NewSite {
  SiteInUse() {
    ask(import(two_racks));
    Problems problems;
    profiles = load_profiles(*this / "profiles", nullptr, problems);
    fleet = load_fleet(*this / "fleet.yaml", profiles, NamedFiles::unchecked, problems);
    throw_if_errors(problems);
  }

  [[nodiscard]] db::Database database() const { return {*this / "podwave.db", fleet}; }
  void ask_to_validate(const char* pod) const {
    const Release nothing;
    const Policy policy;
    const PlanRequest request{fleet, profiles, nothing, policy, {fleet.find_pod(pod).value()}};
    Observations seen;
    for (const DeviceId device : devices_to_validate(request)) seen[device].state = Observation::State::read;
    database().submit(cli::finish_plan(make_validation(request, seen), request, seen, "me", fleet.clock.now()), {"me"});
  }
  void check_refused(std::string_view topology, const std::string& said) const {
    const std::string before = table();
    const Finished refused = run(import(topology, {"--yes", "--prune", "--allow-shrink"}));
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains(said));
    CHECK(table() == before);
  }

  Profiles profiles;
  Fleet fleet;
};

TEST_CASE_METHOD(NewSite, "init and import give a site that passes check but for its secrets") {
  const std::string written = read_file(*this / "fleet.yaml");
  const Finished dry = run(import(two_racks, {"--dry-run"}));
  CHECK(dry.status == 0);
  CHECK_THAT(dry.out, Contains("Add 54 devices and 2 pods\n  p1  gb300-nvl72  r1-c[01-18], p1-s[1-9]\n") &&
                          Contains("p[1-2]: no power shelves"));
  CHECK_THAT(run(import(two_racks, {})).err, Contains("add --yes"));
  CHECK(read_file(*this / "fleet.yaml") == written);
  CHECK_FALSE(fs::exists(*this / "devices.csv"));

  CHECK(ask(import(two_racks)).at("written") == true);
  CHECK_FALSE(fs::exists(*this / "podwave.db"));
  const json::value unready = ask({"check"}, 2);
  CHECK(unready.at("problems").as_array().size() == 3);
  for (const auto* secret : {"bmc", "id_ed25519", "switch"})
    write_file(*this / "secrets" / secret, "x", Access::owner_only);
  const json::value checked = ask({"check"});
  CHECK(checked.at("gpus") == 144);
  CHECK(checked.at("problems").as_array().empty());

  for (const auto* line : {"credentials:", "  bmc:", "  os:", "  switch.os:"}) {
    edit("fleet.yaml", std::string{"\n"} + line, std::string{"\n# "} + line);
  }
  CHECK(read_file(*this / "fleet.yaml") == written + "devices_from: devices.csv\n");
}

TEST_CASE_METHOD(NewSite, "importing the same source again writes nothing and asks nothing") {
  ask(import(two_racks));
  const Finished again = run(import(two_racks, {"--prune"}));
  CHECK(again.status == 0);
  CHECK(again.out == "Nothing to change from topology.conf.\n");
  CHECK_FALSE(fs::exists(*this / "devices.csv.previous"));
}

TEST_CASE_METHOD(NewSite, "a source that has shrunk is not pruned to on --yes alone") {
  ask(import(two_racks));
  const std::string before = table();
  const std::string_view one_rack = "BlockName=p1 Nodes=r1-c[01-18]\n";
  CHECK_THAT(run(import(one_rack)).out,
             Contains("The source lacks 18 of the table's 36 devices") && Contains("r2-c[01-18]"));
  const Finished refused = run(import(one_rack, {"--yes", "--prune"}));
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("add --allow-shrink"));
  CHECK_THAT(run(import("# nothing\n", {"--yes", "--prune", "--allow-shrink"})).err, Contains("has no devices"));
  CHECK(table() == before);

  const json::value pruned = ask(import(one_rack, {"--yes", "--prune", "--allow-shrink"}));
  CHECK(pruned.at("removed").as_array().size() == 27);
  CHECK(pruned.at("removed_pods") == json::array{"p2"});
  CHECK(read_file(*this / "devices.csv.previous") == before);
  CHECK(ask(import("BlockName=p1 Nodes=r1-c[01-17]\n", {"--yes", "--prune"})).at("devices") == 26);
}

TEST_CASE_METHOD(SiteInUse, "an import takes no hardware from under an unfinished rollout, and is in the history") {
  ask_to_validate("p1");
  check_refused("BlockName=p1 Nodes=r1-c[01-17]\nBlockName=p2 Nodes=r2-c[01-18]\n",
                "r1-c18: would be removed during the rollout validation");
  check_refused("BlockName=p1 Nodes=r1-c[01-17]\nBlockName=p2 Nodes=r2-c[01-18],r1-c18\n",
                "r1-c18: would leave its pod");
  check_refused("BlockName=p1 Nodes=r1-c[01-19]\nBlockName=p2 Nodes=r2-c[01-18]\n", "r1-c19: would join its pod");

  write_file(*this / "new.csv", "name,bmc,pod\nr1-c01,new.example,\nr2-c19,r2-c19.example,p2\n");
  ask({"import", "csv", "new.csv", "--role", "compute", "--yes", "--reason", "swap", "--ticket", "T-1"});
  const auto entries = database().journal().headlines(std::nullopt);
  REQUIRE(entries.size() == 1);
  CHECK_THAT(entries.front().text, Contains("import from new.csv") && Contains("added r2-c19; changed r1-c01"));
  CHECK(entries.front().asker.ticket == "T-1");

  // Any request has the one that waits taken up.
  ask({"hold", "--pod", "p2"});
  check_refused("BlockName=p1 Nodes=r1-c[01-17]\nBlockName=p2 Nodes=r2-c[01-19]\n", "during the rollout validation");
  ask({"abort"});
  CHECK(ask(import("BlockName=p1 Nodes=r1-c[01-17]\nBlockName=p2 Nodes=r2-c[01-19]\n", {"--yes", "--prune"}))
            .at("written") == true);
}

TEST_CASE_METHOD(SiteInUse, "an import takes no hardware out of quarantine or from under a hold") {
  const DeviceId tray = fleet.find_device("r1-c18").value();
  database().commit(
      {.at = fleet.clock.now(), .changes = {Quarantine{fleet[tray].pod, tray, fleet.clock.now(), "fan"}}});
  check_refused("BlockName=p1 Nodes=r1-c[01-17]\nBlockName=p2 Nodes=r2-c[01-18]\n",
                "r1-c18: would be removed while in quarantine");
  ask({"hold", "--pod", "p2"});
  check_refused("BlockName=p1 Nodes=r1-c[01-18],r2-c18\nBlockName=p2 Nodes=r2-c[01-17]\n",
                "r2-c18: would leave its pod while that is under a hold");
  CHECK(ask(import("BlockName=p1 Nodes=r1-c[02-18]\nBlockName=p2 Nodes=r2-c[01-18]\n", {"--yes", "--prune"}))
            .at("written") == true);
}

TEST_CASE_METHOD(SiteInUse, "a rollout that begins while an import waits for its yes is heeded") {
  const Keyboard keyboard;
  const std::string before = table();
  const auto asking = start(import("BlockName=p1 Nodes=r1-c[01-19]\n", {}), keyboard.terminal());
  asking->await("Only 'yes' is accepted");
  CHECK_THAT(asking->out(), Contains("Add 1 device"));
  ask_to_validate("p1");
  keyboard.type("yes\n");
  const Finished refused = asking->wait();
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("during the rollout"));
  CHECK(table() == before);
}

}  // namespace
}  // namespace podwave::test
