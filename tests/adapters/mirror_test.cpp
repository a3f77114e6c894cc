#include <algorithm>

#include <catch2/catch.hpp>

#include "adapters/access/parsing.hpp"
#include "adapters/emulator/bmc/quirks.hpp"
#include "tests/adapters/lone_rollout.hpp"
#include "tests/adapters/sonic_rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using enum Rig::Generation;

struct Fetcher {
  const char* step;
  const char* device;
  const char* component;
  /// In the request that starts the download.
  const char* order;
};
constexpr Fetcher switch_os{"switch.copy", "s1", "switch.os", "@fetch"};
constexpr Fetcher switch_bmc{"switch.copy", "s1", "switch.bmc", "@fetch"};
constexpr Fetcher host{"compute.nic_copy", "c1", "compute.nic", "curl"};

Action fetching(Rig& rig, const Fetcher& one) {
  return rig.with(rig.action(one.step, one.device, one.component), "image_from", "mirror");
}

/// Of images that devices fetched, and of those that they were sent.
std::pair<int, int> transfers(const Rig& rig) {
  std::pair<int, int> counts;
  for (const emulator::Effect& effect : rig.effects) {
    if (effect.kind != Rig::Effect::upload) continue;
    ++(effect.detail.starts_with("fetched from https://mirror.invalid/images/") ? counts.first : counts.second);
  }
  return counts;
}

bool removes_part(const std::string& command) {
  const std::size_t removal = command.find("rm -f");
  return removal != std::string::npos && command.find(".part", removal) != std::string::npos;
}

constexpr const char* prefers_mirror =
    "format: 1\nname: own\nextends: redfish\nroles: {compute: {with: {image_from: mirror}}}";

/// The mirror's BIOS image holds these versions, and not the release's. With none, it is missing.
struct BadlyMirrored : LoneRollout {
  explicit BadlyMirrored(const emulator::Versions& held, const emulator::Oddities& oddities = {})
      : LoneRollout({.oddities = oddities,
                     .adjust =
                         [=](emulator::SiteSpec& spec) {
                           if (!held.empty()) spec.known_images["own.bin"] = held;
                         }},
                    {.components = {"compute.bios"}, .profile = prefers_mirror}) {
    std::filesystem::path& file = release.targets.front().image->file;
    std::filesystem::copy_file(file, folder / "own.bin");
    file = folder / "own.bin";
  }
};
const emulator::Versions for_another_device{{"Other", "1"}};

/// The mirror has this file under the name of the fetcher's image.
RigSpec with_mirrored(const Fetcher& one, const std::filesystem::path& file) {
  const std::string name = Rig{}.target(new_release, one.component).image->file.filename().string();
  return {.adjust = [=](emulator::SiteSpec& spec) { spec.mirrored_files[name] = file.string(); }};
}

TEST_CASE_METHOD(DrainedRig, "mirror: a switch fetches its four images at once, and installs them") {
  const auto components = {"switch.bmc", "switch.bios", "switch.cpld", "switch.os"};
  std::vector<Action> copies;
  for (const char* component : components) copies.push_back(fetching(*this, {"switch.copy", "s1", component}));
  for (const Outcome& outcome : run_together(copies)) CHECK(std::holds_alternative<Success>(outcome.result));
  for (const char* component : components) succeed(action("switch.install", "s1", component));
  succeed(action("switch.restart", "s1"));
  for (const char* component : components) {
    CHECK(runs("s1", component, new_release));
    CHECK(truth("s1").flashes[component] == 1);
  }
  CHECK(transfers(*this) == std::pair{4, 0});
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "mirror: a host fetches the image that its cards are given") {
  succeed(fetching(*this, host));
  succeed(action("compute.nic", "c1", "compute.nic"));
  CHECK(truth("c1").flashes["compute.nic"] == 1);
  CHECK(transfers(*this) == std::pair{1, 0});
  CHECK(violations() == none);
}

TEST_CASE_METHOD(SonicRig, "mirror: a SONiC switch fetches its image, and installs it") {
  succeed(with(step("copy", "s1"), "image_from", "mirror"));
  succeed(step("install", "s1"));
  succeed(step("restart", "s1"));
  CHECK(stays_on("s1", new_release));
  CHECK(transfers(*this) == std::pair{1, 0});
}

TEST_CASE("mirror: a copy that is wrong or missing fails the first try, and the second sends the image") {
  const Fetcher one = GENERATE(switch_os, switch_bmc, host);
  const bool is_there = GENERATE(true, false);
  const ScratchFolder folder;
  if (is_there) write_file(folder / "other", "other bytes");
  Rig rig{with_mirrored(one, folder / "other")};
  Action copy = fetching(rig, one);
  copy.id.attempt = 1;
  const Failure failure = rig.fail(copy);
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("https://mirror.invalid/images/") && Contains(is_there ? "digest" : "fetch"));

  copy.id.attempt = 2;
  rig.succeed(copy);
  CHECK(transfers(rig) == std::pair{is_there ? 1 : 0, 1});
  CHECK(rig.violations() == none);
}

TEST_CASE("mirror: a new controller takes over a download") {
  Rig rig;
  rig.succeed(rig.kill(fetching(rig, GENERATE(switch_os, host)), GENERATE(100ms, 1000ms)));
  CHECK(transfers(rig).second == 0);
  CHECK(rig.violations() == none);
}

TEST_CASE("mirror: a host's download goes on after each time-out") {
  Rig rig;
  int time_outs = 2;
  rig.shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (!adapters::contains(command, host.order) || time_outs-- <= 0) return std::nullopt;
    return io::CommandOutput{.status = 28};
  };
  rig.succeed(fetching(rig, host));
  CHECK(time_outs == -1);
  CHECK(transfers(rig) == std::pair{1, 0});
}

