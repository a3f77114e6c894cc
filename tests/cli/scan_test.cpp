#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/servers/servers.hpp"
#include "tests/cli/support/operator.hpp"
#include "tests/support/captured_tree.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using emulator::Service;

/// Answers each GET with the captured file of that path, and nothing else.
class CapturedBmc : public emulator::Endpoints {
 public:
  explicit CapturedBmc(fs::path folder) : folder_(std::move(folder)) {}

  io::Task<std::optional<io::HttpResponse>> serve(std::string /*host*/, emulator::WebRequest request) override {
    co_return answer(request);
  }
  bool is_listening(const std::string& /*host*/, Service service) override { return service == Service::https; }
  double begin_upload(const std::string& /*host*/, Service /*service*/) override { return 1; }
  void end_upload(const std::string& /*host*/, Service /*service*/) override {}
  bool accepts_login(const std::string& /*host*/, const std::string& /*user*/,
                     const std::optional<Secret>& /*password*/) override {
    return false;
  }
  io::Task<std::optional<io::CommandOutput>> execute(std::string /*host*/, std::string /*user*/,
                                                     std::string /*command*/) override {
    co_return std::nullopt;
  }
  bool may_write(const std::string& /*host*/, const std::string& /*user*/, const std::string& /*path*/) override {
    return false;
  }
  void store(const std::string& /*host*/, const std::string& /*path*/, emulator::Upload /*file*/) override {}

 private:
  [[nodiscard]] io::HttpResponse answer(const emulator::WebRequest& request) const {
    if (request.method != io::Method::get) return {405};
    const auto body = captured_body(folder_, request.target);
    if (!body) return {404};
    return {200, {{"content-type", "application/json"}}, *body};
  }

  fs::path folder_;
};

/// What `podwave scan` says of the captured machine, as a device of this platform.
boost::json::value scan_capture(const fs::path& capture, std::string_view platform) {
  const Operator site;
  const emulator::Ports ports = emulator::find_free_ports();
  emulator::write_lab_keys(site / "keys", ports);
  write_file(site / "password", "any\n", Access::owner_only);
  write_file(site / "fleet.yaml", fmt::format(R"(format: 1
credentials: {{bmc: {{user: root, password_file: password}}}}
trust: {{ca_file: keys/ca.pem}}
schedulers: {{idle: {{type: none}}}}
pods:
  - {{name: rack, platform: {}, devices: [{{role: compute, name: tray, bmc: "127.0.0.9:{}"}}]}}
)",
                                              platform, ports.https));

  CapturedBmc bmc{capture};
  const auto runtime = io::make_real_runtime({});
  const auto servers = emulator::start_servers(*runtime, bmc, site / "keys", ports);
  const auto scan = site.start({"scan", "--json"});
  while (scan->is_running()) runtime->run_until(runtime->now() + std::chrono::milliseconds{20}, [] { return false; });
  runtime->shutdown();

  const Finished finished = scan->wait();
  INFO(finished.err);
  const auto result = boost::json::parse(finished.out);
  // One tray is not a whole rack.
  const bool is_whole = platform == "redfish";
  REQUIRE(finished.status == (is_whole ? 0 : 4));
  REQUIRE(result.at("mismatches").as_array().size() == (is_whole ? 0 : 1));
  if (!is_whole) CHECK(result.at("mismatches").at(0).at("kind") == "count");
  return result.at("devices").at(0);
}

TEST_CASE("scan reads a real Dell's running images over HTTPS, and not the previous ones") {
  const auto capture = capture_or_skip("redfish/dell/idrac9");
  if (!capture) return;
  const auto server = scan_capture(*capture, "redfish");
  const auto& inventory = server.at("inventory").as_object();
  CHECK(server.at("state") == "read");
  CHECK(inventory.size() == 23);
  CHECK(inventory.at("BMC") == "6.00.30.00");
  CHECK(inventory.at("BIOS") == "1.8.2");
  CHECK(inventory.at("BIOS.Setup.1-1") == "1.8.2");
}

TEST_CASE("scan reads a real GB200 tray's versions over HTTPS") {
  const auto capture = capture_or_skip("nvidia/redfish/gb200-compute-tray");
  if (!capture) return;
  const auto tray = scan_capture(*capture, "gb200-nvl72");
  const auto& inventory = tray.at("inventory").as_object();
  CHECK(tray.at("state") == "read");
  CHECK(tray.at("serial") == "1333024020524");
  CHECK(tray.at("software_ids").at("HGX_FW_GPU_0") == "0xC000");
  CHECK(inventory.size() == 30);
  CHECK(inventory.at("FW_BMC_0") == "GB200Nvl-24.12-8");
  CHECK(inventory.at("HGX_FW_GPU_0") == "97.00.6C.00.03");
  CHECK(inventory.at("HGX_FW_GPU_1") == "97.00.72.00.00");
  for (const auto& [entry, version] : inventory) {
    const auto captured =
        boost::json::parse(read_file(*capture / ("UpdateService--FirmwareInventory--" + std::string{entry} + ".json")));
    CHECK(version == captured.at("Version"));
  }
}

TEST_CASE("scan tells devices that are read from those half read and those unreachable, and exits 4") {
  LabOperator lab{"gb300-nvl72=2"};
  lab.serve();
  CHECK(lab.ask({"scan"}).at("devices").as_array().size() == 70);

  lab.edit("fleet.yaml", "127.1.1.[1-18]", "127.1.1.[201,2-18]");
  lab.edit("fleet.yaml", "127.1.1.[51-59]", "127.1.1.[202,52-59]");
  const auto devices = lab.ask({"scan", "--device", "p001-c[01-02]", "--device", "p001-s1"}, 4).at("devices");
  REQUIRE(devices.as_array().size() == 3);
  CHECK(devices.at(0).at("state") == "incomplete");
  CHECK(devices.at(1).at("state") == "read");
  CHECK(devices.at(1).at("error").is_null());
  CHECK(devices.at(1).at("inventory").at("driver") == "580.105.08");
  CHECK(devices.at(2).at("state") == "unreachable");
}

}  // namespace
}  // namespace podwave::test
