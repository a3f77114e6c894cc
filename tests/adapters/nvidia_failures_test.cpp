// What NVIDIA's sources, documents and users tell of trays that go wrong.
#include <catch2/catch.hpp>

#include "adapters/emulator/nvidia/quirks.hpp"
#include "adapters/emulator/package.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using emulator::NvosQuirk;
using emulator::TrayQuirk;
using enum Rig::Generation;
using enum Rig::Effect;

const std::string hmc_component = "compute.hmc";

struct Odd : DrainedRig {
  template <class... Quirks>
  explicit Odd(Quirks... quirks) : DrainedRig(RigSpec{.oddities = emulator::Oddities::of(quirks...)}) {}

  Action install() { return action("compute.install", "c1", hmc_component); }
  /// Gives the new package another name, and keeps what it holds.
  void rename_image(const std::string& component, const std::string& name) {
    std::filesystem::path& file = target(new_release, component).image.value().file;
    std::filesystem::rename(file, file.parent_path() / name);
    file.replace_filename(name);
  }
};

}  // namespace

TEST_CASE("a tray goes to the new release and back in spite of its BMC's ways") {
  const TrayQuirk quirk = GENERATE(TrayQuirk::old_bmc, TrayQuirk::manual_copy, TrayQuirk::hex_versions,
                                   TrayQuirk::busy_relay, TrayQuirk::deaf_once, TrayQuirk::identical_at_verify);
  CAPTURE(name_of(quirk));
  Odd rig{quirk};
  CHECK((rig.scan("c1").traits.at("staging") == "no") == (quirk == TrayQuirk::old_bmc));
  rig.succeed(rig.action("compute.stage", "c1", hmc_component));
  CHECK(rig.count(stage) == (quirk == TrayQuirk::old_bmc ? 0 : 1));
  rig.succeed(rig.install());
  rig.activate("c1");
  CHECK(rig.runs("c1", hmc_component, new_release));
  CHECK((rig.scan("c1").inventory.at("HGX_FW_FPGA_0") == "312e3630") == (quirk == TrayQuirk::hex_versions));
  CHECK(rig.succeed(rig.install()).note == "already installed");

  rig.succeed(rig.back("compute.install", "c1", hmc_component));
  rig.activate("c1");
  CHECK(rig.runs("c1", hmc_component, old_release));
  CHECK(rig.truth("c1").flashes[hmc_component] == 2);
  CHECK(rig.violations() == none);
}

TEST_CASE("a package that a tray runs already is no failure, however the tray says so") {
  Odd rig{GENERATE(TrayQuirk::identical_at_verify, TrayQuirk::old_bmc)};
  // The release spells a version wrongly, so only the tray can tell.
  rig.target(new_release, hmc_component).image = rig.target(old_release, hmc_component).image;
  CHECK_THAT(rig.succeed(rig.install()).note, Contains("already held"));
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("a failed background copy is named before any upload, and is gone after a power cycle") {
  Odd rig{TrayQuirk::failed_copy};
  const Failure failure = rig.fail(rig.install());
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("HGX_ERoT_BMC_0 has failed") && Contains("reset"));
  CHECK(rig.count(upload) == 0);

  rig.web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    replace_in(result, R"("Failed")", R"("Completed")");
  };
  CHECK_THAT(rig.fail(rig.install()).message, Contains("update blocked"));
  rig.web.edit = {};
  rig.activate("c1");
  rig.succeed(rig.install());
  CHECK(rig.truth("c1").flashes[hmc_component] == 1);
}

TEST_CASE("no force takes a tray below its security floor, and it stays whole") {
  Odd rig{TrayQuirk::security_floor};
  rig.succeed(rig.install());
  rig.activate("c1");
  const Failure failure = rig.fail(rig.back("compute.install", "c1", hmc_component));
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains("minimum security version"));
  CHECK(rig.count(upload) == 2);
  rig.activate("c1");
  CHECK(rig.runs("c1", hmc_component, new_release));
}

