#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/adapters/rig.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Observation::State;

constexpr const char* firmware_collection = "/redfish/v1/UpdateService/FirmwareInventory";

/// Answers from these documents by path, and with 404 to anything else.
void serve(Rig& rig, const std::map<std::string, std::string>& documents, int expand_status = 200) {
  rig.web.instead = [=](const io::HttpRequest& request) {
    const auto query = request.target.find("?$expand");
    if (query != std::string::npos && expand_status != 200) return http(expand_status);
    const auto found = documents.find(request.target.substr(0, query));
    return found == documents.end() ? http(404) : http(200, found->second);
  };
}

std::string page(const std::string& members, const std::string& next) {
  return fmt::format(R"({{"Members": [{}], "Members@odata.nextLink": "{}"}})", members, next);
}

/// Its shelf is read as any Redfish device, and by nothing else.
RigSpec plain_shelf() {
  return {.platform = "plain",
          .profile = "{format: 1, name: plain, extends: gb200-nvl72, roles: {power: {probes: [redfish.inventory]}}}"};
}

}  // namespace

TEST_CASE("a scan reads what each kind of device really runs, and changes nothing") {
  Rig rig;
  const std::string device = GENERATE("c1", "s1", "p1");
  const Observation found = rig.scan(device);
  INFO(found.error);
  CHECK(found.state == read);
  REQUIRE_FALSE(rig.truth(device).inventory.empty());
  for (const auto& [id, version] : rig.truth(device).inventory) CHECK(found.inventory.at(id) == version);
  CHECK(rig.effects.empty());
}

TEST_CASE("the real GB200 tray's inventory is read whether $expand is ignored or refused") {
  const auto folder = capture_or_skip("nvidia/redfish/gb200-compute-tray");
  if (!folder) return;
  std::map<std::string, std::string> documents;
  for (const auto& file : std::filesystem::directory_iterator{*folder}) {
    std::string path = "/redfish/v1/" + file.path().stem().string();
    while (path.find("--") != std::string::npos) path.replace(path.find("--"), 2, "/");
    documents[path] = read_file(file);
  }
  Rig rig;
  serve(rig, documents, GENERATE(200, 400, 501));
  const Observation found = rig.scan("c1");
  INFO(found.error);
  CHECK(found.state == read);
  CHECK(found.serial == "1333024020524");
  const auto is_from_host = [](const auto& entry) {
    return entry.first == "driver" || entry.first == "kernel" || entry.first.find('/') != std::string::npos;
  };
  CHECK(std::ranges::count_if(found.inventory, std::not_fn(is_from_host)) == 30);
  CHECK(found.inventory.at("FW_BMC_0") == "GB200Nvl-24.12-8");
  CHECK(found.inventory.at("HGX_FW_BMC_0") == "GB200Nvl-24.12-8");
  CHECK(found.inventory.at("HGX_FW_GPU_0") == "97.00.6C.00.03");
  CHECK(found.inventory.at("HGX_FW_GPU_1") == "97.00.72.00.00");
  CHECK(found.inventory.at("FW_CPLD_0") == "0x00 0x0b 0x03 0x04");
}

TEST_CASE("a collection's pages are followed, and placeholders are no version") {
  Rig rig{plain_shelf()};
  serve(rig, {{firmware_collection, page(R"({"Id": "A", "Version": " 1.10 "})", "https://127.0.1.5/more")},
              {"/more", page(R"({"Id": "B", "Version": "NA"}, {"Id": "C"}, {"@odata.id": "/d"})", "")},
              {"/d", R"({"Id": "D", "Version": "2"})"}});
  const Observation found = rig.scan("p1");
  CHECK(found.state == read);
  CHECK(found.inventory == Inventory{{"A", "1.10"}, {"B", std::nullopt}, {"C", std::nullopt}, {"D", "2"}});
}

TEST_CASE("a broken collection is never taken for a whole one") {
  const auto [document, cause] = GENERATE(table<std::string, std::string>({
      {page(R"({"Id": "A"})", firmware_collection), "do not end"},
      {page(R"({"Id": "A"}, {"@odata.id": "/gone"})", ""), "404"},
      {R"({"Name": "no members"})", "lacks members"},
      {R"({"Members": []})", "no firmware"},
      {"<html>", "no JSON"},
  }));
  Rig rig{plain_shelf()};
  serve(rig, {{firmware_collection, document}});
  const Observation found = rig.scan("p1");
  CHECK(found.state != read);
  CHECK_THAT(found.error, Contains(cause));
}

