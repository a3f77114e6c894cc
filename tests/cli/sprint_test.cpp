// examples/stability-sprint, judged by the emulated devices' own record.
#include <catch2/catch.hpp>

#include "plans/base/text.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const fs::path example = "examples/stability-sprint";
const std::string stack = "releases/stack.yaml";

/// The example's lab, scanned, for rehearsals.
struct SprintLab : LabOperator {
  SprintLab() : LabOperator{"gb300-nvl72=2,helios=1,mi355x-ubb=2", Words{"p001=oldest", "p[003-004]=older"}} {
    fs::copy(example / "releases", *this / "releases", fs::copy_options::recursive);
    fs::copy(example / "policy.yaml", *this / "policy.yaml", fs::copy_options::overwrite_existing);
    serve();
    ask({"scan"});
  }
};

void check_record(const boost::json::value& device) {
  const std::string name{device.at("name").as_string()};
  INFO(name);
  const bool is_tray = matches_pattern("*-c*", name);
  const bool needs_stone = name.starts_with("p001-c");
  const int once_for_a_tray = is_tray ? 1 : 0;
  CHECK(device.at("in_service") == true);
  CHECK(device.at("drains") == once_for_a_tray);
  CHECK(device.at("boots") == once_for_a_tray);
  // The second MI355X server's BMC activates a bundle when the host is switched off and on.
  CHECK(device.at("power_cycles") == (name == "p005-c01" ? 0 : once_for_a_tray));
  CHECK(device.at("restarts") == (needs_stone || !is_tray ? 1 : 0));
  for (const auto& [component, flashes] : device.at("flashes").as_object()) {
    INFO(component);
    CHECK(flashes == (needs_stone && component == "compute.bmc" ? 2 : 1));
  }
}

TEST_CASE("sprint: the example takes three releases to one stack, with one drain for each pod", "[long]") {
  const Operator lab;
  const Finished run = Process{{example / "run", lab / "."}}.wait();
  INFO(run.out << run.err);
  REQUIRE(run.status == 0);
  REQUIRE_THAT(run.out, Contains("$ podwave rehearse"));
  CHECK(run.out.find("$ podwave drift") < run.out.find("(exit status 4)"));
  CHECK(run.out.find("(exit status 4)") < run.out.find("$ podwave rehearse"));

  // Read afresh, from racks that have been stopped and started.
  const auto server = lab.start({"lab", "serve"});
  server->await("Serving");
  CHECK(lab.ask({"drift"}).at("pods").at("compliant") == 5);
  CHECK(lab.ask({"drift", "releases/sprint.yaml"}).at("pods").at("compliant") == 5);
  const auto truth = lab.ask({"lab", "truth"});
  CHECK(truth.at("violations").as_array().empty());
  REQUIRE(truth.at("devices").as_array().size() == 2 * 35 + 24 + 2);
  for (const auto& device : truth.at("devices").as_array()) check_record(device);
}

TEST_CASE("sprint: the example says so if the lab's images are not those of its releases") {
  const Operator copy;
  fs::copy(example, copy / "example", fs::copy_options::recursive);
  copy.edit("example/releases/teams/nic.yaml", R"(sha256: ")", R"(sha256: "0)");
  const std::string setting = "PODWAVE=" + podwave_program().string();
  const Finished run = Process{{"/usr/bin/env", setting, copy / "example/run", copy / "lab"}}.wait();
  CHECK(run.status == 1);
  CHECK_THAT(run.err, Contains("nic.yaml: the lab has no image with the digest"));
}

TEST_CASE("sprint: it completes under the standard faults") {
  const SprintLab lab;
  for (const char* seed : {"1", "2", "3"}) {
    INFO("seed " << seed);
    const auto report = lab.ask({"rehearse", stack, "--seed", seed});
    CHECK(report.at("pods").at("updated") == 5);
    CHECK(report.at("violations").as_array().empty());
  }
}

TEST_CASE("sprint: a bad release goes back through the stepping stone") {
  const SprintLab lab;
  // The BMCs refuse any other way, and a pod that cannot go back is quarantined.
  for (const char* flaw : {"no-boot", "hbm-errors"}) {
    INFO(flaw);
    const auto report = lab.ask({"rehearse", stack, "--pod", "p001", "--faults", "none", "--bad-release", flaw}, 3);
    CHECK(report.at("pods").at("rolled_back") == 1);
    CHECK(report.at("devices_quarantined") == 0);
    CHECK(report.at("violations").as_array().empty());
  }
}

TEST_CASE("sprint: a lab's own release takes AMD's bundle over its stepping stone, and back") {
  LabOperator lab{"mi355x-ubb=1", Words{"p001=oldest"}};
  lab.serve();
  lab.ask({"scan"});
  const auto good = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(good.at("pods").at("updated") == 1);
  CHECK(good.at("violations").as_array().empty());
  const auto bad = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none", "--bad-release", "no-boot"}, 4);
  CHECK(bad.at("pods").at("rolled_back") == 1);
  CHECK(bad.at("violations").as_array().empty());
}

TEST_CASE("sprint: without its rule, the BMCs refuse the image, and the rollout halts before any drain") {
  const SprintLab lab;
  lab.edit("releases/teams/firmware.yaml", "GB3-2501-*", "another-*");
  const auto report = lab.ask({"rehearse", stack, "--pod", "p001", "--faults", "none"}, 3);
  CHECK_THAT(report.at("halts").at(0).at("reason").as_string().c_str(), Contains("MetaData authentication failure"));
  CHECK(report.at("gpu_hours_out") == 0.0);
}

TEST_CASE("sprint: the driver team's release alone is refused for its rule") {
  const SprintLab lab;
  const Finished refused = lab.run({"plan", "releases/teams/driver.yaml"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("compute.driver") && Contains("needs"));
}

TEST_CASE("sprint: the steps show the stepping stone first, and only where it is needed") {
  const SprintLab lab;
  const auto steps_of = [&](const char* pod) {
    const Finished steps = lab.run({"plan", stack, "--no-scan", "--steps", pod});
    INFO(steps.err);
    REQUIRE(steps.status == 0);
    CHECK_THAT(steps.out, !Contains("cut short") && Contains("AuxPowerCycle"));
    return steps.out;
  };
  const std::string stone = "P4058_0004_250212.1.0";
  const std::string steps = steps_of("p001");
  REQUIRE_THAT(steps, Contains("Manager.Reset") && Contains("P4058_0004_260127.1.0"));
  CHECK(steps.find(stone) < steps.find("Manager.Reset"));
  CHECK(steps.find("Manager.Reset") < steps.find("P4058_0004_260127.1.0"));
  CHECK_THAT(steps, Contains("leg 1: compute.bmc_restart") && Contains("leg 2: compute.install (compute.bmc)"));
  CHECK_THAT(steps_of("p002"), !Contains("leg 1") && !Contains(stone) && !Contains("Manager.Reset"));
}

}  // namespace
}  // namespace podwave::test