TEST_CASE("a package that a tray will never take is rejected in the tray's words, and sent once") {
  const std::string cause = GENERATE("SKU mismatch", "authentication failure", "Invalid FW Package", "is invalid");
  Odd rig{cause == "SKU mismatch" ? TrayQuirk::wrong_sku : TrayQuirk::manual_copy};
  if (cause == "authentication failure") rig.rename_image(hmc_component, "nvfw_dbg-signed.fwpkg");
  if (cause == "Invalid FW Package")
    write_file(rig.target(new_release, hmc_component).image.value().file, "no package");
  Action install = rig.install();
  Component elsewhere = *install.component;
  elsewhere.settings["targets"] = "/redfish/v1/Chassis/HGX_Other";
  if (cause == "is invalid") install.component = &elsewhere;

  const Failure failure = rig.fail(install);
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains(cause));
  CHECK(rig.count(upload) == 1);
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("a recovery package is never sent, under whatever name") {
  const auto [step, device, component] = GENERATE(table<std::string, std::string, std::string>({
      {"compute.stage", "c1", "compute.hmc"},
      {"compute.install", "c1", "compute.bmc"},
      {"switch.copy", "s1", "switch.bios"},
  }));
  Odd rig;
  if (GENERATE(true, false)) {
    rig.rename_image(component, "nvfw_GB200_0004_recovery_prod-signed.fwpkg");
  } else {
    std::string bytes = emulator::package_header({"GB200-P4975_0004_Recovery", {{0x10, 1, "1.0", "HMC"}}}, 1000);
    bytes.resize(1000);
    write_file(rig.target(new_release, component).image.value().file, bytes);
  }
  const Failure failure = rig.fail(rig.action(step, device, component));
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains("recovery package"));
  CHECK(rig.count(upload) == 0);
}

TEST_CASE("an update that failed in one part is written again whole") {
  Odd rig = GENERATE(true, false) ? Odd{TrayQuirk::bad_write} : Odd{TrayQuirk::bad_write, TrayQuirk::old_bmc};
  // The part that fails is one that this release does not name.
  rig.target(new_release, hmc_component).expect.resize(1);
  CHECK(rig.fail(rig.install()).kind == Failure::Kind::passing);
  rig.succeed(rig.install());
  rig.activate("c1");
  CHECK(rig.count(flash) == 2);
  CHECK(rig.scan("c1").inventory.at("HGX_FW_ERoT_FPGA_1") == "01.04.0031.0000_n04");
  CHECK(rig.violations() == none);
}

