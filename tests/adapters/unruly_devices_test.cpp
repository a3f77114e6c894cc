#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/amd/afmctl.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// Has the firmware inventory list 2,000 entries, each of which gives `answer`.
void list_many(Rig& rig, const std::function<io::HttpResult()>& answer) {
  rig.web.instead = [answer](const io::HttpRequest& request) -> std::optional<io::HttpResult> {
    if (request.target.starts_with("/many/")) return answer();
    if (request.target.find("/FirmwareInventory") == std::string::npos) return std::nullopt;
    std::string members;
    for (int number = 0; number < 2000; ++number)
      members += fmt::format(R"({}{{"@odata.id":"/many/{}"}})", number == 0 ? "" : ",", number);
    return http(200, fmt::format(R"({{"Members":[{}]}})", members));
  };
}

TEST_CASE("a collection that is too slow to read is given up") {
  Rig rig;
  list_many(rig, [asked = std::make_shared<int>()] { return ++*asked % 4 == 0 ? http(404) : http(503); });
  const Instant began = rig.now();
  CHECK_THAT(rig.scan("c1").error, Contains("takes more than 10m"));
  CHECK(rig.now() - began < std::chrono::minutes{30});
}

TEST_CASE("a collection that is too large to keep is given up") {
  Rig rig;
  list_many(rig, [] { return http(200, fmt::format(R"({{"Id":"{}"}})", std::string(4 << 20, 'a'))); });
  CHECK_THAT(rig.scan("c1").error, Contains("more than 32 MiB"));
}

TEST_CASE("a link that climbs out of its folder is not followed") {
  Rig rig;
  const std::string link = GENERATE("/redfish/v1/a/../b", "/redfish/v1/%2E%2e/b", "/redfish/v1/a/..?b");
  rig.web.instead = [&](const io::HttpRequest& request) -> std::optional<io::HttpResult> {
    CHECK(request.target != link);
    if (request.target.find("/FirmwareInventory") == std::string::npos) return std::nullopt;
    return http(200, fmt::format(R"({{"Members":[{{"@odata.id":"{}"}}]}})", link));
  };
  CHECK_THAT(rig.scan("c1").error, Contains("not a path on that device"));
}

TEST_CASE("Kubernetes' pages that go round in a circle are given up") {
  const ScratchFolder folder;
  write_file(folder / "config",
             "current-context: a\ncontexts: [{name: a, context: {cluster: a, user: a}}]\n"
             "clusters: [{name: a, cluster: {server: 'https://api.invalid'}}]\nusers: [{name: a, user: {token: t}}]\n");
  Rig rig;
  rig.fleet.schedulers.begin()->second = {.type = Scheduler::Type::kubernetes, .kubeconfig = folder / "config"};
  rig.web.instead = [](const io::HttpRequest&) {
    return http(200, R"({"kind":"NodeList","items":[],"metadata":{"continue":"same"}})");
  };
  CHECK_THAT(rig.fail(rig.action("scheduler.drain")).message, Contains("do not end"));
}

TEST_CASE("a count of fabric ports beyond all reason is no count") {
  CHECK_FALSE(
      adapters::amd::parse_fabric_devices(R"({"bdf":"0000:05:00.1","num_network_ports":4294967295})").at(0).ports);
}

}  // namespace
}  // namespace podwave::test
