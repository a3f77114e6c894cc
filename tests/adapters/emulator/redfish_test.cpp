#include <catch2/catch.hpp>

#include "adapters/emulator/package.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

const std::string bmc_entry = inventory + "/FW_BMC_0";
const std::string spare_state = "/Oem/Nvidia/InactiveFirmwareSlot/FirmwareState";

Duration length_of(const Answer& task) {
  const auto time = [&](const char* key) { return *parse_instant(task.at(key).substr(0, 19) + "Z"); };
  return time("/EndTime") - time("/StartTime");
}

std::string outcome_of(const Answer& task) {
  return task.at("/TaskState") + "/" + task.at("/TaskStatus");
}

TEST_CASE("a BMC shows its service root to anyone and the rest only after a login") {
  Rack rack;
  io::HttpRequest root = Rack::request("a1-bmc", "/redfish/v1/");
  root.login.reset();
  CHECK(rack.send(root).at("/Product") == "GB200 NVL");

  io::HttpRequest guess = GENERATE(Rack::request("a1-bmc", inventory), Rack::request("ap1-bmc", inventory),
                                   Rack::request("as1", "/nvue_v1/system"),
                                   Rack::request("a1-bmc", host_system + "/Actions/ComputerSystem.Reset", "{}"));
  guess.login->password = Secret("wrong");
  CHECK(rack.send(guess).status == 401);
}

TEST_CASE("a BMC answers in 0.3 s, four requests at once") {
  Rack rack;
  std::vector<std::shared_ptr<std::optional<Answer>>> answers(5);
  for (auto& answer : answers) answer = rack.begin(Rack::request("a1-bmc", host_system));
  const auto answered_after = [&](Duration more) {
    rack.wait(more);
    return std::ranges::count_if(answers, [](const auto& answer) { return answer->has_value(); });
  };
  CHECK(answered_after(299ms) == 0);
  CHECK(answered_after(2ms) == 4);
  CHECK(answered_after(298ms) == 4);
  CHECK(answered_after(2ms) == 5);
  CHECK(rack.site().requests() == 5);
}

TEST_CASE("every link of a Redfish service leads to a resource") {
  Rack rack;
  const std::string host = GENERATE("a1-bmc", "ap1-bmc");
  rack.push("a1", rack.image("compute.hmc"), to_hmc + stage_only);
  Words paths{"/redfish/v1"};
  for (std::size_t next = 0; next < paths.size(); ++next) {
    const Answer answer = rack.get(host, paths[next]);
    REQUIRE(answer.at("/@odata.id") == paths[next]);
    for (const std::string key : {R"("@odata.id":")", R"("@Redfish.ActionInfo":")"}) {
      for (auto at = answer.body.find(key); at != std::string::npos; at = answer.body.find(key, at)) {
        at += key.size();
        const std::string path = answer.body.substr(at, answer.body.find('"', at) - at);
        if (std::ranges::count(paths, path) == 0) paths.push_back(path);
      }
    }
  }
  CHECK(paths.size() > 15);
  CHECK(rack.get(host, inventory + "/driver").status == 404);
}

TEST_CASE("a compute BMC expands collections and a shelf does not") {
  Rack rack;
  CHECK(rack.get("a1-bmc", inventory).at("/Members/0/Version") == "(none)");
  for (const char* query : {"?$expand=.", "?$expand=.($levels=1)", "?%24expand=.%28%24levels%3D1%29"}) {
    CHECK(rack.get("a1-bmc", inventory + query).at("/Members/0/Version") == "GB200Nvl-24.12-8");
  }
  CHECK(rack.get("a1-bmc", inventory + "?$top=1").status == 501);
  CHECK(rack.get("ap1-bmc", inventory + "?$expand=.").status == 501);
  CHECK(rack.get("ap1-bmc", inventory + "/FW_PSU_6").at("/Version") == "01040104");
  CHECK(rack.post("ap1-bmc", "/redfish/v1/UpdateService/update", "{}").status == 415);
}

