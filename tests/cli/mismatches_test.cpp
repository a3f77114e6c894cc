#include <catch2/catch.hpp>
#include <fmt/core.h>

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

TEST_CASE("a pod that is no whole domain is not taken back") {
  LabOperator lab{"gb300-nvl72=2", 1000};
  lab.serve();
  lab.plan({"--pod", "p001"});
  lab.ask({"apply", "new.plan", "--yes"});
  const auto updated = lab.holdings();
  // The two pods' last trays trade places.
  for (const auto& [pod, other] : {std::pair{1, 2}, std::pair{2, 1}}) {
    lab.edit("fleet.yaml", fmt::format(R"([01-18]", bmc: "127.1.{0}.[101-118]", os: "127.1.{0}.[1-18]"}})", pod),
             fmt::format(R"([01-17]", bmc: "127.1.{0}.[101-117]", os: "127.1.{0}.[1-17]"}})"
                         "\n      - {{role: compute, name: p00{0}-c18, bmc: 127.1.{1}.118, os: 127.1.{1}.18}}",
                         pod, other));
  }
  lab.ask({"scan"}, 4);
  const Finished refused = lab.run({"rollback", "--all", "--yes"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("p002-c18: listed in p002, but in the domain of p001"));
  CHECK(lab.holdings() == updated);
}

}  // namespace
}  // namespace podwave::test
