#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// An MI355X server on bundle 01.25.17.07 and driver 30.30.1, which is to get ROCm.
struct RocmLab : LabOperator {
  RocmLab() : LabOperator("mi355x-ubb=1") {
    write_file(*this / "releases/amd.yaml", read_file("examples/rules/amd-rocm-7.2.2.yaml"));
    serve();
  }

  Finished plan_with(std::string_view component, std::string_view rocm = "7.2.2.70202-86~24.04") const {
    write_file(*this / "releases/rocm.yaml",
               fmt::format("format: 1\nname: rocm\ninclude: amd.yaml\nprevious: old.yaml\nplatforms:\n  mi355x-ubb:\n"
                           "    compute.packages: {{packages: [rocm-core={}]}}\n    {}\n",
                           rocm, component));
    return run({"plan", "releases/rocm.yaml"});
  }
};

std::string driver(std::string_view version, std::string_view package) {
  return fmt::format(R"(compute.driver: {{version: "{}", packages: ["amdgpu-dkms={}"]}})", version, package);
}

}  // namespace

TEST_CASE_METHOD(RocmLab, "the example of AMD's table lets only its own drivers and bundles go with ROCm 7.2.2") {
  const auto check_planned = [](const Finished& finished) {
    CAPTURE(finished.err);
    CHECK(finished.status == 0);
  };
  const auto check_refused = [](const Finished& finished, const std::string& needed) {
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, Contains("needs " + needed) && Contains("AMD's table for ROCm 7.2.2"));
  };
  const std::string in_table = "1:6.16.6.30200100-2255209.24.04";
  // It has the module number of the driver that the server runs.
  const std::string too_new = "1:6.16.13.30300300-2327507.24.04";

  check_planned(plan_with(""));
  check_planned(plan_with(driver("30.20.1", in_table)));
  check_planned(plan_with(driver(in_table, in_table)));
  check_refused(plan_with(driver("30.30.3", too_new)), "compute.driver");
  check_planned(plan_with(driver("30.30.3", too_new), "7.2.3.70203-90~24.04"));
  check_refused(plan_with(fmt::format("compute.bundle: {{version: 01.25.13.01, image: amd.yaml, sha256: {}}}",
                                      std::string(64, '1'))),
                "compute.bundle");
}

}  // namespace podwave::test