TEST_CASE("a link that leaves the device is not followed") {
  const std::string link = GENERATE("https://127.0.1.1/x", "//127.0.1.1/x", "http://127.0.1.5/x", "/x y", "x");
  Rig rig{plain_shelf()};
  serve(rig, {{firmware_collection, page("", link)}});
  CHECK_THAT(rig.scan("p1").error, Contains("not a path on that device"));
  CHECK(rig.web.requests.size() == 1);
}

TEST_CASE("a redirect is followed on the device") {
  Rig rig{plain_shelf()};
  rig.web.instead = [](const io::HttpRequest& request) -> io::HttpResult {
    if (request.target == "/moved") return http(200, page(R"({"Id": "A", "Version": "1"})", ""));
    return io::HttpResponse{.status = 308, .headers = {{"location", "/moved"}}};
  };
  CHECK(rig.scan("p1").inventory.at("A") == "1");
}

TEST_CASE("a scan names the cause at once when a BMC is out of reach or not trusted") {
  const io::Fault fault{GENERATE(io::Fault::Kind::unreachable, io::Fault::Kind::untrusted), "the cause"};
  Rig rig;
  rig.web.instead = [&](const io::HttpRequest& /*request*/) { return io::HttpResult{fault}; };
  CHECK(rig.scan("p1").state == unreachable);
  CHECK(rig.web.requests.size() == 1);
  const Observation tray = rig.scan("c1");
  CHECK(tray.state == incomplete);
  CHECK(tray.error == "the cause");
  CHECK(tray.inventory.at("driver"));
}

TEST_CASE("a scan asks again for a lost reply") {
  Rig rig;
  rig.lose_reply_to(firmware_collection);
  CHECK(rig.scan("c1").state == read);
  CHECK(rig.violations() == none);
}

TEST_CASE("the inventory action outlasts a short outage, and reports a long one") {
  const Duration outage = GENERATE(Duration{15s}, Duration{1h});
  Rig rig;
  const Instant until = rig.now() + outage;
  rig.web.edit = [&](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    if (rig.now() < until) result = io::Fault{io::Fault::Kind::unreachable, "no route"};
  };
  const auto found = std::get<Observation>(rig.succeed(rig.action("switch.versions", "s1")).measurement);
  CHECK(found.state == (outage == 1h ? unreachable : read));
}

TEST_CASE("a wrong password is refused, and tried only a few times over all actions") {
  Rig rig;
  rig.password = "wrong";
  for (const char* component : {"compute.bmc", "compute.hmc"}) {
    const Failure failure = rig.fail(rig.action("compute.stage", "c1", component));
    CHECK(failure.kind == Failure::Kind::refused);
    CHECK_THAT(failure.message, Contains("password") && Contains("root") && !Contains("wrong"));
  }
  CHECK(rig.web.requests.size() == 3);
  CHECK(rig.fail(rig.action("compute.before", "c1")).kind == Failure::Kind::refused);
  CHECK(rig.shell.requests.size() == 3);
}

TEST_CASE("the access check names a host without sudo and a node that Slurm lacks") {
  Rig rig{[](emulator::SiteSpec& spec) { spec.pods[0].devices[1].name = "other"; }};
  CHECK(rig.adapters->check_access(std::vector{rig.id("c1"), rig.id("s1"), rig.id("p1")}).empty());

  rig.shell.edit = [](const std::string& command, io::CommandResult& result) {
    if (command == "sudo -n true") result = io::CommandOutput{1, "", "sudo: a password is required"};
  };
  const auto problems = rig.adapters->check_access(std::vector{rig.id("c2")});
  REQUIRE(problems.size() == 2);
  CHECK_THAT(problems[0], Contains("c2") && Contains("a password is required"));
  CHECK(problems[1] == "scheduler slurm: Slurm does not know the node c2");
  CHECK(rig.effects.empty());
}

}  // namespace podwave::test
