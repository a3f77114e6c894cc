// Clients that we did not write, against whole emulated devices over real sockets.
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/bmc/quirks.hpp"
#include "plans/base/digest.hpp"
#include "tests/adapters/lone_pod.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::Json;
using Catch::Contains;
using emulator::Model;
using emulator::Oddities;
using emulator::bmc::Dialect;
using emulator::bmc::Quirk;
using Words = std::vector<std::string>;

const std::string inventory = "/redfish/v1/UpdateService/FirmwareInventory";
constexpr const char* python = "/usr/bin/python3";

LoneSpec served(Model model, Oddities oddities = {}) {
  return {.model = model, .oddities = std::move(oddities), .speed = 600};
}

std::string address_of(const LonePod& pod) {
  return fmt::format("{}:{}", LonePod::bmc, pod.ports.https);
}

std::string mirrored(const LonePod& pod, std::string_view component) {
  return "http://mirror.invalid/" + pod.component(component).image.filename().string();
}

std::string new_version(const LonePod& pod, std::string_view component) {
  return pod.component(component).versions.front().second;
}

/// Python's requests takes its trust and its proxies from the environment.
io::CommandOutput run_trusting(LonePod& pod, Words words) {
  words.insert(words.begin(), {"env", "no_proxy=*", "REQUESTS_CA_BUNDLE=" + (pod.folder / "ca.pem").string()});
  return pod.run(words);
}

io::CommandOutput redfishtool(LonePod& pod, const Words& more, const std::string& password = LonePod::password) {
  Words words{"redfishtool", "-r", address_of(pod), "-u", LonePod::user, "-p", password, "-A",
              "Session",     "-S", "Always",        "-T", "300",         "-W", "1:300"};
  words.insert(words.end(), more.begin(), more.end());
  return run_trusting(pod, std::move(words));
}

Json redfishtool_says(LonePod& pod, const Words& more) {
  const io::CommandOutput output = redfishtool(pod, more);
  INFO(output.out << output.err);
  REQUIRE(output.status == 0);
  // It first echoes its -W.
  return Json::parse(output.out.substr(output.out.find('\n') + 1));
}

/// The script runs in a session, with `root` for the service, and `wait(condition)`.
std::string sushy_says(LonePod& pod, const std::string& script, const std::string& argument) {
  const std::string frame = R"(
import json, sys, time
import sushy
def wait(condition):
    while not condition():
        time.sleep(0.05)
url, user, password, argument = sys.argv[1:]
root = sushy.Sushy(url, auth=sushy.auth.SessionAuth(user, password))
)";
  const io::CommandOutput output =
      run_trusting(pod, {python, "-c", frame + script + "\nroot._auth.close()\n", "https://" + address_of(pod),
                         LonePod::user, LonePod::password, argument});
  INFO(output.err);
  REQUIRE(output.status == 0);
  return output.out;
}

TEST_CASE("redfishtool reads a standard BMC page by page, updates its BIOS and restarts the host", "[long]") {
  LonePod pod{served(Model::redfish, Oddities::of(Quirk::many_entries))};
  if (!pod.can_or_skip({"redfishtool", "-V"}, "redfishtool")) return;
  CHECK(redfishtool(pod, {"Systems"}, "wrong").status != 0);
  CHECK(redfishtool_says(pod, {"raw", "GET", inventory})["Members"].items().size() == 62);

  // It follows the task's monitor to the end by itself.
  const std::string order =
      fmt::format(R"({{"ImageURI":"{}","@Redfish.OperationApplyTime":"OnReset"}})", mirrored(pod, "compute.bios"));
  const Json task = redfishtool_says(
      pod, {"-d", order, "raw", "POST", "/redfish/v1/UpdateService/Actions/UpdateService.SimpleUpdate"});
  CHECK(task["TaskState"].text() == "Completed");
  redfishtool_says(pod, {"Systems", "-1", "reset", "GracefulRestart"});
  pod.pass(2min);
  CHECK(redfishtool_says(pod, {"Systems", "-1", "get"})["BiosVersion"].text() == new_version(pod, "compute.bios"));
  CHECK(pod.sessions_open() == 0);
}

TEST_CASE("redfishtool reads an NVL72 tray, follows its task and turns its host off", "[long]") {
  LonePod pod{served(Model::gb200_nvl72)};
  if (!pod.can_or_skip({"redfishtool", "-V"}, "redfishtool")) return;
  CHECK(redfishtool_says(pod, {"raw", "GET", inventory + "/HGX_FW_BMC_0"})["Version"].text() ==
        pod.truth().running.at("compute.hmc"));

  // It cannot send a form, so curl does.
  const io::CommandOutput push =
      pod.run({"curl", "-q", "-sS", "--noproxy", "*", "--cacert", pod.folder / "ca.pem", "-u",
               fmt::format("{}:{}", LonePod::user, LonePod::password), "-F",
               R"(UpdateParameters={"Targets":[]};type=application/json)", "-F",
               fmt::format("UpdateFile=@{};type=application/octet-stream", pod.component("compute.bmc").image.string()),
               fmt::format("https://{}/redfish/v1/UpdateService/update-multipart", address_of(pod))});
  pod.pass(11min);
  const std::string task{Json::parse(push.out)["@odata.id"].text()};
  CHECK(redfishtool_says(pod, {"raw", "GET", task})["TaskState"].text() == "Completed");
  CHECK(pod.truth().flashes.at("compute.bmc") == 1);

  redfishtool_says(pod, {"Systems", "-I", "System_0", "reset", "ForceOff"});
  pod.pass(2min);
  CHECK(redfishtool_says(pod, {"Systems", "-I", "System_0", "get"})["PowerState"].text() == "Off");
  CHECK(pod.sessions_open() == 0);
}

