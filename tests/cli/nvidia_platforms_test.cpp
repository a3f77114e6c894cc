#include <catch2/catch.hpp>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

const std::vector<std::string> platforms{"gb200-catalina", "san-miguel", "hgx-h100"};

TEST_CASE("NVIDIA's other generations go to a new release under the standard faults") {
  const LabOperator lab{GENERATE(from_range(platforms)) + "=2"};
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--seed", "2"});
  CHECK(report.at("pods").at("updated") == 2);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("each gate stops a bad release on NVIDIA's other generations, and the canary goes back") {
  const std::string platform = GENERATE(from_range(platforms));
  const LabOperator lab{platform + "=2"};
  for (const char* flaw : {"no-boot", "wrong-version", "hbm-errors", "link-flap", "power-droop"}) {
    CAPTURE(platform, flaw);
    const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none", "--bad-release", flaw}, 3);
    // One server's failure may be its hardware's, so it takes a second to blame the release.
    const int tried = platform == "hgx-h100" ? 2 : 1;
    CHECK(report.at("pods").at("touched") == tried);
    CHECK(report.at("pods").at("rolled_back") == tried);
    CHECK(report.at("violations").as_array().empty());
  }
}

TEST_CASE("a recovery package drains no H100 server") {
  const LabOperator lab{"hgx-h100=2"};
  const std::filesystem::path image = lab.new_image("compute.hmc");
  std::filesystem::rename(image, image.parent_path() / "nvfw_HGX_recovery.fwpkg");
  lab.edit("releases/new.yaml", image.filename().string(), "nvfw_HGX_recovery.fwpkg");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"}, 3);
  CHECK(report.at("pods").at("skipped") == 2);
  CHECK(report.at("gpu_hours_out") == 0.0);
}

}  // namespace
}  // namespace podwave::test
