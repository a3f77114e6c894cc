#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace json = boost::json;
using Catch::Contains;
using Catch::EndsWith;
using Names = std::set<std::string>;

Names devices_with(const json::value& drift, std::string_view kind) {
  Names names;
  for (const auto& finding : drift.at("findings").as_array()) {
    if (finding.at("kind") != json::value(kind)) continue;
    for (const auto& name : finding.at("devices").as_array()) names.emplace(name.as_string());
  }
  return names;
}

std::map<std::string, json::value> flashes_in(const LabOperator& lab) {
  const json::value truth = lab.ask({"lab", "truth"});
  std::map<std::string, json::value> flashes;
  for (const auto& device : truth.at("devices").as_array())
    flashes.emplace(device.at("name").as_string(), device.at("flashes"));
  return flashes;
}

Names flashed_since(const LabOperator& lab, const std::map<std::string, json::value>& before) {
  Names names;
  for (const auto& [name, flashes] : flashes_in(lab)) {
    if (flashes != before.at(name)) names.insert(name);
  }
  return names;
}

/// Writes a release of new.yaml's last component alone.
void write_bios_release(const LabOperator& lab) {
  const std::string text = read_file(lab / "releases/new.yaml");
  write_file(lab / "releases/bios.yaml", "format: 1\nname: bios\nprevious: [old.yaml]\nplatforms:\n  redfish:\n" +
                                             text.substr(text.find("    compute.bios:")));
}

TEST_CASE("drift finds a swapped tray, and planning again flashes only that", "[long]") {
  LabOperator lab{"gb300-nvl72=1,redfish=1", 1000};
  lab.serve();
  lab.plan();
  lab.ask({"apply", "new.plan", "--yes"});
  CHECK(lab.ask({"drift", "--no-scan", "--max-age", "300d"}).at("pods").at("compliant") == 2);
  REQUIRE(lab.holdings("p001-c03") == lab.holdings("p001-c04"));

  lab.serve({"--swap", "p001-c03"});
  const auto before = flashes_in(lab);
  const json::value drift = lab.ask({"drift"}, 4);
  CHECK(devices_with(drift, "differs") == Names{"p001-c03"});
  CHECK(drift.at("mixed").at(0).at("versions").at(1).at("devices") == json::array{"p001-c03"});
  CHECK(drift.at("pods").at("compliant") == 1);
  CHECK_THAT(lab.run({"drift", "releases/new.yaml"}).out,
             EndsWith("podwave plan releases/new.yaml --pod p001 -o stragglers.plan\n"));
  CHECK(flashed_since(lab, before).empty());

  lab.plan();
  CHECK(lab.ask({"apply", "new.plan", "--yes"}).at("pods").at("total") == 1);
  CHECK(flashed_since(lab, before) == Names{"p001-c03"});
  CHECK(lab.ask({"drift"}).at("compliant") == true);
  CHECK(lab.out_of_service().empty());
}

TEST_CASE("drift takes no old, missing or failed reading for compliance") {
  LabOperator lab{"redfish=2"};
  const Names all{"p001-c01", "p002-c01"};
  const Words stored{"drift", "releases/old.yaml", "--no-scan"};
  CHECK(devices_with(lab.ask(stored, 4), "never-scanned") == all);
  CHECK_FALSE(std::filesystem::exists(lab / "podwave.db"));
  CHECK(devices_with(lab.ask({"drift", "releases/old.yaml"}, 4), "unreachable") == all);
  lab.serve();
  lab.ask({"drift", "releases/old.yaml"});
  CHECK_THAT(lab.run(stored).out, Contains("No device was contacted. The oldest reading is"));
  CHECK(devices_with(lab.ask({"drift", "releases/old.yaml", "--no-scan", "--max-age", "1s"}, 4), "stale") == all);
  CHECK(lab.run({"drift", "--max-age", "1h"}).status == 2);
  CHECK_THAT(lab.run({"drift", "--by", "colour"}).err, Contains("no pod has a label `colour`"));
}