TEST_CASE("sushy updates a standard BMC's BIOS, follows the task and cycles the host", "[long]") {
  LonePod pod{served(Model::redfish, Oddities::of(Dialect::lenovo))};
  if (!pod.can_or_skip({python, "-c", "import sushy"}, "python3-sushy")) return;
  const std::string said = sushy_says(pod, R"(
monitor = root.get_update_service().simple_update(argument)
def task():
    return monitor.get_task()
wait(lambda: task().task_state != sushy.TaskState.RUNNING)
print(task().task_state.value, task().task_status.value)
def system():
    return root.get_system()
system().reset_system(sushy.ResetType.FORCE_OFF)
wait(lambda: system().power_state == sushy.PowerState.OFF)
system().reset_system(sushy.ResetType.ON)
print(system().manufacturer, system().bios_version, root.get_manager().firmware_version)
for entry in root.get_update_service().firmware_inventory.get_members():
    print(entry.identity, entry.version)
)",
                                      mirrored(pod, "compute.bios"));
  const std::string bios = new_version(pod, "compute.bios");
  CHECK_THAT(said, Contains(fmt::format("Completed OK\nLenovo {} {}\n", bios, pod.truth().running.at("compute.bmc"))));
  CHECK_THAT(said, Contains("UEFI " + bios));
  CHECK(pod.sessions_open() == 0);
}

TEST_CASE("sushy reads an NVL72 tray, follows an update in its session and turns the host off", "[long]") {
  LonePod pod{served(Model::gb200_nvl72)};
  if (!pod.can_or_skip({python, "-c", "import sushy"}, "python3-sushy")) return;
  // It has no multipart push, so the form goes through the requests session that it has logged in.
  const std::string said = sushy_says(pod, R"(
service = root.get_update_service()
for entry in service.firmware_inventory.get_members():
    print(entry.identity, entry.version)
uri = service.json["MultipartHttpPushUri"]
form = {"UpdateParameters": (None, json.dumps({"Targets": []}), "application/json"),
        "UpdateFile": ("bmc.fwpkg", open(argument, "rb"), "application/octet-stream")}
task_uri = root._conn._session.post(url + uri, files=form).json()["@odata.id"]
def task():
    return root.get_task_service().tasks.get_member(task_uri)
wait(lambda: task().task_state != sushy.TaskState.RUNNING)
print(task().task_state.value, task().task_status.value)
def system():
    return root.get_system("/redfish/v1/Systems/System_0")
system().reset_system(sushy.ResetType.FORCE_OFF)
wait(lambda: system().power_state == sushy.PowerState.OFF)
)",
                                      pod.component("compute.bmc").image);
  CHECK_THAT(said, Contains("HGX_FW_BMC_0 " + pod.truth().running.at("compute.hmc")));
  CHECK_THAT(said, Catch::EndsWith("Completed OK\n"));
  CHECK(pod.truth().flashes.at("compute.bmc") == 1);
  CHECK(pod.sessions_open() == 0);
}

TEST_CASE("curl reads a reply that is chunked and compressed") {
  LonePod pod{served(Model::redfish, Oddities::of(Quirk::chunks_replies, Quirk::compresses))};
  if (!pod.can_or_skip({"curl", "-V"}, "curl")) return;
  const io::CommandOutput output =
      pod.run({"curl", "-q", "-sS", "--compressed", "-D", "/dev/stderr", "--noproxy", "*", "--cacert",
               pod.folder / "ca.pem", fmt::format("https://{}/redfish/v1", address_of(pod))});
  CHECK_THAT(output.err, Contains("content-encoding: gzip") && Contains("transfer-encoding: chunked"));
  CHECK(output.status == 0);
  CHECK(Json::parse(output.out)["Id"].text() == "RootService");
}

TEST_CASE("OpenSSH's ssh and sftp work on an emulated host") {
  LonePod pod{served(Model::gb200_nvl72)};
  if (!pod.can_or_skip({"ssh", "-V"}, "openssh-client")) return;
  const auto openssh = [&](const std::string& program, const Words& more) {
    Words words{program,
                "-F",
                "/dev/null",
                "-i",
                pod.folder / "id_ed25519",
                "-oIdentityAgent=none",
                "-oBatchMode=yes",
                "-oStrictHostKeyChecking=yes",
                fmt::format("-oPort={}", pod.ports.ssh),
                "-oUserKnownHostsFile=" + (pod.folder / "known_hosts").string()};
    words.insert(words.end(), more.begin(), more.end());
    return pod.run(words);
  };
  const std::string login = fmt::format("{}@{}", LonePod::user, LonePod::host);
  CHECK_THAT(openssh("ssh", {login, "nvidia-smi --query-gpu=driver_version --format=csv,noheader"}).out,
             Catch::StartsWith(pod.truth().running.at("compute.driver")));
  CHECK(openssh("ssh", {login, "no-such-program"}).status == 127);

  const auto image = pod.component("compute.bmc").image;
  write_file(pod.folder / "batch", fmt::format("put \"{}\" /tmp/image\n", image.string()));
  CHECK(openssh("sftp", {"-b", pod.folder / "batch", login}).status == 0);
  CHECK_THAT(openssh("ssh", {login, "sha256sum /tmp/image"}).out, Catch::StartsWith(sha256_of_file(image)));
}

}  // namespace
}  // namespace podwave::test