TEST_CASE("bad update parameters are refused, and start no task") {
  const auto [parameters, key] = GENERATE(table<std::string, std::string>({
      {"", "PropertyMissing"},
      {"nonsense", "MalformedJSON"},
      {R"("Targets":"all")", "PropertyValueTypeError"},
      {R"("Targets":["/redfish/v1/Chassis/Nothing"])", "InvalidObject"},
      {R"("Targets":[")" + inventory + R"(/UEFI"])", "InvalidObject"},
      {R"("Targets":[")" + bmc_entry + R"(",")" + inventory + R"(/HGX_FW_GPU_0"])", "InvalidObject"},
      {to_bmc + R"(,"@Redfish.OperationApplyTime":"OnReset")", "PropertyValueNotInList"},
      {to_bmc + R"(,"Oem":{"Nvidia":{"UpdateOption":"Later"}})", "PropertyValueNotInList"},
  }));
  Rack rack;
  const Answer answer = rack.send(Rack::upload("a1", rack.image("compute.bmc"), parameters));
  CHECK(answer.status == 400);
  CHECK(answer.at("/error/code") == "Base.1.18.1." + key);
  CHECK(rack.get("a1-bmc", tasks).at("/Members") == "[]");
}

TEST_CASE("a bad form is refused") {
  Rack rack;
  io::HttpRequest form = Rack::upload("a1", rack.image("compute.bmc"), to_bmc);
  SECTION("a part is missing") {
    form.form.erase(form.form.begin());
    CHECK(rack.send(form).mentions("ActionParameterMissing"));
  }
  SECTION("the file has another type") {
    form.form[1].content_type = "application/binary";
    CHECK(rack.send(form).status == 415);
  }
  SECTION("the file is too large") {
    std::filesystem::resize_file(rack.image("compute.bmc"), 209715201);
    CHECK(rack.send(form).status == 413);
  }
  SECTION("another update is running") {
    CHECK(rack.send(form).status == 202);
    const Answer second = rack.send(form);
    CHECK(second.status == 400);
    CHECK(second.at("/error/code") == "Update.1.0.UpdateInProgress");
  }
}

TEST_CASE("a package of 117 MB takes a minute, and two must begin 30 s apart") {
  Rack rack(small_site(), ImageSize::full);
  const auto [spacing, status] = GENERATE(table<Duration, int>({{29s, 400}, {30s, 202}}));
  const auto first = rack.begin(Rack::upload("a1", rack.image("compute.bmc"), to_bmc + stage_only));
  rack.wait(spacing);
  const Instant began = rack.now();
  const Answer second = rack.send(Rack::upload("a1", rack.image("compute.hmc"), to_hmc + stage_only));
  CHECK(to_seconds(rack.now() - began) == Approx(60.3).margin(0.01));
  CHECK(first->value().status == 202);
  CHECK(second.status == status);
  CHECK(second.mentions("InsufficientStorage") == (status == 400));
}

TEST_CASE("an installed image runs only after the AUX cycle") {
  Rack rack;
  const Answer task = rack.flash("a1", rack.image("compute.hmc"), to_hmc);
  CHECK(task.at("/Id") == "HGX_0");
  CHECK(outcome_of(task) == "Completed/OK");
  CHECK(task.mentions("AwaitToActivate"));
  CHECK(length_of(task) == 10min + 40s);

  const std::string gpu = inventory + "/HGX_FW_GPU_2";
  rack.reboot("a1");
  CHECK(rack.get("a1-bmc", gpu).at("/Version") == "97.00.6C.00.03");
  CHECK(rack.get("a1-bmc", gpu).at(spare_state) == "PendingActivation");
  rack.activate("a1");
  CHECK(rack.get("a1-bmc", gpu).at("/Version") == "97.00.B9.00.99");
  CHECK(rack.truth("a1").running.at("compute.hmc") == "GB200Nvl-25.06-A");
  CHECK(rack.truth("a1").running.at("compute.bmc") == "GB200Nvl-24.12-8");
}

