#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

/// Writes releases/part.yaml: the lab's new release from one component up to another, or to its end.
void write_part(const Operator& lab, const std::string& first, const std::string& next) {
  const std::string all = read_file(lab / "releases/new.yaml", 1 << 20);
  const std::size_t begin = all.find("    " + first + ":");
  const std::size_t end = next.empty() ? all.size() : all.find("    " + next + ":");
  REQUIRE(begin < end);
  write_file(lab / "releases/part.yaml", all.substr(0, all.find("    compute.")) + all.substr(begin, end - begin));
}

TEST_CASE("Helios's switch trays are updated in three rounds when drained, and in six under jobs if the site says so") {
  const LabOperator lab{"helios=1"};
  write_part(lab, "switch.os", "");
  const bool is_opted_in = GENERATE(false, true);
  if (is_opted_in) lab.edit("policy.yaml", "pod: {", "pod: {update_under_jobs: [switch.os], ");
  const auto report = lab.ask({"rehearse", "releases/part.yaml", "--faults", "none"});
  CHECK(report.at("pods").at("updated") == 1);
  CHECK(report.at("violations").as_array().empty());
  CHECK((report.at("gpu_hours_out") == 0.0) == is_opted_in);
  // The install, the restarts, and in a drained pod 15 minutes of gates.
  const double least_s = 60 * (is_opted_in ? 5 + 6 * 7 : 5 + 3 * 7 + 15);
  CHECK(report.at("pod_time_s").at("max").to_number<double>() == Approx(least_s + 60).margin(60));
}

TEST_CASE("a Helios DPU's program needs no drain") {
  const LabOperator lab{"helios=1"};
  write_part(lab, "compute.dpu", "switch.os");
  const auto report = lab.ask({"rehearse", "releases/part.yaml", "--faults", "none"});
  CHECK(report.at("pods").at("updated") == 1);
  CHECK(report.at("gpu_hours_out") == 0.0);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("a bad release of Helios's switch OS or NIC firmware gets no further than the canary") {
  const auto [first, next, flaw] = GENERATE(table<std::string, std::string, std::string>({
      {"switch.os", "", "no-boot"},
      {"switch.os", "", "link-flap"},
      {"switch.os", "", "wrong-version"},
      {"compute.nic_tools", "compute.dpu", "link-flap"},
      {"compute.nic_tools", "compute.dpu", "wrong-version"},
  }));
  CAPTURE(first, flaw);
  const LabOperator lab{"helios=2"};
  write_part(lab, first, next);
  const auto report = lab.ask({"rehearse", "releases/part.yaml", "--faults", "none", "--bad-release", flaw}, 3);
  CHECK(report.at("pods").at("touched") == 1);
  CHECK(report.at("pods").at("rolled_back") == 1);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("Helios's switch OS is refused until the site says how to ask the fabric manager") {
  const LabOperator lab{"helios=1"};
  std::filesystem::remove(lab / "profiles/helios.yaml");
  const Finished rehearsal = lab.run({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(rehearsal.status == 2);
  CHECK_THAT(rehearsal.err, Catch::Contains("fabric_manager_url"));
}

}  // namespace
}  // namespace podwave::test
