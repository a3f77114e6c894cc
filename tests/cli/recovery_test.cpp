#include <catch2/catch.hpp>

#include "tests/cli/support/answers.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

TEST_CASE("rollback takes an ended rollout back after a preview, once, and --to goes to a named release", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  CHECK_THAT(lab.run({"rollback", "--all", "--yes"}).err, Contains("no rollout has updated"));
  lab.plan();
  lab.ask(apply_new_plan);
  CHECK(lab.run({"rollback", "--yes"}).status == 2);
  const Finished unconfirmed = lab.run({"rollback", "--all"});
  CHECK(unconfirmed.status == 2);
  CHECK_THAT(unconfirmed.err, Contains("Back to") && Contains("compute.driver"));
  CHECK(lab.holdings() == lab.as_in("new", 1));

  for (int times = 0; times < 2; ++times) {
    CHECK(lab.ask({"rollback", "--all", "--yes", "--reason", "jobs crash"}).at("outcome") == "rolled-back");
    CHECK(lab.holdings() == lab.as_in("old", 2));
  }
  CHECK(lab.ask({"rollback", "--pod", "p001", "--to", "releases/new.yaml", "--yes"}).at("outcome") == "completed");
  CHECK(lab.holdings() == lab.as_in("new", 3));
  CHECK(lab.out_of_service().empty());
}

TEST_CASE("a broken tray stays in quarantine until it is swapped, updated and validated", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.edit("fleet.yaml", "format: 1", "format: 1\nhooks: {on_quarantine: {command: [sh, -c, 'env >told']}}");
  lab.serve({"--defect", "p001-c03=dead-gpu"});
  lab.plan();
  CHECK(lab.ask(apply_new_plan, 4).at("devices_quarantined") == 1);
  CHECK_THAT(read_file(lab / "told"), Contains("p001-c03"));
  const Words repair{"quarantine", "repair", "--device", "p001-c03", "--yes"};
  CHECK_THAT(lab.run({"why", "p001-c03"}).out, Contains("podwave quarantine repair --device p001-c03"));
  lab.ask(repair, 4);
  CHECK(lab.out_of_service() == Words{"p001-c03"});

  lab.serve({"--swap", "p001-c03"});
  REQUIRE(versions_in(lab.holdings("p001-c03")) != versions_in(lab.holdings("p001-c04")));
  const Finished repaired = lab.run(repair);
  INFO(repaired.err);
  CHECK(repaired.status == 0);
  CHECK_THAT(repaired.err, Contains("p001-c03 was swapped"));
  CHECK(versions_in(lab.holdings("p001-c03")) == versions_in(lab.holdings("p001-c04")));
  CHECK(lab.out_of_service().empty());
  CHECK_THAT(lab.run(repair).err, Contains("none of this is in quarantine"));
}

TEST_CASE("quarantine add drains a tray, and release needs a reason") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  CHECK_THAT(lab.run({"quarantine", "add", "--device", "p001-s1", "--yes"}).err, Contains("--pod p001"));
  lab.ask({"quarantine", "add", "--device", "p001-c01", "--yes", "--reason", "it smells"});
  CHECK(lab.out_of_service() == Words{"p001-c01"});
  CHECK_THAT(lab.run({"quarantine", "list"}).out, Contains("it smells"));
  CHECK(lab.run({"quarantine", "release", "--device", "p001-c01", "--yes"}).status == 2);
  lab.ask({"quarantine", "release", "--device", "p001-c01", "--yes", "--reason", "it was the next rack"});
  CHECK(lab.out_of_service().empty());
}

TEST_CASE("a leak keeps its pod from being touched") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve({"--defect", "p001-c07=leak"});
  lab.plan();
  const Finished applied = lab.run(apply_new_plan);
  CHECK(applied.status == 4);
  CHECK_THAT(applied.out, Contains("p001-c07 has a leak"));
  CHECK(lab.holdings() == lab.as_in("old", 0));
}

}  // namespace
}  // namespace podwave::test