TEST_CASE("an adopted baseline is what drift and a repair go by, without the release's own images") {
  LabOperator lab{"redfish=2"};
  lab.serve();
  CHECK_THAT(lab.run({"drift"}).out, EndsWith("podwave baseline adopt RELEASE --pod 'p[001-002]'\n"));
  const Finished preview = lab.run({"baseline", "adopt", "releases/new.yaml"});
  CHECK(preview.status == 2);
  CHECK_THAT(preview.err, Contains("0 of 2 pods (2 drifted)") && Contains("replaces no baseline"));
  CHECK(lab.ask({"baseline", "show"}).at("no_baseline") == json::array{"p001", "p002"});

  CHECK(lab.ask({"baseline", "adopt", "releases/old.yaml", "--yes", "--reason", "as built"}).at("purpose") ==
        "adoption");
  lab.ask({"drift"});
  CHECK_THAT(lab.run({"status"}).out, Contains("2 adopted"));
  CHECK_THAT(lab.run({"why", "p001"}).out, Contains("release old became its baseline"));
  CHECK_THAT(lab.run({"rollback", "--all", "--yes"}).err, Contains("no rollout has updated"));
  CHECK_THAT(lab.run({"baseline", "adopt", "releases/new.yaml", "--pod", "p002", "--yes"}).err,
             Contains("p002: old for compute.bmc, compute.bios"));
  CHECK(lab.holdings() == lab.as_in("old", 0));
  CHECK(devices_with(lab.ask({"drift"}, 4), "differs") == Names{"p002-c01"});
  CHECK_THAT(lab.run({"baseline", "plan"}).err, Contains("old: --pod p001") && Contains("new: --pod p002"));

  std::filesystem::remove_all(lab / "releases/images");
  lab.ask({"quarantine", "add", "--pod", "p002", "--yes"});
  CHECK_THAT(lab.run({"drift"}).out, EndsWith("podwave quarantine repair --pod p002\n"));
  lab.ask({"quarantine", "repair", "--pod", "p002", "--yes"});
  lab.ask({"drift"});
}

TEST_CASE("a baseline of several releases is planned as one, and a pod in a rollout adopts none") {
  LabOperator lab{"redfish=1"};
  lab.serve();
  write_bios_release(lab);
  lab.ask({"baseline", "adopt", "releases/new.yaml", "--yes"});
  lab.ask({"baseline", "adopt", "releases/old.yaml", "--yes"});
  lab.ask({"plan", "releases/bios.yaml", "-o", "bios.plan"});
  lab.ask({"hold", "--pod", "p001"});
  CHECK_THAT(lab.run({"baseline", "adopt", "releases/new.yaml", "--yes"}).err, Contains("p001: held"));
  const auto applying = lab.start({"apply", "bios.plan", "--yes"});
  applying->await("wave");
  const Finished refused = lab.run({"baseline", "adopt", "releases/new.yaml", "--yes"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("p001: in rollout bios"));
  CHECK_THAT(lab.run({"drift", "releases/bios.yaml"}).out, EndsWith("podwave status --rollout bios\n"));
  lab.ask({"unhold", "--pod", "p001"});
  REQUIRE(applying->wait().status == 0);
  CHECK(lab.ask({"baseline", "show"}).at("baselines").at(0).at("name") == "old+bios");

  lab.serve({"--swap", "p001-c01"});
  CHECK_THAT(lab.run({"drift"}).out, EndsWith("podwave baseline plan --pod p001 -o stragglers.plan\n"));
  lab.ask({"baseline", "plan", "--pod", "p001", "-o", "stragglers.plan"});
  // It needs no release file, even where those must be signed.
  REQUIRE(Process{{"openssl", "genpkey", "-algorithm", "ed25519", "-out", lab / "key"}}.wait().status == 0);
  REQUIRE(Process{{"openssl", "pkey", "-pubout", "-in", lab / "key", "-out", lab / "key.pub"}}.wait().status == 0);
  lab.edit("fleet.yaml", "known_hosts:", "release_keys: key.pub\n  known_hosts:");
  lab.ask({"apply", "stragglers.plan", "--yes"});
  CHECK(lab.holdings().at("compute.bmc") == lab.as_in("old", 0).at("compute.bmc"));
  CHECK(lab.holdings().at("compute.bios") == lab.as_in("new", 1).at("compute.bios"));
  lab.ask({"drift"});
}

}  // namespace
}  // namespace podwave::test
