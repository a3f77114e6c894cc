#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

TEST_CASE("an NVL72's shelves take two rounds and then the stress test, and its cards take no time of their own") {
  const LabOperator lab{"clemente=1"};
  const auto [release, least_minutes, most_minutes] = GENERATE(table<std::string, double, double>({
      {"releases/new.yaml", 53, 54.6},
      {"releases/sprint.yaml", 2 * (10 + 34) + 7, 100},
  }));
  const auto report = lab.ask({"rehearse", release, "--faults", "none"});
  const double minutes = report.at("pod_time_s").at("max").to_number<double>() / 60;
  CHECK(minutes >= least_minutes);
  CHECK(minutes <= most_minutes);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("a release that fails under load is taken off the cards and the shelves again") {
  const LabOperator lab{"gb200-nvl72=1"};
  const auto report =
      lab.ask({"rehearse", "releases/sprint.yaml", "--faults", "none", "--bad-release", "power-droop"}, 3);
  CHECK(report.at("pods").at("rolled_back") == 1);
  CHECK(report.at("violations").as_array().empty());
}

}  // namespace
}  // namespace podwave::test
