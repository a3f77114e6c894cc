// The standard BMC by itself: that it refuses what hardware refuses, and counts what a careless client does.
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/bmc/quirks.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

using bmc::Dialect;
using bmc::Quirk;

const std::string update_service = "/redfish/v1/UpdateService";
const std::string sessions = "/redfish/v1/SessionService/Sessions";
const std::string on_reset = R"("@Redfish.OperationApplyTime":"OnReset")";

std::string header(const Answer& answer, std::string_view name) {
  const auto found = std::ranges::find(answer.headers, name, &io::Headers::value_type::first);
  return found == answer.headers.end() ? "" : found->second;
}

/// One drained server, and a client that finds its way by links.
struct Server : Rack {
  template <class... Odd>
  explicit Server(Model model, Odd... oddities) : Rack(small_site(1, 1, model, Oddities::of(oddities...))) {
    drain("a1");
  }

  Answer read(const std::string& path) { return get("a1-bmc", path); }
  std::string system() { return read("/redfish/v1/Systems").at("/Members/0/@odata.id"); }
  std::string manager() { return read(system()).at("/Links/ManagedBy/0/@odata.id"); }
  Answer reset(const std::string& owner, const std::string& action, std::string_view type) {
    return post("a1-bmc", owner + "/Actions/" + action, fmt::format(R"({{"ResetType":"{}"}})", type));
  }
  Answer switch_host(std::string_view type) { return reset(system(), "ComputerSystem.Reset", type); }
  Answer send_form(const std::filesystem::path& file, const std::string& parameters) {
    io::HttpRequest form = upload("a1", file, parameters);
    form.target = read(update_service).at("/MultipartHttpPushUri");
    return send(form);
  }
  Answer send_raw(const std::filesystem::path& file, const std::string& type = "application/octet-stream") {
    io::HttpRequest raw = request("a1-bmc", read(update_service).at("/HttpPushUri"));
    raw.method = io::Method::post;
    raw.file = file;
    raw.content_type = type;
    return send(raw);
  }
  Answer patch(const std::string& json, const std::string& tag) {
    io::HttpRequest change = request("a1-bmc", update_service, json);
    change.method = io::Method::patch;
    if (!tag.empty()) change.headers = {{"if-match", tag}};
    return send(change);
  }
  Answer log_in(const std::string& password = "right") {
    io::HttpRequest login =
        request("a1-bmc", sessions, fmt::format(R"({{"UserName":"admin","Password":"{}"}})", password));
    login.login.reset();
    return send(login);
  }
  Answer in_session(const Answer& login, const std::string& path, io::Method method = io::Method::get) {
    wait(2s);
    return send({.address = {"a1-bmc", 443},
                 .method = method,
                 .target = path,
                 .session_token = Secret(header(login, "x-auth-token"))});
  }
  Answer task_after(Duration duration, const Answer& accepted) {
    wait(duration);
    return read(accepted.at("/@odata.id"));
  }
  bool runs_new(const std::string& component) {
    const auto part = std::ranges::find(release(Generation::new_release), component, &LabComponent::name);
    return truth("a1").running.at(component) == part->versions.front().second;
  }
};

TEST_CASE("every Redfish service gives sessions, which end by logout or by idleness") {
  Server server{GENERATE(Model::redfish, Model::gb200_nvl72)};
  CHECK(server.read("/redfish/v1").at("/Links/Sessions/@odata.id") == sessions);
  CHECK(server.log_in("wrong").status == 401);
  const Answer first = server.log_in();
  const Answer second = server.log_in();
  CHECK(first.status == 201);
  CHECK(server.in_session(first, inventory).status == 200);
  CHECK(server.in_session({}, inventory).status == 401);
  CHECK(server.in_session(first, header(first, "location"), io::Method::remove).status == 200);
  CHECK(server.in_session(first, inventory).status == 401);
  CHECK(server.read(sessions).at("/Members@odata.count") == "1");

  server.wait(29min);
  CHECK(server.in_session(second, inventory).status == 200);
  server.wait(30min);
  CHECK(server.in_session(second, inventory).status == 401);
}

