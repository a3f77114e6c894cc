#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

constexpr double critical_path_s = 53 * 60;

TEST_CASE("a rehearsal of 140 pods gives the same report twice for one seed, with no violation", "[long]") {
  const LabOperator lab{"gb300-nvl72=140"};
  // The seed's dead GPUs end in quarantine, which is an exception.
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--seed", "1"}, 4);
  CHECK(report.at("outcome") == "completed");
  CHECK(report.at("pods").at("updated") == 140);
  CHECK(report.at("violations").as_array().empty());
  CHECK(lab.ask({"rehearse", "releases/new.yaml", "--seed", "1"}, 4) == report);
  CHECK_FALSE(std::filesystem::exists(lab / "podwave.db"));
}

TEST_CASE("with no faults, a rehearsed pod's time is within 1.10x of the critical path") {
  const LabOperator lab{"gb300-nvl72=4,gb200-nvl72=4"};
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(report.at("pod_time_s").at("p50").to_number<double>() >= critical_path_s);
  CHECK(report.at("pod_time_s").at("max").to_number<double>() <= 1.10 * critical_path_s);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("the baseline of the vendor's flow takes the sum of its passes, and breaks no promise") {
  const LabOperator lab{"gb300-nvl72=1"};
  write_file(lab / "profiles/vendor-flow.yaml", read_file("examples/vendor-flow.yaml"));
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  // By the model: the trays' firmware, the switches, the NICs and DPUs, the driver, and the gates with their baseline.
  constexpr double passes_s = 60 * ((11 + 2.0 / 3 + 14) + (20.5 + 11 + 2) + (8 + 14) + (5 + 9) + (3 + 12));
  CHECK(report.at("pod_time_s").at("max").to_number<double>() == Approx(passes_s).epsilon(0.01));
  CHECK(report.at("pods").at("updated") == 1);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("a bandwidth limit makes real-size uploads take turns, and frees each share when its upload ends") {
  const Operator lab;
  lab.ask({"lab", "init", ".", "--pods", "gb300-nvl72=1", "--full-size"});
  lab.edit("policy.yaml", "limits: {", "limits: {upload: 64Mbit/s, ");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  // 36 packages of 117 MB and 9 switch images of 1.5 GB, and at most one package's staging after them.
  const double uploading_s = (36 * 117e6 + 9 * 1.5e9) * 8 / 64e6;
  CHECK(report.at("staging_s").at("max").to_number<double>() >= uploading_s);
  CHECK(report.at("staging_s").at("max").to_number<double>() <= 1.25 * uploading_s + 755);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("other seeds give other rehearsals, and a storm breaks no promise") {
  const LabOperator lab{"gb300-nvl72=6"};
  std::set<std::string> reports;
  for (const auto* seed : {"1", "2", "3"}) {
    const Finished rehearsal = lab.run({"rehearse", "releases/new.yaml", "--faults", "storm", "--seed", seed});
    CHECK_THAT(rehearsal.out, Catch::Contains("The devices counted no violation"));
    reports.insert(rehearsal.out);
  }
  CHECK(reports.size() == 3);
}

TEST_CASE("a rehearsal of a release that does not boot ends with the canary rolled back") {
  const LabOperator lab{"gb300-nvl72=6"};
  if (GENERATE(false, true)) write_file(lab / "policy.yaml", "format: 1\n");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--bad-release", "no-boot"}, 3);
  CHECK(report.at("pods").at("touched") == 1);
  CHECK(report.at("pods").at("rolled_back") == 1);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("a rehearsal reads a package's bytes, so a release with the wrong package is refused before it starts") {
  const LabOperator lab{"gb300-nvl72=2"};
  std::filesystem::copy_file(lab.new_image("switch.bmc"), lab.new_image("compute.hmc"),
                             std::filesystem::copy_options::overwrite_existing);
  const auto refusal = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"}, 2);
  CHECK_THAT(refusal.at("error").as_string().c_str(),
             Catch::Contains("compute.hmc of new") && Catch::Contains("matches no device"));
}

}  // namespace
}  // namespace podwave::test