TEST_CASE("the version comes from the package's bytes, and a target narrows the update") {
  Rack rack;
  const std::filesystem::path file = rack.folder() / "anything";
  std::string bytes =
      package_header({"HGX-GBX00_0001", {{0xC000, 77, "9\"9", "GPU"}, {0x0038, 77, "8", "SBIOS"}}}, 999);
  bytes.resize(999);
  write_file(file, bytes);
  rack.flash("a1", file, R"("Targets":[")" + inventory + R"(/HGX_FW_GPU_1"])");
  rack.activate("a1");
  CHECK(rack.get("a1-bmc", inventory + "/HGX_FW_GPU_1").at("/Version") == "9\"9");
  CHECK(rack.get("a1-bmc", inventory + "/HGX_FW_GPU_0").at("/Version") == "97.00.6C.00.03");
  CHECK(rack.get("a1-bmc", inventory + "/HGX_FW_CPU_0").at("/Version") == "02.03.13");
}

TEST_CASE("a task that writes nothing tells why") {
  Rack rack;
  const auto check = [&](const Answer& task, const char* outcome, const char* reason) {
    CHECK(outcome_of(task) == outcome);
    CHECK(task.mentions(reason));
    CHECK(rack.truth("a1").flashes.at("compute.bmc") == 0);
  };
  check(rack.flash("a1", rack.image("compute.hmc"), to_bmc), "Completed/Critical", "No Matching Devices");
  const auto gb300 =
      write_lab_images(rack.folder().path(), Model::gb300_nvl72, Generation::new_release, ImageSize::small);
  check(rack.flash("a1", gb300[0].image, to_bmc), "Completed/Critical", "No Matching Devices");
  check(rack.flash("a1", rack.image("switch.os"), to_bmc), "Exception/Critical", "Invalid FW Package");
  check(rack.flash("a1", rack.image("compute.bmc", Generation::old_release), to_bmc), "Completed/OK",
        "ComponentUpdateSkipped");
}

TEST_CASE("an older package needs ForceUpdate, unless the running version is unknown") {
  const auto [running, force, outcome] = GENERATE(table<std::string, std::string, std::string>({
      {"GB200Nvl-25.06-A", "", "Exception/Critical"},
      {"GB200Nvl-25.06-A", forced, "Completed/OK"},
      {"a site's own build", "", "Completed/OK"},
  }));
  SiteSpec spec = small_site();
  spec.pods[0].devices[0].running = std::make_shared<Versions>(Versions{{"FW_BMC_*", running}});
  spec.pods[0].devices[0].flashes = {{"compute.bmc", 4}};
  Rack rack(spec);
  const Answer task = rack.flash("a1", rack.image("compute.bmc", Generation::old_release), to_bmc + force);
  const bool is_refused = outcome != "Completed/OK";
  CHECK(outcome_of(task) == outcome);
  CHECK(task.mentions("comparison stamp is lower") == is_refused);
  CHECK(rack.truth("a1").flashes.at("compute.bmc") == (is_refused ? 4 : 5));
}

TEST_CASE("a staged image survives a power cycle without running, and then installs quickly") {
  Rack rack;
  const Answer staging = rack.flash("a1", rack.image("compute.bmc"), to_bmc + stage_only);
  CHECK(staging.mentions("StageSuccessful"));
  CHECK(length_of(staging) == 11min + 35s);
  rack.activate("a1");
  CHECK(rack.get("a1-bmc", bmc_entry).at("/Version") == "GB200Nvl-24.12-8");
  CHECK(rack.get("a1-bmc", bmc_entry).at(spare_state) == "Staged");

  const auto [force, takes] = GENERATE(table<std::string, Duration>({{"", 1min + 15s}, {forced, 10min + 40s}}));
  CHECK(length_of(rack.flash("a1", rack.image("compute.bmc"), to_bmc + force)) == takes);
  CHECK(rack.truth("a1").flashes.at("compute.bmc") == 1);
}