TEST_CASE("an update that stalls is watched until the tray cancels it, and only then sent again") {
  Odd rig{TrayQuirk::stalled_update};
  Action install = rig.install();
  CHECK(rig.fail(install).kind == Failure::Kind::unknown);
  install.before = rig.intents.back().before;
  const Failure failure = rig.fail(install);
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("Cancelled"));
  CHECK(rig.count(upload) == 1);
  rig.succeed(rig.install());
  CHECK(rig.truth("c1").flashes[hmc_component] == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("a reset that is accepted and changes nothing is asked for again, but not for ever") {
  const std::string step = GENERATE("compute.shutdown", "compute.aux");
  Odd deaf{TrayQuirk::deaf};
  CHECK_THAT(deaf.fail(deaf.action(step, "c1")).message, Contains("still on"));
  CHECK(deaf.count(aux_cycle) == 0);

  Odd rig;
  rig.succeed(rig.action("compute.shutdown", "c1"));
  int ignored = 0;
  rig.web.instead = [&](const io::HttpRequest& request) -> std::optional<io::HttpResult> {
    if (request.method != io::Method::post || ++ignored > 1) return std::nullopt;
    return http(204);
  };
  rig.succeed(rig.action(step == "compute.aux" ? step : "compute.boot", "c1"));
  CHECK(rig.count(step == "compute.aux" ? aux_cycle : power_on) == 1);
}

TEST_CASE("an HMC or an ERoT that is missing after the AUX cycle gets one more") {
  Odd rig{GENERATE(TrayQuirk::hmc_stays_away, TrayQuirk::erot_stays_away)};
  const std::size_t entries = rig.scan("c1").inventory.size();
  rig.succeed(rig.install());
  Action cycle = rig.action("compute.aux", "c1");
  rig.succeed(rig.action("compute.shutdown", "c1"));
  if (GENERATE(false, true)) cycle = rig.kill(cycle, 6min);
  CHECK_THAT(rig.succeed(cycle).note, Contains("cycled twice"));
  rig.succeed(rig.action("compute.boot", "c1"));
  CHECK(rig.count(aux_cycle) == 2);
  CHECK(rig.scan("c1").inventory.size() == entries);
  CHECK(rig.runs("c1", hmc_component, new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a tray whose ERoT stays away after two AUX cycles has failed for good") {
  Odd rig{TrayQuirk::dead_erot};
  const Failure failure = rig.fail(rig.action("compute.aux", "c1"));
  CHECK(failure.kind == Failure::Kind::rejected);
  CHECK_THAT(failure.message, Contains("5 of 6 ERoTs"));
  CHECK(rig.count(aux_cycle) == 2);
}

TEST_CASE("old versions that still run after the AUX cycle give way to one more, with no new write") {
  Odd rig{TrayQuirk::misses_activation};
  rig.succeed(rig.install());
  rig.activate("c1");
  CHECK(rig.runs("c1", hmc_component, old_release));
  const StepSpec& gate = *rig.action("compute.versions", "c1").step;
  CHECK(gate.retry_from == "compute.shutdown");
  CHECK(gate.retries == 1);
  rig.activate("c1");
  CHECK(rig.runs("c1", hmc_component, new_release));
  CHECK(rig.count(flash) == 1);
}

TEST_CASE("a fabric that never completes, or a diagnostic that warns or skips, is no pass") {
  const auto [quirk, outcome, cause] = GENERATE(table<TrayQuirk, Verdict::Kind, std::string>({
      {TrayQuirk::never_joins_fabric, Verdict::Kind::fail, "fabric"},
      {TrayQuirk::dcgm_warning, Verdict::Kind::fail, "cuMemAlloc"},
      {TrayQuirk::dcgm_skips, Verdict::Kind::undecided, "Skip"},
  }));
  Odd rig{quirk};
  rig.activate("c1");
  const Verdict verdict = rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1")));
  CHECK(verdict.kind == outcome);
  CHECK_THAT(verdict.detail, Contains(cause));
}

TEST_CASE("a GPU with no NVLink, as a real H200 in a virtual machine shows it, passes no gate") {
  Odd rig;
  rig.shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (command.starts_with("nvidia-smi nvlink")) return io::CommandOutput{};
    if (!command.starts_with("nvidia-smi")) return std::nullopt;
    std::string table =
        "index, ecc.errors.uncorrected.volatile.total, remapped_rows.failure, remapped_rows.pending, "
        "clocks_event_reasons.active, fabric.state, fabric.status\n";
    for (const char* gpu : {"0", "1", "2", "3"})
      table.append(gpu).append(", 0, No, No, 0x0000000000000001, N/A, N/A\n");
    return io::CommandOutput{.out = table};
  };
  CHECK_THAT(rig.fail(rig.action("compute.links", "c1")).message, Contains("cannot read what nvidia-smi nvlink"));
  const Verdict verdict = rig.judged(Gate::health, rig.succeed(rig.action("compute.health", "c1")));
  CHECK(verdict.kind == Verdict::Kind::undecided);
  CHECK_THAT(verdict.detail, Contains("fabric"));
}

TEST_CASE("a scan says which components another maker's BMC stands in the way of") {
  const auto [quirk, cause] = GENERATE(table<TrayQuirk, std::string>({
      {TrayQuirk::dell_bmc, "Dell"},
      {TrayQuirk::lenovo_bmc, "Lenovo"},
      {TrayQuirk::supermicro_bmc, "Supermicro"},
      {TrayQuirk::no_aux_reset, "AuxPowerReset"},
  }));
  Odd rig{quirk};
  const Observation seen = rig.scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK_THAT(seen.obstacles.at(hmc_component), Contains(cause));
  CHECK_FALSE(seen.obstacles.contains("compute.driver"));
}

TEST_CASE("an AMI BMC is an obstacle whoever made its tray, and NVIDIA's own is none") {
  CHECK(Odd{}.scan("c1").obstacles.empty());
  Odd rig{TrayQuirk::dell_bmc};
  rig.web.edit = [](const io::HttpRequest& /*request*/, io::HttpResult& result) {
    replace_in(result, "Dell Inc.", "Someone");
  };
  CHECK_THAT(rig.scan("c1").obstacles.at("compute.bmc"), Contains("AMI"));
}

TEST_CASE("a switch's unsaved settings are saved before its restart, which would lose them") {
  Odd rig{NvosQuirk::unsaved_settings};
  const bool is_save_lost = GENERATE(false, true);
  rig.web.instead = [&](const io::HttpRequest& request) -> std::optional<io::HttpResult> {
    if (!is_save_lost || request.method != io::Method::patch) return std::nullopt;
    return http(200, "{}");
  };
  rig.succeed(rig.action("switch.restart", "s1"));
  if (is_save_lost) {
    CHECK_THAT(rig.fail(rig.action("pod.fabric")).message, Contains("no switch tray runs"));
  } else {
    rig.succeed(rig.action("pod.fabric"));
  }
}

TEST_CASE("a switch that fails to start, or whose controller configures nothing, is named") {
  Odd stuck{NvosQuirk::stuck_controller};
  stuck.succeed(stuck.action("switch.restart", "s1"));
  CHECK_THAT(stuck.fail(stuck.action("pod.fabric")).message, Contains("on s1") && Contains("UNCONFIGURED"));

  Odd failed{NvosQuirk::failed_start};
  const Instant began = failed.now();
  CHECK_THAT(failed.fail(failed.action("switch.restart", "s1")).message, Contains("(failed)"));
  CHECK(failed.now() - began < 12min);
}

}  // namespace podwave::test
