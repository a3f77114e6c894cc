// Components of a site's own commands, and the hook that installs from outside.
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "tests/adapters/rig.hpp"
#include "tests/adapters/scratch_root.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// An emulated host runs these commands as they are. The file "runs" counts the installs.
struct CommandRig : Rig {
  explicit CommandRig(const std::string& install = "sleep 120; echo {version} >/opt/next",
                      const std::string& activate = "cat /opt/next >/opt/now")
      : Rig(RigSpec{.platform = "own",
                    .profile = fmt::format(R"(
format: 1
name: own
extends: gb200-nvl72
roles:
  compute:
    probes: [command.version]
    components:
      chip:
        inventory: chip
        source: command
        with: {{version: "cat /opt/now || echo 1", install: "echo run >>/opt/runs; {}", activate: "{}"}}
      runs: {{inventory: runs, source: command, with: {{version: "tail -n 9 /opt/runs >/opt/x; sha256sum /opt/x"}}}}
steps:
  compute:
    chip: {{op: command.install, each: [chip, runs], takes: 2m, deadline: 10m}}
    start: {{op: command.activate, each: [chip], after: [chip], takes: 5s, deadline: 15m}}
)",
                                           install, activate)}) {
    succeed(action("scheduler.drain"));
    // Too large for an emulated host to keep whole.
    write_file(folder / "it's new.bin", std::string(100'000, 'x'));
    wanted.image = Image{folder / "it's new.bin", sha256_of_file(folder / "it's new.bin")};
  }

  Action step(const std::string& name) {
    Action made = action(name, "c1");
    made.component = made.profile->component("compute.chip");
    made.target = &wanted;
    return made;
  }
  std::string version() { return scan("c1").inventory.at("chip").value_or("unknown"); }
  int installs() {
    const std::string digest = scan("c1").inventory.at("runs").value();
    std::string lines;
    int runs = 0;
    for (; runs < 9 && !digest.starts_with(sha256(lines)); ++runs) lines += "run\n";
    return runs;
  }

  ScratchFolder folder;
  Target wanted{.component = "compute.chip", .expect = {{"chip", {"2"}}}};
};

Component chip(Settings settings) {
  return {.name = "compute.chip",
          .inventory_id = "chip",
          .source = Component::Source::command,
          .settings = std::move(settings)};
}

}  // namespace

TEST_CASE_METHOD(CommandRig, "a site's install command runs once whatever befalls the request, and is then activated") {
  survive(step("compute.chip"), "setsid");
  CHECK(installs() == 1);
  CHECK(version() == "1");
  succeed(step("compute.start"));
  CHECK(version() == "2");
  CHECK(succeed(step("compute.chip")).note == "already installed");
  CHECK(installs() == 1);
}

TEST_CASE_METHOD(CommandRig, "going back installs the running version again, over one that may wait") {
  succeed(step("compute.chip"));
  wanted.expect = {{"chip", {"1"}}};
  Action back = step("compute.chip");
  back.downgrade = true;
  succeed(back);
  succeed(step("compute.start"));
  CHECK(version() == "1");
}

TEST_CASE("a site's command that a restart cut short is never run again") {
  CommandRig rig{"systemctl reboot; sleep 600"};
  Action install = rig.step("compute.chip");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Failure failure = rig.fail(install);
    CHECK(failure.kind == Failure::Kind::unknown);
    CHECK_THAT(failure.message, Contains("not run again"));
    install.before = rig.intents.back().before;
    install.name += "-again";
  }
  CHECK(rig.installs() == 1);
}

TEST_CASE_METHOD(CommandRig,
                 "a host that is no longer trusted once a site's command began leaves its outcome unknown") {
  const std::string untrusted_from = GENERATE("flock -n", "/opt/now");
  const bool activates = untrusted_from == "/opt/now";
  if (activates) succeed(step("compute.chip"));
  intents.clear();
  shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    const bool has_begun = !intents.empty() && intents.back().effect.starts_with("run ");
    if (!has_begun || command.find("setsid") != std::string::npos) return std::nullopt;
    if (command.find(untrusted_from) == std::string::npos) return std::nullopt;
    return io::Fault{io::Fault::Kind::untrusted, "its host key has changed"};
  };
  Action change = step(activates ? "compute.start" : "compute.chip");
  const Failure failure = fail(change);
  CHECK(failure.kind == Failure::Kind::unknown);
  CHECK_THAT(failure.message, Contains("may have run") && Contains("host key has changed"));
  if (activates) return;
  shell.instead = {};
  change.before = intents.back().before;
  change.name += "-again";
  succeed(change);
  CHECK(installs() == 1);
}

TEST_CASE("an activation that restarts the host is judged by the version") {
  CommandRig rig{"true", "echo {version} >/opt/now; systemctl reboot; sleep 600"};
  CHECK_THAT(rig.succeed(rig.step("compute.start")).note, Contains("the version is there"));
}