TEST_CASE("the AUX cycle needs the host off, and takes the BMC away for 4 minutes and the HMC for 5") {
  Rack rack;
  CHECK(rack.cycle_aux("a1").mentions("ChassisPowerStateOffRequired"));
  rack.power("a1", "GracefulShutdown");
  CHECK(rack.cycle_aux("a1").status == 400);
  CHECK(rack.time_until([&] { return rack.get("a1-bmc", host_system).at("/PowerState") == "Off"; }) == 1min);
  CHECK(rack.cycle_aux("a1").status == 204);
  CHECK(rack.get("a1-bmc", "/redfish/v1").status == 0);
  CHECK(rack.time_until([&] { return rack.is_up("a1-bmc", Service::https); }) == 4min);

  CHECK(rack.send(Rack::upload("a1", rack.image("compute.hmc"), to_hmc)).status == 502);
  CHECK(rack.power("a1", "On").status == 204);
  CHECK(rack.time_until([&] { return rack.get("a1-bmc", inventory).mentions("HGX_"); }) == 1min);
  CHECK(rack.get("a1-bmc", host_system).at("/PowerState") == "Off");
}

TEST_CASE("a reset activates the BMC's image, erases its tasks and starts a background copy") {
  Rack rack;
  rack.flash("a1", rack.image("compute.hmc"), to_hmc);
  const std::string task = rack.push("a1", rack.image("compute.bmc"), to_bmc);
  CHECK(rack.get("a1-bmc", task + "/Monitor").status == 202);
  rack.finish("a1", task);
  CHECK(rack.get("a1-bmc", task + "/Monitor").status == 204);
  CHECK(rack.get("a1-bmc", task + "/Monitor").status == 404);

  const auto last_reset = [&] { return rack.get("a1-bmc", "/redfish/v1/Managers/BMC_0").at("/LastResetTime"); };
  const std::string before = last_reset();
  rack.reset_manager("a1", "BMC_0");
  rack.wait(3min);
  CHECK(last_reset() > before);
  CHECK(rack.get("a1-bmc", bmc_entry).at("/Version") == "GB200Nvl-25.06-A");
  CHECK(rack.get("a1-bmc", task).status == 404);
  CHECK(rack.get("a1-bmc", tasks + "/HGX_0").status == 200);

  const auto old_image = rack.image("compute.bmc", Generation::old_release);
  const auto is_copied = [&] { return rack.get("a1-bmc", "/redfish/v1/Chassis/ERoT_BMC_0").mentions("Completed"); };
  SECTION("which takes 7:30 and leaves the new image in both slots") {
    CHECK(rack.time_until(is_copied) == 7min + 30s);
    CHECK(rack.get("a1-bmc", bmc_entry).at("/Oem/Nvidia/InactiveFirmwareSlot/Version") == "GB200Nvl-25.06-A");
    CHECK(outcome_of(rack.flash("a1", old_image, to_bmc + forced)) == "Completed/OK");
  }
  SECTION("which blocks a further update, whose task has the old one's id") {
    const Answer blocked = rack.flash("a1", old_image, to_bmc + forced);
    CHECK(blocked.at("/@odata.id") == task);
    CHECK(blocked.mentions("ERoT is busy"));
  }
}

TEST_CASE("a write that loses power leaves a spoilt slot and the old image running") {
  Rack rack;
  rack.push("a1", rack.image("compute.bmc"), to_bmc);
  CHECK(rack.get("a1-bmc", bmc_entry).at(spare_state) == "WriteInProgress");
  rack.activate("a1");
  CHECK(rack.get("a1-bmc", bmc_entry).at(spare_state) == "FailedAuthentication");
  CHECK(rack.get("a1-bmc", bmc_entry).at("/Version") == "GB200Nvl-24.12-8");
  CHECK(rack.truth("a1").flashes.at("compute.bmc") == 0);
}

}  // namespace
}  // namespace podwave::emulator::testing
