#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/netbox_mock.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace json = boost::json;
using Catch::Contains;
using Reply = NetboxMock::Reply;
using State = NetboxMock::State;

/// A new site, and a NetBox with one whole rack and the leaf switch on top of it.
struct SiteWithNetbox : Operator {
  SiteWithNetbox() {
    ask({"init"});
    write_file(*this / "token", "0123456789abcdef\n");
    for (int tray = 1; tray <= 18; ++tray) state.add(fmt::format("r1-c{:02}", tray), "compute-tray", "Rack 1");
    for (int tray = 1; tray <= 9; ++tray) state.add(fmt::format("r1-s{}", tray), "nvlink-switch", "Rack 1");
    state.add("r1-leaf", "switch", "Rack 1");
  }

  [[nodiscard]] Words import(const Words& more = {}) const {
    Words words{"import", "netbox", netbox.url(), "--ca-file", netbox.ca_file(), "--platform", "gb300-nvl72", "--yes"};
    words.insert(words.end(), more.begin(), more.end());
    if (std::filesystem::exists(*this / "token")) words.insert(words.end(), {"--token-file", "token"});
    return words;
  }
  [[nodiscard]] std::string table() const { return read_file(*this / "devices.csv"); }
  json::object& device(std::size_t at) { return state.devices.at(at).as_object(); }

  void check_refused(const Words& words, const std::string& said) const {
    const Finished refused = run(words);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains(said) && !Contains("0123456789abcdef"));
    CHECK_FALSE(std::filesystem::exists(*this / "devices.csv"));
  }

  NetboxMock netbox;
  State& state = netbox.state;
};

TEST_CASE_METHOD(SiteWithNetbox, "NetBox is read page by page, and only at the address that was given") {
  const NetboxMock elsewhere;
  state.advertised = elsewhere.url();
  state.max_page_size = GENERATE(std::size_t{1}, std::size_t{5}, std::size_t{28});
  const json::value imported = ask(import());
  CHECK(imported.at("devices") == 27);
  CHECK(imported.at("added_pods") == json::array{"Rack-1"});
  CHECK(imported.at("notes").at(0).at("names") == json::array{"r1-leaf"});
  CHECK_THAT(
      table(),
      Contains("r1-c01,compute,Rack-1,gb300-nvl72,Rack-1,127.2.0.2,127.1.0.2,\"=\"\"0000000000001\"\"\",ohio\n"));
  CHECK(elsewhere.state.requests.empty());
  CHECK(state.requests.front().query.find("ordering")->second == "id");
  CHECK(ask(import()).at("written") == false);
}

TEST_CASE_METHOD(SiteWithNetbox, "a NetBox of before 3.6 has device_role and no oob_ip") {
  for (json::value& each : state.devices) {
    each.as_object()["device_role"] = json::value(each.at("role"));
    each.as_object().erase("role");
    each.as_object().erase("oob_ip");
  }
  CHECK(ask(import({"--bmc", "compute={name}-bmc.example"})).at("devices") == 27);
  CHECK_THAT(table(), Contains("r1-c01-bmc.example,127.1.0.2"));
}

TEST_CASE_METHOD(SiteWithNetbox, "a v2 token from the environment is sent as a bearer token") {
  state.authorization = "Bearer nbt_key.secret";
  std::filesystem::remove(*this / "token");
  setenv("NETBOX_TOKEN", "nbt_key.secret", 1);
  const Finished imported = run(import());
  unsetenv("NETBOX_TOKEN");
  CHECK(imported.status == 0);
  std::filesystem::remove(*this / "devices.csv");
  check_refused(import(), "give a token with --token-file or NETBOX_TOKEN");
}

TEST_CASE_METHOD(SiteWithNetbox, "the site says which of NetBox's fields are pods, roles and labels") {
  for (json::value& each : state.devices) each.as_object()["custom_fields"] = json::object{{"nvlink_domain", 7}};
  device(0)["tags"] = json::array{json::object{{"slug", "a"}}, json::object{{"slug", "b"}}};
  device(0)["primary_ip"] = json::object{{"address", "::1/128"}};
  device(1)["status"] = json::object{{"value", "failed"}};
  device(2)["role"] = json::object{{"slug", "blade"}};
  device(3)["name"] = nullptr;
  device(4)["site"] = json::object{{"slug", "utah"}};
  json::object& planned = state.add("r9-c01", "compute", "Rack 9");
  planned["status"] = json::object{{"value", "planned"}};
  planned["oob_ip"] = planned["primary_ip"] = nullptr;

  check_refused(import({"--column", "pod=custom_fields.nvlink"}),
                "no device in NetBox has the field `custom_fields.nvlink`");
  const Finished imported =
      run(import({"--column", "pod=custom_fields.nvlink_domain", "--column", "label.tag=tags", "--column",
                  "serial=", "--translate", "role:blade=compute", "--filter", "site=ohio"}));
  CHECK_THAT(imported.out, Contains("Add 25 devices and 1 pod") &&
                               Contains("NetBox's device 4: left out for having no name") &&
                               Contains("r9-c01: left out: absent"));
  CHECK_THAT(table(),
             Contains("r1-c01,compute,\"=\"\"7\"\"\",gb300-nvl72,Rack-1,127.2.0.2,\"=\"\"::1\"\"\",,ohio,a|b\n") &&
                 Contains("127.1.0.3,repair,") && Contains("r1-c03,compute") && !Contains("r1-c05"));
}

