#include <csignal>

#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

TEST_CASE("a lab refuses a defect or a swap that it cannot make") {
  const LabOperator lab{"gb300-nvl72=1"};
  const auto [flag, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"--defect", "p001-c01", "should be DEVICE=KIND"},
      {"--defect", "p001-c01=rust", "worn-memory"},
      {"--defect", "p009-c01=leak", "no device 'p009-c01'"},
      {"--defect", "p001-c01=failed-supply", "only a power shelf"},
      {"--defect", "p001-s1=leak", "only a compute tray"},
      {"--swap", "p009-c01", "no device 'p009-c01'"},
  }));
  const Finished refusal = lab.run({"lab", "serve", flag, value});
  CHECK(refusal.status == 2);
  CHECK_THAT(refusal.err, Catch::Contains(cause));
}

TEST_CASE("a swapped device has the old versions, keeps its node's drain, and is remembered") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& first = lab.serve();
  first.signal(SIGINT);
  first.wait();
  lab.edit("lab/state.json", R"("driver":"580.105.08")", R"("driver":"580.126.20")");
  lab.edit("lab/state.json", R"("drain_reason":"")", R"("drain_reason":"out for repair")");
  lab.serve();
  CHECK(lab.holdings("p001-c01").at("compute.driver") == std::set<std::string>{"580.126.20 x0"});
  lab.serve({"--swap", "p001-c01"});
  CHECK(lab.holdings() == lab.as_in("old", 0));
  CHECK(lab.out_of_service() == Words{"p001-c01"});
  lab.serve({"--swap", "p001-c01"});
  lab.serve();
  CHECK_THAT(read_file(lab / "lab/state.json"), Catch::Contains(R"("swaps":{"p001-c01":2})"));
}

TEST_CASE("a rehearsal leaves out what only the real site can answer, and says so") {
  const LabOperator lab{"gb300-nvl72=1"};
  lab.edit("fleet.yaml", "  queries:\n", "  queries:\n    headroom: spare_watts\n    performance: tokens\n");
  lab.edit("policy.yaml", "gates:\n",
           "gates:\n  performance: {against: not-updated}\n"
           "  site: [{name: never, command: [/bin/false]}, {name: errors, query: errors, max: 0}]\n");
  const Finished rehearsal = lab.run({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(rehearsal.status == 0);
  CHECK_THAT(rehearsal.err, Catch::Contains("the site's own gates, the headroom query, the performance gate"));
}

}  // namespace
}  // namespace podwave::test
