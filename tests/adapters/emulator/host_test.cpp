#include <catch2/catch.hpp>

#include "tests/adapters/emulator/gpu_words.hpp"

namespace podwave::emulator::testing {
namespace {

const std::string boot_id = "cat /proc/sys/kernel/random/boot_id";

Duration time_of(Rack& rack, const std::string& command) {
  const Instant began = rack.now();
  CHECK(rack.run("a1", command).status == 0);
  return rack.now() - began;
}

TEST_CASE("a host boots in 7 minutes and joins the fabric a minute later") {
  Rack rack;
  const std::string before = rack.run("a1", boot_id).out;
  CHECK(rack.run("a1", "systemctl poweroff").status == 1);
  CHECK(rack.run("a1", "sudo -n systemctl poweroff").status == 0);
  CHECK(rack.run("a1", "true").status == -1);
  rack.wait(1min);
  rack.power("a1", "On");
  CHECK(rack.time_until([&] { return rack.get("a1-bmc", host_system).mentions("OSRunning"); }) == 7min);
  CHECK(rack.run("a1", boot_id).out != before);
  CHECK(says(rack.run("a1", "nvidia-smi nvlink -s"), "Link 17: <inactive>"));
  CHECK(rack.time_until([&] { return says(rack.run("a1", fabric_state), "Completed"); }) == 1min);
  CHECK(says(rack.run("a1", "nvidia-smi nvlink -s"), "Link 17: 53.125 GB/s"));
}

TEST_CASE("a host loses the fabric with a switch, and rejoins only if it starts after the controller") {
  Rack rack;
  rack.restart_switch("as2");
  CHECK(says(rack.run("a1", fabric_state), "In Progress"));
  CHECK(rack.run("a1", "dcgmi diag -r nvbandwidth -j").status == 226);
  rack.wait(8min);
  rack.reboot("a1");
  rack.wait(1h);
  CHECK(says(rack.run("a1", fabric_state), "In Progress"));
  rack.reboot("a1");
  CHECK(says(rack.run("a1", fabric_state), "Completed"));
}

TEST_CASE("under a release that does not boot, only the old firmware brings the host back") {
  SiteSpec spec = small_site();
  spec.bad_release = BadRelease::no_boot;
  Rack rack(spec);
  rack.flash("a2", rack.image("compute.bmc"), to_bmc);
  rack.activate("a2");
  CHECK_FALSE(rack.is_up("a2", Service::ssh));
  rack.flash("a1", rack.image("compute.hmc"), to_hmc);
  rack.activate("a1");
  rack.power("a1", "GracefulShutdown");
  rack.wait(1h);
  CHECK(rack.get("a1-bmc", host_system).at("/PowerState") == "On");
  rack.flash("a1", rack.image("compute.hmc", Generation::old_release), to_hmc + forced);
  rack.reboot("a1");
  CHECK_FALSE(rack.is_up("a1", Service::ssh));
  rack.activate("a1");
  CHECK(rack.is_up("a1", Service::ssh));
}

TEST_CASE("a driver installs in 5 minutes, and its library does not match the kernel until the reboot") {
  Rack rack;
  const std::string query = "nvidia-smi --query-gpu=index,driver_version --format=csv,noheader";
  CHECK(time_of(rack, install_driver) == 5min);
  CHECK(rack.run("a1", R"(dpkg-query -W -f='${Package} ${Version}\n' 'nvidia-driver*')").out ==
        "nvidia-driver-580-open 580.126.20-1ubuntu1\n");
  CHECK(says(rack.run("a1", "dkms status"), "nvidia/580.126.20"));
  CHECK(says(rack.run("a1", "cat /proc/driver/nvidia/version"), "580.105.08"));
  CHECK(rack.run("a1", query).status == 18);
  CHECK(time_of(rack, install_driver) == 0s);
  rack.reboot("a1");
  CHECK(says(rack.run("a1", query), "3, 580.126.20\n"));
  CHECK(rack.truth("a1").flashes.at("compute.driver") == 1);
}

TEST_CASE("apt-get refuses what the real one refuses") {
  Rack rack;
  const auto refuses = [&](const std::string& command, std::string_view cause) {
    const io::CommandOutput output = rack.run("a1", command);
    return output.status == 100 && says(output, cause);
  };
  CHECK(refuses("apt-get install -y nvidia-imex=580.126.20-1", "Permission denied"));
  CHECK(refuses("sudo -n apt-get install nvidia-imex=580.126.20-1", "Abort"));
  CHECK(refuses("sudo -n apt-get install -y nvidia-imex=580.126.20-1", "Held packages"));
  CHECK(rack.run("a1", "sudo -n apt-mark unhold nvidia-imex").status == 0);
  CHECK_FALSE(says(rack.run("a1", "apt-mark showhold"), "nvidia-imex"));
  CHECK(refuses("sudo -n apt-get install -y nvidia-imex=580.95.05-1", "--allow-downgrades"));

  rack.run_detached("a1", install_driver);
  CHECK(refuses(install_driver, "Could not get lock"));
  rack.reboot("a1");
  CHECK(refuses(install_driver, "dpkg was interrupted"));
  CHECK(rack.run("a1", "sudo -n dpkg --configure -a && " + install_driver).status == 0);
}

TEST_CASE("diagnostics take the benchmark's times and report in DCGM's JSON") {
  Rack rack;
  CHECK(time_of(rack, health_check + " > report") == 2min);
  const Answer report{.body = rack.run("a1", "cat report").out};
  CHECK(report.at("/DCGM Diagnostic/test_categories/1/tests/0/name") == "memory");
  CHECK(report.at("/DCGM Diagnostic/test_categories/1/tests/0/test_summary/status") == "Pass");
  CHECK(report.at("/DCGM Diagnostic/test_categories/1/tests/0/results/3/entity_id") == "3");
  CHECK(report.at("/metadata/Driver Version Detected") == "580.105.08");
  CHECK(time_of(rack, "dcgmi diag -r nvbandwidth -j") == 3min);
  CHECK(time_of(rack, "dcgmi diag -r targeted_power -p targeted_power.test_duration=420 -j") == 7min);
}

TEST_CASE("a diagnostic that cannot run ends with DCGM's code") {
  Rack rack;
  CHECK(rack.run("a1", "dcgmi diag -r nothing -j").status == 198);
  CHECK(rack.run("a1", "dcgmi diag -r 2 -t 60 -j").status == 245);
  CHECK(says(rack.run("a1", "dcgmi diag -r targeted_power -p targeted_power.is_allowed=false -j"), "Skip"));
  rack.run_detached("a1", health_check);
  const io::CommandOutput second = rack.run("a1", health_check);
  CHECK(second.status == 217);
  CHECK(says(second, "runtime_error"));
  CHECK(rack.run("a1", "sudo -n systemctl stop nvidia-dcgm; " + health_check).status == 235);
}

TEST_CASE("nvidia-smi samples the power that a stress test draws") {
  Rack rack;
  rack.run("a1",
           "nvidia-smi --query-gpu=power.draw --format=csv -l 40 > samples & sleep 10; "
           "dcgmi diag -r targeted_power -p targeted_power.test_duration=60 -j; sleep 20; kill $!");
  const auto four = [](const std::string& row) { return row + row + row + row; };
  CHECK(rack.run("a1", "cat samples").out ==
        "power.draw [W]\n" + four("150.00 W\n") + four("1199.00 W\n") + four("150.00 W\n"));
  CHECK(rack.run("a1", "nvidia-smi --query-gpu=nothing --format=csv").status == 2);
}

}  // namespace
}  // namespace podwave::emulator::testing