TEST_CASE("mirror: a host waits for an earlier controller's download, within a limit") {
  Rig rig;
  const Action copy = fetching(rig, host);
  const bool ends = GENERATE(true, false);
  const Instant began = rig.now();
  rig.shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (!adapters::contains(command, host.order) || (ends && rig.now() > began + 30s)) return std::nullopt;
    // As flock answers while the lock is held.
    const std::size_t option = command.find(" -E ");
    return io::CommandOutput{.status = option == std::string::npos ? 1 : std::stoi(command.substr(option + 4))};
  };
  if (ends) {
    rig.succeed(copy);
    CHECK(transfers(rig) == std::pair{1, 0});
    CHECK(std::ranges::none_of(rig.shell.requests, removes_part));
  } else {
    const Failure failure = rig.fail(copy);
    CHECK(failure.kind == Failure::Kind::passing);
    CHECK_THAT(failure.message, Contains("an earlier download"));
    CHECK(rig.now() < began + copy.allowed);
  }
  CHECK(rig.violations() == none);
}

TEST_CASE("mirror: what an earlier download left does not count against a host's room") {
  Rig rig;
  Action copy = rig.kill(fetching(rig, host), 100ms);
  copy.id.attempt = GENERATE(1, 2);
  bool is_full = true;
  rig.shell.edit = [&](const std::string& command, io::CommandResult& result) {
    is_full = is_full && !removes_part(command);
    if (is_full && adapters::contains(command, "df -Pk")) result = io::CommandOutput{0, "disk 9 9 0 100% /\n"};
  };
  rig.succeed(copy);
  CHECK_FALSE(is_full);
  CHECK(transfers(rig).second == copy.id.attempt - 1);
}

TEST_CASE("mirror: preflight asks for curl only where a host will fetch") {
  const bool has_mirror = GENERATE(true, false);
  const std::string component = GENERATE("compute.nic", "compute.chip");
  Rig rig{RigSpec{.platform = "own", .profile = R"(
format: 1
name: own
extends: gb200-nvl72
roles:
  compute:
    with: {image_from: mirror}
    components: {chip: {inventory: chip, source: command, with: {install: "true"}}}
steps: {compute: {chip: {op: command.install, each: [chip], takes: 2m}}}
)"}};
  Plan plan;
  plan.profiles = rig.profiles;
  plan.pods = {{.name = "pod", .platform = "own", .devices = {{"c1"}}}};
  plan.pods[0].devices[0].changes.emplace_back(0);
  plan.changes.push_back({.target = 0});
  plan.targets.push_back(rig.target(new_release, host.component));
  plan.targets[0].component = component;
  if (!has_mirror) {
    Fleet bare;
    bare.schedulers = rig.fleet.schedulers;
    bare.add(Pod{.name = "pod", .platform = "own", .scheduler = "slurm"});
    for (const Device& device : rig.fleet.devices()) bare.add(device);
    rig.fleet = std::move(bare);
  }
  rig.shell.edit = [](const std::string& command, io::CommandResult& result) {
    if (adapters::contains(command, "command -v curl")) result->out.insert(0, "missing: curl\n");
  };
  const std::vector devices{rig.id("c1")};
  const std::vector<std::string> lacking{"c1: its host lacks curl, to fetch from the pod's mirror"};
  CHECK(rig.adapters->check_readiness(plan, devices) == (has_mirror ? lacking : none));
}

TEST_CASE("mirror: only a profile's `image_from` sends a device there") {
  Rig rig;
  const Fetcher one = GENERATE(switch_os, host);
  const Action copy = rig.action(one.step, one.device, one.component);
  CHECK_THAT(rig.fail(rig.with(copy, "image_from", "near")).message, Contains("must be controller or mirror"));
  rig.succeed(copy);
  CHECK(transfers(rig) == std::pair{0, 1});
}

TEST_CASE("mirror: a BMC that takes pushes too is told to fetch, if its pod has one") {
  const bool has_mirror = GENERATE(true, false);
  LoneRollout pod{{}, {.profile = prefers_mirror, .has_mirror = has_mirror}};
  pod.check_updated(pod.apply());
  CHECK(pod.count(emulator::Effect::Kind::upload) == (has_mirror ? 0 : 2));
}

TEST_CASE("mirror: a BMC that only prefers it is sent the image that is missing or wrong there") {
  const emulator::Versions running = LonePod{{}}.component("compute.bios", old_release).versions;
  for (const emulator::Versions& held : {emulator::Versions{}, for_another_device, running}) {
    BadlyMirrored pod{held};
    const std::string state = pod.apply();
    INFO(pod.story());
    CHECK(state == "updated");
    CHECK(pod.runs(new_release));
    CHECK(pod.count(Rig::Effect::upload) == 1);
    CHECK_THAT(pod.story(), Contains("it was to come from the pod's mirror"));
    CHECK(pod.harm() == none);
  }
}

TEST_CASE("mirror: where a BMC takes no push, its rejection is final") {
  emulator::Oddities oddities;
  oddities.add(emulator::bmc::Quirk::no_multipart);
  oddities.add(emulator::bmc::Quirk::no_raw_push);
  BadlyMirrored pod{for_another_device, oddities};
  CHECK(pod.apply() != "updated");
  CHECK_THAT(pod.story(), Contains("No target device") && !Contains("tried again"));
}

}  // namespace
}  // namespace podwave::test
