#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

TEST_CASE("a lab refuses a start that it cannot make, and writes nothing") {
  const auto [start, cause] = GENERATE(table<std::string, std::string>({
      {"p001", "should be PODS=RELEASE"},
      {"=old", "should be PODS=RELEASE"},
      {"p001=ancient", "oldest, older, old, new"},
      {"p[001-003]=new", "no pod 'p003'"},
      {"p001,p001=older", "p001 is named twice"},
      {"p002=older", "no release before old"},
  }));
  const Operator lab;
  const Finished refusal = lab.run({"lab", "init", ".", "--pods", "gb300-nvl72=1,redfish=1", "--start", start});
  CHECK(refusal.status == 2);
  CHECK_THAT(refusal.err, Catch::Contains(cause));
  CHECK(std::filesystem::is_empty(lab / "."));
}

TEST_CASE("a lab has earlier releases only as far back as a pod starts") {
  const LabOperator standard{"mi355x-ubb=1"};
  CHECK_FALSE(std::filesystem::exists(standard / "releases/older.yaml"));
  const LabOperator lab{"mi355x-ubb=1", {"p001=older"}};
  CHECK(std::filesystem::exists(lab / "releases/older.yaml"));
  CHECK_FALSE(std::filesystem::exists(lab / "releases/oldest.yaml"));
}

TEST_CASE("pods of every model run the releases that they start on, however often the lab is served") {
  const std::string model =
      GENERATE("gb200-nvl72", "gb300-nvl72", "gb200-catalina", "vr-nvl72", "hgx-h100", "helios", "mi355x-ubb");
  LabOperator lab{model + "=4", {"p001=oldest", "p002=older", "p004=new"}};
  lab.serve();
  lab.serve();
  CHECK(lab.holdings("p001-*") == lab.as_in("oldest", 0));
  CHECK(lab.holdings("p002-*") == lab.as_in("older", 0));
  CHECK(lab.holdings("p003-*") == lab.as_in("old", 0));
  CHECK(lab.holdings("p004-*") == lab.as_in("new", 0));
  CHECK(lab.as_in("oldest", 0) != lab.as_in("older", 0));
  CHECK(lab.as_in("older", 0) != lab.as_in("old", 0));
}

}  // namespace
}  // namespace podwave::test