TEST_CASE("a standard BMC runs out of sessions, and can block an address after failed logins") {
  Server server{Model::redfish, Dialect::dell, Quirk::locks_out};
  for (int count = 0; count < 8; ++count) CHECK(server.log_in().status == 201);
  const Answer ninth = server.log_in();
  CHECK(ninth.status == 503);
  CHECK(ninth.mentions("RAC0218"));
  for (int count = 0; count < 6; ++count) CHECK(server.log_in("wrong").status == 401);
  CHECK(server.read(inventory).status == 403);
}

TEST_CASE("a standard BMC pages its collections, and expands them only if it says so") {
  Server server{Model::redfish, Quirk::many_entries};
  const Answer first = server.read(inventory + "?$expand=.");
  CHECK(first.at("/Members@odata.count") == "62");
  CHECK(first.at("/Members/50") == "(none)");
  const Answer second = server.read(first.at("/Members@odata.nextLink"));
  CHECK(second.at("/Members/11/Version") == "P79 v1.45");
  CHECK(second.at("/Members@odata.nextLink") == "(none)");
  CHECK(server.violations().empty());
  CHECK(Server{Model::redfish, Dialect::openbmc}.read(inventory + "?$expand=.").status == 501);
}

TEST_CASE("a standard BMC runs an image only once its part has restarted") {
  Server server{Model::redfish};
  const Answer bios = server.task_after(7min, server.send_form(server.image("compute.bios"), on_reset));
  CHECK(bios.at("/TaskState") == "Completed");
  CHECK(bios.mentions("ResetRequired"));
  server.task_after(7min, server.send_form(server.image("compute.bmc"), on_reset));
  CHECK_FALSE(server.runs_new("compute.bmc"));

  server.reset(server.manager(), "Manager.Reset", "GracefulRestart");
  server.wait(10s);
  CHECK(server.time_until([&] { return server.is_up("a1-bmc", Service::https); }) > 2min);
  CHECK(server.runs_new("compute.bmc"));
  CHECK_FALSE(server.runs_new("compute.bios"));
  CHECK(server.read(tasks).at("/Members@odata.count") == "0");
  server.switch_host("GracefulRestart");
  server.wait(2min);
  CHECK(server.runs_new("compute.bios"));
  CHECK(server.truth("a1").flashes == std::map<std::string, int>{{"compute.bios", 1}, {"compute.bmc", 1}});

  const auto old_bios = server.image("compute.bios", Generation::old_release);
  CHECK(server.task_after(10s, server.send_form(old_bios, on_reset)).mentions("UpdateSkippedVersionTooLow"));
  CHECK(server.task_after(7min, server.send_form(old_bios, on_reset + forced)).mentions("ResetRequired"));
  CHECK(server.violations().empty());
}

TEST_CASE("a standard BMC counts overlapping flashes, power cuts and hurt jobs") {
  Server server{Model::redfish};
  const auto bios = server.image("compute.bios");
  SECTION("a second update") {
    server.send_form(bios, on_reset);
    CHECK(server.send_form(bios, on_reset).mentions("UpdateInProgress"));
    CHECK(server.violations() == Words{"overlapping-flash"});
  }
  SECTION("a power-off") {
    server.send_form(bios, on_reset);
    server.switch_host("ForceOff");
    CHECK(server.violations() == Words{"power-cut-during-flash"});
  }
  SECTION("a restart of the BMC, which loses the image") {
    server.send_form(bios, on_reset);
    server.reset(server.manager(), "Manager.Reset", "ForceRestart");
    server.wait(10min);
    CHECK(server.violations() == Words{"power-cut-during-flash"});
    CHECK(server.truth("a1").flashes.at("compute.bios") == 0);
  }
  SECTION("the BMC's own image disturbs nobody, but the default apply time restarts the host") {
    server.resume("a1");
    server.send_form(server.image("compute.bmc"), "");
    server.wait(10min);
    CHECK(server.runs_new("compute.bmc"));
    CHECK(server.violations().empty());
    server.send_form(bios, "");
    server.wait(9min);
    CHECK(server.runs_new("compute.bios"));
    CHECK(server.violations() == Words{"job-hurt", "job-hurt"});
  }
}