TEST_CASE("a site's command that fails, or has no effect, fails its step") {
  CommandRig rig{"echo no such chip >&2; exit 3", "true"};
  const Failure failure = rig.fail(rig.step("compute.chip"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK(failure.message == "the install command of compute.chip failed (exit 3: no such chip)");
  CHECK(rig.fail(rig.step("compute.start")).message == "after the activate command of compute.chip, it runs 1");
  CHECK(rig.scan("c1").obstacles.at("compute.runs") == "the profile gives compute.runs no `install` command");
}

TEST_CASE_METHOD(CommandRig, "an image that does not fit or does not arrive whole is not installed") {
  SECTION("no room") {
    shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
      if (command.find("df -Pk") == std::string::npos) return std::nullopt;
      return io::CommandOutput{.out = "/dev/a 100 90 10 90% /\n"};
    };
    CHECK_THAT(fail(step("compute.chip")).message, Contains("/var/lib has 0 MB free, and it's new.bin needs 1 MB"));
  }
  SECTION("changed beyond its head") {
    write_file(wanted.image->file, std::string(99'999, 'x') + 'y');
    CHECK_THAT(fail(step("compute.chip")).message, Contains("does not have the release's digest"));
  }
  CHECK(installs() == 0);
}

TEST_CASE_METHOD(CommandRig, "a damaged cached image is given to no command, on the host or on the controller") {
  wanted.image->file = folder / "sha256" / wanted.image->sha256 / "new.bin";
  write_file(wanted.image->file, "another");
  const Component component = chip({{"install", "true"}, {"runs_on", GENERATE("host", "controller")}});
  Action install = step("compute.chip");
  install.component = &component;
  const Failure failure = fail(install);
  CHECK(failure.kind == Failure::Kind::refused);
  CHECK_THAT(failure.message, Contains("the cached copy of new.bin is damaged"));
}

TEST_CASE_METHOD(ScratchRoot,
                 "a real shell gets a site's image and version as words, on the host or on the controller") {
  if (!start({}, {})) return;
  const bool is_on_host = GENERATE(true, false);
  const ScratchFolder files;
  const std::string state = is_on_host ? "/run" : files.path().string();
  add(chip({{"version", fmt::format("cat {}/now 2>/dev/null || echo 1", state)},
            {"install", fmt::format("version=x; cp {{image}} {0}/copy && printf '%s\\n' {{version}} >{0}/now && "
                                    "echo {{device}} ${{version}} \"{{version}}\" >{0}/told",
                                    state)},
            {"runs_on", is_on_host ? "host" : "controller"}}),
      "command.install");
  const std::string version = "2 '\"$(echo x)`echo y`;";
  write_file(files / "a 'new' image", "firmware");
  const Target wanted{.component = "compute.chip",
                      .expect = {{"chip", {version}}},
                      .image = Image{files / "a 'new' image", sha256("firmware")}};
  const auto content = [&](const std::string& name) {
    return is_on_host ? run("cat /run/" + name) : read_file(files / name);
  };

  CHECK(preflight(wanted) == none);
  CHECK(said(carry_out(wanted)) == "ok");
  CHECK(scan().inventory.at("chip") == version);
  CHECK(content("copy") == "firmware");
  CHECK(content("told") == "h1 x " + version + '\n');
  if (is_on_host) CHECK(run("stat -c %a /var/lib/podwave-images; ls /var/lib/podwave-images") == "700\n");
}

TEST_CASE("a command on the controller is not run again by a controller that did not see it end") {
  const bool did_run = GENERATE(true, false);
  Rig rig{RigSpec{.has_os = false,
                  .platform = "own",
                  .profile = R"(
format: 1
name: own
extends: gb200-nvl72
roles:
  compute:
    components:
      chip: {inventory: chip, source: command, with: {version: read-it, install: write-it}}
steps:
  compute:
    chip: {op: command.install, each: [chip], takes: 1m, deadline: 10m}
)",
                  .adjust = [](emulator::SiteSpec& spec) {
                    spec.pods[0].devices[0].commands = std::make_shared<std::vector<emulator::CommandComponent>>(
                        std::vector<emulator::CommandComponent>{{"chip"}});
                  }}};
  rig.succeed(rig.action("scheduler.drain"));
  const Target wanted{.component = "compute.chip", .expect = {{"chip", {"2"}}}};
  Action install = rig.action("compute.chip", "c1");
  install.component = install.profile->component("compute.chip");
  install.target = &wanted;
  if (did_run) {
    CHECK_THAT(rig.succeed(rig.kill(install, 10s)).note, Contains("the version is there"));
  } else {
    CHECK(rig.fail(rig.kill_before_effect(install)).kind == Failure::Kind::unknown);
  }
  CHECK(rig.count(Rig::Effect::flash) == (did_run ? 1 : 0));
}

TEST_CASE_METHOD(ScratchRoot, "the external_install hook is told the device, the version and the direction") {
  if (!start({}, {})) return;
  const ScratchFolder files;
  add({.name = "compute.driver", .inventory_id = "driver", .source = Component::Source::packages}, "packages.install");
  fleet.hooks[Moment::external_install] = {
      {"sh", "-c",
       R"(echo $PODWAVE_HOOK $PODWAVE_DEVICE $PODWAVE_COMPONENT $PODWAVE_VERSION $PODWAVE_ROLLBACK >"$0"; exit $1)",
       files / "told", GENERATE("0", "7")}};
  const Target wanted{
      .component = "compute.driver", .expect = {{"kernel", {"6.8"}}, {"driver", {"580.1"}}}, .is_external = true};
  const bool works = fleet.hooks.begin()->second.command.back() == "0";
  CHECK(said(carry_out(wanted)) ==
        (works ? "ok: handed to the site's hook" : "the external_install hook failed (exit 7)"));
  CHECK(read_file(files / "told") == "external_install h1 compute.driver 580.1 no\n");
}

}  // namespace podwave::test
