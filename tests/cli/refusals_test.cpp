#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

TEST_CASE("what would fail a rollout is named before any pod is drained", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& server = lab.serve();
  lab.plan();
  const auto check_refusal = [&](int status, const std::string& subject, const std::string& cause,
                                 bool plan_too = true) {
    for (const Words& command : {Words{"apply", "new.plan", "--yes"}, Words{"plan", "releases/new.yaml"}}) {
      if (command.front() == "plan" && !plan_too) continue;
      const Finished refused = lab.run(command);
      CHECK(refused.status == status);
      CHECK_THAT(refused.err, Contains(subject) && Contains(cause));
    }
    CHECK_THAT(server.out(), !Contains("p001"));
    CHECK(lab.ask({"status"}).at("rollouts").as_array().empty());
  };
  const auto image = lab.new_image("compute.hmc");

  SECTION("an unreachable device") {
    lab.edit("fleet.yaml", "127.1.1.[101-118]", "127.1.1.[101-117,200]");
    check_refusal(4, "p001-c18: ", "cannot connect to 127.1.1.200");
  }
  SECTION("a wrong password") {
    write_file(lab / "secrets/bmc", "wrong\n");
    check_refusal(4, "p001-c", "password");
  }
  SECTION("an untrusted certificate") {
    write_file(lab / "secrets/ca.pem", read_file(LabOperator{"gb300-nvl72=1"} / "secrets/ca.pem"));
    check_refusal(4, "p001-c", "certificate");
  }
  SECTION("an unknown host key") {
    write_file(lab / "secrets/known_hosts", "");
    check_refusal(4, "p001-c", "host key");
  }
  SECTION("a missing image") {
    std::filesystem::remove_all(lab / "image-cache");
    std::filesystem::remove(image);
    check_refusal(2, image.filename(), "No such file");
  }
  SECTION("a wrong digest") {
    std::filesystem::remove_all(lab / "image-cache");
    write_file(image, read_file(image) + "x");
    check_refusal(2, image.filename(), "expected sha256");
  }
  SECTION("a node that the scheduler does not know") {
    lab.edit("fleet.yaml", "role: compute,", "role: compute, node: \"n[01-18]\",");
    check_refusal(4, "n01", "Slurm does not know", false);
  }
  SECTION("no right to sudo") {
    lab.edit("fleet.yaml", "sudo: true", "sudo: false");
    check_refusal(4, "p001-c", "root", false);
  }
  SECTION("a pod that has left the fleet") {
    lab.edit("fleet.yaml", "name: p001\n", "name: p009\n");
    check_refusal(2, "pod p001", "not in the fleet", false);
  }
  SECTION("a tray that was swapped") {
    lab.edit("fleet.yaml", "127.1.1.[101-118]", "127.1.1.[102,101,103-118]");
    check_refusal(2, "p001-c01", "its serial is", false);
  }
}

TEST_CASE("a sped-up clock is refused for an address outside loopback") {
  const LabOperator lab{"gb300-nvl72=1"};
  lab.edit("fleet.yaml", "127.1.1.[171-178]", "shelf[1-8].invalid");
  const Finished refused = lab.run({"status"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("fleet.yaml:") && Contains("loopback"));
}

TEST_CASE("a lab that is not served is said to be so, and devices that fail alike share a line") {
  const LabOperator lab{"gb300-nvl72=1"};
  const Finished refused = lab.run({"plan", "releases/new.yaml"});
  CHECK(refused.status == 4);
  CHECK_THAT(refused.err, Contains("`podwave lab serve`") && Contains("p001-c[01-18]: cannot connect to its BMC"));
}

TEST_CASE("bad usage exits 2, says what is wrong and changes nothing") {
  const LabOperator lab{"gb300-nvl72=1"};
  const std::string release = read_file(lab / "releases/new.yaml");
  const auto [arguments, complaint] = GENERATE(table<Words, std::string>({
      {Words{}, "Usage"},
      {{"frobnicate"}, "frobnicate"},
      {{"scan", "--pod", "p7"}, "p7"},
      {{"plan", "releases/none.yaml"}, "none.yaml"},
      {{"plan", "releases/new.yaml", "--no-scan"}, "podwave scan"},
      {{"plan", "releases/new.yaml", "-o", "releases/new.yaml"}, "is not a plan"},
      {{"apply", "releases/new.yaml"}, "is not a plan"},
      {{"plan", "new"}, "did you mean `releases/new.yaml`?"},
      {{"apply"}, "plan file"},
      {{"apply", "new.plan"}, "`podwave plan RELEASE -o new.plan`"},
      {{"why", "p01"}, "did you mean `p001`?"},
      {{"rehearse", "releases/new.yaml", "--job-pods", "1-2"}, "--jobs"},
      {{"report"}, "no rollout"},
      {{"status", "--rollout", "old"}, "no rollout old"},
      {{"why", "p7"}, "no pod or device p7"},
      {{"platforms", "tpu"}, "no platform tpu"},
      {{"rehearse", "releases/new.yaml", "--faults", "some"}, "standard"},
      {{"rehearse", "releases/new.yaml", "--seed", "-1"}, "--seed"},
      {{"init"}, "there already"},
      {{"lab", "init", ".", "--pods", "gb300-nvl72=1"}, "not an empty folder"},
      {{"lab", "init", "other", "--pods", "gb300-nvl72=0"}, "gb300-nvl72=6"},
      {{"lab", "init", "other", "--pods", "tpu=1"}, "not an emulated platform"},
      {{"lab", "truth"}, "never been served"},
  }));
  CAPTURE(arguments);
  const Finished refused = lab.run(arguments);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains(complaint));
  CHECK(read_file(lab / "releases/new.yaml") == release);
  CHECK_FALSE(std::filesystem::exists(lab / "other"));
}

}  // namespace
}  // namespace podwave::test