TEST_CASE("each dialect refuses the parameters that are not its own") {
  const std::string entry = fmt::format(R"("Targets":["{}/BIOS"])", inventory);
  const auto [dialect, parameters, refusal] = GENERATE_COPY(table<Dialect, std::string, std::string>({
      {Dialect::dmtf, R"("Targets":["/redfish/v1/Chassis/1U"])", "InvalidObject"},
      {Dialect::dmtf, R"("Colour":"red")", "PropertyUnknown"},
      {Dialect::dell, entry, "Targets"},
      {Dialect::supermicro, entry, "InvalidObject"},
      {Dialect::supermicro, "", "Targets"},
      {Dialect::openbmc, R"("Targets":["/redfish/v1/Managers/bmc","/redfish/v1/Managers/bmc"])", "Targets"},
      {Dialect::openbmc, R"("@Redfish.OperationApplyTime":"OnStartUpdateRequest")", "PropertyValueNotInList"},
      {Dialect::ami, R"("ForceUpdate":true)", "PropertyUnknown"},
  }));
  Server server{Model::redfish, dialect};
  const Answer answer = server.send_form(server.image("compute.bios"), parameters);
  CHECK(answer.status == 400);
  CHECK_THAT(answer.body, Catch::Contains(refusal));
}

TEST_CASE("a raw push needs the right type, and its settings the right ETag") {
  Server server{Model::redfish, Dialect::lenovo};
  const auto image = server.image("compute.bios");
  const std::string claim = R"({"HttpPushUriTargetsBusy":true})";
  CHECK(server.send_raw(image).mentions("HttpPushUriTargetsBusy"));
  const std::string tag = header(server.read(update_service), "etag");
  CHECK(server.patch(claim, "").status == 428);
  CHECK(server.patch(claim, tag).status == 204);
  CHECK(server.patch(claim, tag).status == 412);
  CHECK(server.send_raw(image, "application/x-tar").status == 400);

  const Answer accepted = server.send_raw(image);
  server.wait(7min);
  CHECK(server.read(header(accepted, "location")).at("/TaskState") == "Completed");
  CHECK(server.read(accepted.at("/@odata.id")).status == 404);
}

TEST_CASE("OpenBMC's monitor ends alike whether the update worked or not") {
  Server server{Model::redfish, Dialect::openbmc, Quirk::first_write_fails};
  const Answer accepted = server.send_form(server.image("compute.bmc"), "");
  CHECK(server.read(header(accepted, "location")).status == 202);
  CHECK(server.task_after(7min, accepted).at("/TaskState") == "Exception");
  CHECK(server.read(header(accepted, "location")).status == 204);
  CHECK(server.read(header(accepted, "location")).status == 404);
}

TEST_CASE("Supermicro only verifies an upload until it is told to start") {
  Server server{Model::redfish, Dialect::supermicro};
  const std::string target = R"("Targets":["/redfish/v1/Systems/1/Bios"])";
  server.send_form(server.image("compute.bios"), target);
  server.wait(10min);
  CHECK(server.read(tasks + "/1").at("/TaskState") == "Completed");
  CHECK(server.truth("a1").flashes.at("compute.bios") == 0);
  CHECK(server.send_form(server.image("compute.bios"), target).mentions("AlreadyInUpdateMode"));
  server.post("a1-bmc", update_service + "/Actions/UpdateService.StartUpdate", "{}");
  server.wait(7min);
  CHECK(server.truth("a1").flashes.at("compute.bios") == 1);
}

TEST_CASE("SimpleUpdate finds only the site's images on a mirror") {
  Server server{Model::redfish, Dialect::hpe};
  const auto fetch = [&](const std::string& uri) {
    return server.post("a1-bmc", update_service + "/Actions/UpdateService.SimpleUpdate",
                       fmt::format(R"({{"ImageURI":"{}"}})", uri));
  };
  CHECK(server.send_raw(server.image("compute.bios")).status == 400);
  CHECK(fetch("ftp://mirror.invalid/a.bin").status == 400);
  CHECK(server.task_after(2min, fetch("http://mirror.invalid/a.bin")).mentions("TransferFailed"));
  const std::string name = server.image("compute.bios").filename();
  CHECK(server.task_after(8min, fetch("http://mirror.invalid/" + name)).mentions("SystemResetRequired"));
}

TEST_CASE("a file that is no image fails its task") {
  Server server{Model::redfish};
  write_file(server.folder() / "noise.bin", "no image");
  const Answer task = server.task_after(10s, server.send_form(server.folder() / "noise.bin", on_reset));
  CHECK(task.at("/TaskState") == "Exception");
  CHECK(task.at("/TaskStatus") == "Critical");
}

}  // namespace
}  // namespace podwave::emulator::testing
