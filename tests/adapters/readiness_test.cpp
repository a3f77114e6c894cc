#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;
using Lines = std::vector<std::string>;

/// A plan that changes the named components on c1 and s1.
struct PlannedRig : Rig {
  explicit PlannedRig(const Lines& components = {"compute.bmc", "compute.hmc", "compute.driver", "switch.os"}) {
    plan.profiles = profiles;
    plan.pods = {{.name = "pod", .platform = "gb200-nvl72", .devices = {{"c1"}, {"s1"}, {"p1"}}}};
    for (const std::string& component : components) {
      const std::size_t position = plan.targets.size();
      plan.targets.push_back(*action("compute.aux", "c1", component).target);
      plan.previous.push_back(*back("compute.aux", "c1", component).target);
      plan.changes.push_back({.target = position, .way_back = position});
      plan.pods[0].devices[component.starts_with("compute") ? 0 : 1].changes.emplace_back(position);
    }
  }

  Lines problems() {
    const std::vector devices{id("c1"), id("c2"), id("s1"), id("p1")};
    return adapters->check_readiness(plan, devices);
  }

  Plan plan;
};

std::string disks(int rows, int free_blocks) {
  std::string text = "Filesystem 1024-blocks Used Available Capacity Mounted on\n";
  for (int row = 0; row < rows; ++row) text += "my disk 99999999 5 " + std::to_string(free_blocks) + " 97% /a b\n";
  return text;
}

}  // namespace

TEST_CASE("sound devices are ready, after a few requests that change nothing") {
  PlannedRig rig;
  CHECK(rig.problems() == none);
  CHECK(rig.web.requests.size() == 3);
  CHECK(rig.shell.requests.size() == 4);
  CHECK(std::ranges::count(rig.shell.requests, "cat /proc/sys/kernel/random/boot_id") == 1);
  CHECK(rig.effects.empty());
  CHECK(rig.violations() == none);
}

TEST_CASE("only what the plan's changes need is asked for") {
  PlannedRig rig{{}};
  CHECK(rig.problems() == none);
  CHECK(rig.web.requests.empty());
  REQUIRE(rig.shell.requests.size() == 1);
  CHECK_THAT(rig.shell.requests[0], Contains("dcgmi") && !Contains("/var/cache"));
}

TEST_CASE("a pod-wide test's launcher and program are looked for on the compute trays") {
  PlannedRig rig{{}};
  auto profile = std::make_shared<Profile>(*rig.profiles.at("gb200-nvl72"));
  profile->steps.push_back(
      {.name = "pod.own", .op = "nvidia.bandwidth", .settings = {{"launcher", "/opt/launch -n {gpus}"}}});
  rig.plan.profiles["gb200-nvl72"] = profile;
  CHECK(rig.problems() == Lines{"c1: its host lacks /opt/launch"});
  CHECK_THAT(rig.shell.requests.at(0), Contains("command -v all_reduce_perf"));
}

TEST_CASE("a host's missing tools and full disk each get a line") {
  PlannedRig rig;
  rig.answer_commands("df -Pk /var", {.out = "missing: dcgmi\nmissing: dkms\n" + disks(3, 1000000)});
  CHECK(rig.problems() == Lines{"c1: its host lacks dcgmi, dkms",
                                "c1: /var/lib has 1,024 MB free, and the package install needs 2,000 MB"});
}

TEST_CASE("packages that apt cannot find are a problem") {
  PlannedRig rig;
  rig.answer_commands("apt-get -s",
                      {.out = "@podwave:kernel\n6.8\n@podwave:apt\n@podwave:apt-status\n0\n@podwave:trial\n"
                              "E: Version '580' for 'nvidia-open' was not found\n"
                              "@podwave:trial-status\n100\n@podwave:end\n"});
  const Lines problems = rig.problems();
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0], Catch::StartsWith("c1: apt cannot install") && Contains("'nvidia-open' was not found"));
}

TEST_CASE("disk space that cannot be read is a problem") {
  PlannedRig rig;
  rig.answer_commands("df -Pk /host", {.out = "Welcome to NVOS\n"});
  CHECK(rig.problems() == Lines{"s1: cannot read its free disk space (exit 0: Welcome to NVOS)"});
}

TEST_CASE("a switch needs room for the images that it does not hold yet") {
  PlannedRig rig;
  rig.answer_commands("df -Pk /host", {.out = disks(1, 0)});
  rig.succeed(rig.action("switch.copy", "s1", "switch.os"));
  const Lines problems = rig.problems();
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0], Catch::StartsWith("s1: /host has 0 MB free"));
  rig.succeed(rig.back("switch.copy", "s1", "switch.os"));
  CHECK(rig.problems() == none);
}

TEST_CASE("a recovery package is a problem, also as the way back") {
  PlannedRig rig{{GENERATE("compute.hmc", "switch.bmc")}};
  std::filesystem::path& file = rig.plan.previous.at(0).image.value().file;
  std::filesystem::copy_file(file, file.parent_path() / "nvfw_recovery.fwpkg");
  file.replace_filename("nvfw_recovery.fwpkg");
  const Lines problems = rig.problems();
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0], Contains("is a recovery package"));
}

TEST_CASE("a BMC that would not take the upload is a problem") {
  const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
      {R"("MultipartHttpPushUri")", R"("Other")", "c1: its BMC offers no multipart upload"},
      {R"("Completed")", R"("Failed")", "c1: the background copy of ERoT_BMC_0 has failed"},
      {"209715200", "10", "its BMC takes at most 10"},
      {R"("WriteProtected":false)", R"("WriteProtected":true)", "c1: FW_BMC_0 is write-protected"},
      {R"(ProtectEnable":false)", R"(ProtectEnable":true)", "c1: Chassis_0 has hardware write protection"},
  }));
  PlannedRig rig{{"compute.bmc"}};
  rig.web.edit = [from = from, to = to](const auto& /*request*/, auto& result) { replace_in(result, from, to); };
  const Lines problems = rig.problems();
  REQUIRE_FALSE(problems.empty());
  CHECK_THAT(problems[0], Contains(cause));
}

}  // namespace podwave::test
