#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

std::string version_of(const boost::json::value& plan, std::string_view side) {
  for (const auto& change : plan.at("changes").as_array()) {
    if (change.at("component") == "compute.bmc") return std::string{change.at(side).at(0).as_string()};
  }
  throw std::logic_error{"the plan changes no BMC"};
}

void ban(const LabOperator& lab, const std::string& version) {
  write_file(lab / "policy.yaml", read_file(lab / "policy.yaml") +
                                      fmt::format("\nbanned: [{{component: compute.bmc, versions: '{}'}}]\n", version));
}

TEST_CASE("apply wants each change without a way back accepted by name, which --yes does not do") {
  LabOperator lab{"redfish=1"};
  lab.serve();
  const std::string version = version_of(lab.plan(), "to");
  write_file(
      lab / "releases/new.yaml",
      read_file(lab / "releases/new.yaml") +
          fmt::format("rules: {{redfish: [{{one_way: compute.bmc, to: '{}', because: a new floor}}]}}\n", version));
  CHECK(lab.plan().at("no_way_back") == boost::json::array{"compute.bmc"});

  const Finished refused = lab.run(apply_new_plan);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("a new floor") && Contains("--accept-no-way-back compute.bmc"));
  CHECK(lab.run({"apply", "new.plan", "--yes", "--accept-no-way-back", "compute.bios"}).status == 2);
  CHECK(lab.holdings() == lab.as_in("old", 0));

  lab.ask({"apply", "new.plan", "--yes", "--accept-no-way-back", "compute.bmc"});
  CHECK(lab.run({"rollback", "--all", "--yes"}).status == 4);
  const Finished named = lab.run({"rollback", "--pod", "p001", "--to", "releases/old.yaml", "--yes"});
  CHECK(named.status == 2);
  CHECK_THAT(named.err, Contains("cannot go back"));
  CHECK(lab.holdings() == lab.as_in("new", 1));
}

TEST_CASE("a version that the site bans later is not installed by a plan or a rollback from before") {
  LabOperator lab{"redfish=1"};
  lab.serve();
  const std::string old_version = version_of(lab.plan(), "from");
  const std::string unbanned = read_file(lab / "policy.yaml");
  write_file(lab / "other.yaml", unbanned);
  ban(lab, old_version);
  CHECK_THAT(lab.run(apply_new_plan).err, Contains("which was to be the way back; plan again"));
  CHECK(lab.ask({"plan", "releases/new.yaml", "--policy", "other.yaml"}).at("no_way_back") ==
        boost::json::array{"compute.bmc"});

  write_file(lab / "policy.yaml", unbanned);
  lab.ask(apply_new_plan);
  ban(lab, old_version);
  for (const Words& back :
       {Words{"rollback", "--all", "--yes"},
        Words{"rollback", "--all", "--yes", "--to", "releases/old.yaml", "--policy", "other.yaml"}}) {
    const Finished refused = lab.run(back);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains("the policy bans compute.bmc " + old_version));
  }
  CHECK(lab.holdings() == lab.as_in("new", 1));
}

TEST_CASE("a running controller heeds a ban as soon as it is in the policy file") {
  const bool is_served = GENERATE(false, true);
  LabOperator lab{"redfish=1"};
  lab.serve();
  const std::string version = version_of(lab.plan(), "to");
  write_file(lab / "banning.yaml",
             fmt::format("format: 1\nbanned: [{{component: compute.bmc, versions: '{}'}}]\n", version));
  lab.edit("fleet.yaml", "format: 1", "format: 1\nhooks: {before_update: {command: [cp, banning.yaml, policy.yaml]}}");
  const auto server = is_served ? lab.start({"serve"}) : nullptr;
  if (server) server->await("Controlling site lab");
  const Finished paused = lab.run(apply_new_plan);
  CHECK(paused.status == 3);
  CHECK_THAT(paused.out + paused.err, Contains("the policy bans compute.bmc " + version));
  CHECK(lab.holdings().at("compute.bmc") == lab.as_in("old", 0).at("compute.bmc"));
}

}  // namespace
}  // namespace podwave::test
