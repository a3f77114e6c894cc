#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

TEST_CASE("amd: with no faults, a Helios pod's time is within 1.03x of the critical path") {
  constexpr double critical_path_s = 50 * 60;
  const Operator lab;
  lab.ask({"lab", "init", ".", "--pods", "helios=1", "--full-size"});
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(report.at("pod_time_s").at("max").to_number<double>() >= critical_path_s);
  CHECK(report.at("pod_time_s").at("max").to_number<double>() <= 1.03 * critical_path_s);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("amd: servers of each activation method take a driver that is named by its release") {
  const LabOperator lab{"mi355x-ubb=3"};
  lab.edit("releases/new.yaml", R"(version: "6.19.0")", R"(version: "31.20")");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(report.at("pods").at("updated") == 3);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("amd: a bad release is rolled back") {
  const auto [pods, flaw] = GENERATE(table<std::string, std::string>({{"helios=1", "hbm-errors"},
                                                                      {"helios=1", "power-droop"},
                                                                      {"mi355x-ubb=1", "no-boot"},
                                                                      {"mi355x-ubb=1", "link-flap"},
                                                                      {"mi355x-ubb=1", "power-droop"}}));
  const LabOperator lab{pods};
  const Finished rehearsal = lab.run({"rehearse", "releases/new.yaml", "--faults", "none", "--bad-release", flaw});
  CHECK_THAT(rehearsal.out, Catch::Contains("1 rolled back") && Catch::Contains("The devices counted no violation"));
}

}  // namespace
}  // namespace podwave::test