TEST_CASE_METHOD(SiteWithNetbox, "NetBox's racks keep the pods that a topology gave, until a tray changes racks") {
  for (int tray = 1; tray <= 2; ++tray) state.add(fmt::format("r2-c{:02}", tray), "compute", "Rack 2");
  write_file(*this / "topology.conf", "BlockName=one Nodes=r1-c[01-18]\nBlockName=two Nodes=r2-c[01-02]\n");
  ask({"import", "slurm", ".", "--platform", "gb300-nvl72", "--os", "{name}.example", "--yes"});
  const json::value joined = ask(import());
  CHECK(joined.at("pods") == 2);
  CHECK(joined.at("moved").as_array().empty());
  CHECK(joined.at("added").at(0).at("pod") == "one");

  for (std::size_t at = 0; at < 28; ++at) device(at)["rack"].as_object()["name"] = "Renamed";
  const json::value renamed = ask(import());
  CHECK(renamed.at("changed").as_array().size() == 27);
  CHECK(renamed.at("moved").as_array().empty());

  device(0)["rack"] = state.devices.back().at("rack");
  CHECK(ask(import()).at("moved") ==
        json::array{json::object{{"name", "r1-c01"}, {"field", "pod"}, {"from", "one"}, {"to", "two"}}});
}

TEST_CASE_METHOD(SiteWithNetbox, "two of NetBox's racks that share a name are not made one pod") {
  json::object& other = state.add("u1-c01", "compute", "Rack 1");
  other["rack"].as_object()["id"] = 1;
  other["site"] = json::object{{"slug", "utah"}};
  check_refused(import(), "u1-c01: the rack Rack-1 has the name of a pod of other devices");
  CHECK(ask(import({"--pod", "{site}-{rack}"})).at("added_pods") == json::array{"ohio-Rack-1", "utah-Rack-1"});
}

TEST_CASE_METHOD(SiteWithNetbox,
                 "whatever goes wrong on NetBox's seventh page, nothing is imported and the cause is named") {
  state.max_page_size = 4;
  const auto on_page_seven = [&](const std::function<std::optional<Reply>(State&)>& mishap, const std::string& said) {
    const json::array devices = state.devices;
    state.requests.clear();
    state.before = [&](State& now, std::size_t number) { return number == 7 ? mishap(now) : std::nullopt; };
    check_refused(import(), "page 7 of NetBox's devices, so nothing was imported: " + said);
    state.devices = devices;
  };
  const auto replying = [](const Reply& reply) { return [reply](State&) { return std::optional{reply}; }; };
  const auto changing = [](const std::function<void(State&)>& change) {
    return [change](State& now) {
      change(now);
      return std::optional<Reply>{};
    };
  };
  const NetboxMock elsewhere;
  on_page_seven(replying({500, "<html>Server Error</html>"}), "HTTP 500");
  on_page_seven(replying({403, R"({"detail":"0123456789abcdef expired"})"}), "HTTP 403 ((secret) expired)");
  on_page_seven(replying({401, ""}), "HTTP 401; the token must be valid");
  on_page_seven(replying({302, "", "Location: " + elsewhere.url() + "\r\n"}),
                "HTTP 302, a redirect to https://127.0.0.1");
  on_page_seven(replying({200, "\n<!DOCTYPE html>Sign in"}), "the reply is HTML");
  on_page_seven(replying({200, R"({"count":28,"results":[{"id")"}), "the reply is not JSON");
  on_page_seven(replying({200, "[]"}), "the reply is not a list of NetBox's");
  on_page_seven(replying({200, R"({"count":28,"next":"x","results":[]})"}), "the list ends after 19 of 28");
  on_page_seven([](State& now) { return std::optional{now.page(now.requests.front())}; }, "it is the first page again");
  on_page_seven(changing([](State& now) { now.devices.pop_back(); }), "the count of devices went from 28 to 27");
  on_page_seven(changing([](State& now) { now.devices.at(20) = now.devices.at(2); }),
                "the device with the id 3 came twice");
  on_page_seven(changing([](State& now) {
                  now.add("new", "compute", "Rack 1");
                  now.devices.erase(now.devices.begin());
                }),
                "the devices changed while they were read");
  CHECK(elsewhere.state.requests.empty());
}

TEST_CASE_METHOD(SiteWithNetbox, "a page of NetBox's that fails in passing is asked for again") {
  state.max_page_size = 10;
  const int status = GENERATE(0, 503);
  state.before = [=](State&, std::size_t number) { return number == 2 ? std::optional{Reply{status}} : std::nullopt; };
  CHECK(ask(import()).at("devices") == 27);
}

TEST_CASE_METHOD(SiteWithNetbox, "a NetBox that cannot be asked safely is sent nothing") {
  check_refused({"import", "netbox", netbox.url(), "--token-file", "token"}, "name its authority with --ca-file");
  check_refused({"import", "netbox", "https://me:0123456789abcdef@127.0.0.1:1"}, "with no login");
  check_refused({"import", "netbox", netbox.url(), "--token-file", "0123456789abcdef"}, "does not exist");
  check_refused(import({"--filter", "limit=1"}), "that is no filter");
  check_refused(import({"--filter", "site="}), "write KEY=VALUE");
  write_file(*this / "token", "Token 0123456789abcdef");
  check_refused(import(), "give it alone");
  CHECK(state.requests.empty());
}

TEST_CASE_METHOD(SiteWithNetbox, "a NetBox that shows no devices imports nothing, and a filter stays one value") {
  check_refused(import({"--filter", "site=a&limit=1"}), "has no devices to import");
  CHECK(state.requests.back().query.find("site")->second == "a%26limit%3D1");
}

}  // namespace
}  // namespace podwave::test
