#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

TEST_CASE("a tray that is listed in the wrong pod is found by scan, and stops a plan for either pod") {
  LabOperator lab{"gb300-nvl72=3"};
  lab.serve();
  lab.edit("fleet.yaml", R"("p001-c[01-18]", bmc: "127.1.1.[101-118]", os: "127.1.1.[1-18]")",
           R"("p001-c[01-17]", bmc: "127.1.1.[101-117]", os: "127.1.1.[1-17]")");
  const std::string switches = R"(- {role: switch, name: "p002-s)";
  lab.edit("fleet.yaml", switches,
           "- {role: compute, name: stray, bmc: 127.1.1.118, os: 127.1.1.18}\n      " + switches);
  // Nothing has seen the stray tray yet.
  lab.plan({"--pod", "p001"});

  const auto mismatches = lab.ask({"scan", "--pod", "p002"}, 4).at("mismatches");
  REQUIRE(mismatches.as_array().size() == 2);
  CHECK(mismatches.at(0).at("kind") == "wrong-pod");
  CHECK(mismatches.at(0).at("pods") == boost::json::array{"p002", "p001"});
  CHECK(mismatches.at(0).at("devices").at(0) == "stray");
  CHECK(mismatches.at(1).at("kind") == "count");

  for (const Words& command : {Words{"preflight", "new.plan"}, Words{"plan", "releases/new.yaml", "--pod", "p001"},
                               Words{"plan", "releases/new.yaml", "--pod", "p002", "--no-scan"}}) {
    const Finished refused = lab.run(command);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains("stray: listed in p002, but in the domain of p001"));
  }
  CHECK(lab.run({"plan", "releases/new.yaml", "--pod", "p003"}).status == 0);

  lab.ask({"quarantine", "add", "--pod", "p001", "--yes"});
  const Finished repair = lab.run({"quarantine", "repair", "--pod", "p001", "--yes"});
  CHECK(repair.status == 2);
  CHECK_THAT(repair.err, Contains("stray: listed in p002, but in the domain of p001"));
}

}  // namespace
}  // namespace podwave::test
