#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

std::map<std::string, std::string> logs_of(Rig& rig, const std::string& device) {
  return rig.adapters->collect_logs(rig.id(device), *rig.profiles.at("gb200-nvl72"));
}

TEST_CASE("logs: a tray gives its events, task messages, hazards and GPU report, and nothing is changed") {
  Rig rig{[](emulator::SiteSpec& spec) { spec.pods[0].devices[0].defects = {emulator::Defect::leak}; }};
  rig.succeed(rig.action("compute.stage", "c1", "compute.bmc"));
  rig.effects.clear();
  rig.web.requests.clear();
  const auto logs = logs_of(rig, "c1");
  CHECK_FALSE(logs.contains("unread.txt"));
  CHECK_THAT(logs.at("bmc-events.txt"), Contains("Critical: Chassis_0_LeakDetector_1_ColdPlate critical low"));
  CHECK_THAT(logs.at("bmc-tasks.txt"), Contains("Completed") && Contains("StageSuccessful"));
  CHECK_THAT(logs.at("bmc-hazards.txt"), Contains("c1: leak: Chassis_0_LeakDetector_1_ColdPlate is Critical"));
  CHECK_THAT(logs.at("nvidia-smi.txt"), Contains("Driver Version"));
  CHECK(rig.effects.empty());
  CHECK(rig.violations() == none);
  for (const io::HttpRequest& request : rig.web.requests) CHECK(request.method == io::Method::get);
}

TEST_CASE("logs: a switch gives its state, and a shelf its supplies") {
  Rig rig;
  const auto of_switch = logs_of(rig, "s1");
  CHECK(of_switch.size() == 1);
  CHECK_THAT(of_switch.at("switch.txt"),
             Contains("system/status: ") && Contains("platform/firmware/BMC/actual-firmware: "));
  const auto of_shelf = logs_of(rig, "p1");
  CHECK_FALSE(of_shelf.contains("unread.txt"));
  CHECK_THAT(of_shelf.at("bmc-hazards.txt"), Contains("6 readings"));
}

TEST_CASE("logs: of the kernel's only the hardware's lines are taken, and no password") {
  Rig rig;
  rig.shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (!command.ends_with("dmesg")) return std::nullopt;
    return io::CommandOutput{.out =
                                 "[0.0] Kernel command line: nvidia.modeset=0 token=t0k3n\n[1.0] audit: alice\n"
                                 "[9.0] NVRM: Xid (PCI:0008:01:00): 13, name=login -p right\n"};
  };
  CHECK(logs_of(rig, "c1").at("kernel.txt") == "[9.0] NVRM: Xid (PCI:0008:01:00): 13, name=login -p [password]\n");
}

TEST_CASE("logs: a host that is silent is said to be, and the BMC is read all the same") {
  Rig rig;
  rig.shell.instead = [](const std::string& /*command*/) {
    return std::optional<io::CommandResult>{io::Fault{io::Fault::Kind::unreachable, "no route"}};
  };
  const auto logs = logs_of(rig, "c1");
  CHECK(logs.at("unread.txt") == "kernel.txt: no route\nnvidia-smi.txt: no route\n");
  CHECK(logs.at("kernel.txt") == "Could not be read: no route\n");
  CHECK_THAT(logs.at("bmc-hazards.txt"), Contains("8 readings"));
}

}  // namespace
}  // namespace podwave::test
