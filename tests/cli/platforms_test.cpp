#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/loader/load.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// The three standard servers take their images in three different ways, and one has no `os` address.
const std::string every_platform =
    "gb200-nvl72=1,clemente=1,gb200-catalina=1,san-miguel=1,hgx-h100=1,helios=1,mi355x-ubb=1,redfish=3";
constexpr int pods = 10;
/// Comparing with this, rather than asking for `empty`, prints what there is.
const Words none;

/// A lab's files, as podwave reads them.
struct LabFiles {
  explicit LabFiles(const Operator& lab) {
    Problems problems;
    profiles = load_profiles(lab / "profiles", nullptr, problems);
    fleet = load_fleet(lab / "fleet.yaml", profiles, NamedFiles::must_exist, problems);
    sprint = load_release(lab / "releases/sprint.yaml", profiles, NamedFiles::must_exist, problems);
    throw_if_errors(problems);
  }

  /// By component: the versions of its variants.
  [[nodiscard]] std::map<std::string, std::set<std::string>> asked_of(const Device& device,
                                                                      const std::vector<Target>& targets) const {
    const Profile& profile = *profiles.at(fleet[device.pod].platform);
    std::map<std::string, std::set<std::string>> versions;
    for (const Target& target : targets) {
      if (target.platform == profile.name && profile.component(target.component)->role == device.role)
        versions[target.component].insert(target.wanted_versions().front());
    }
    return versions;
  }

  Profiles profiles;
  Fleet fleet;
  Release sprint;
};

/// By what the devices themselves say: where they differ from `targets`, each written so many times.
Words departures(const Operator& lab, const LabFiles& files, const std::vector<Target>& targets, int flashes) {
  const auto truth = lab.ask({"lab", "truth"});
  REQUIRE(truth.at("violations").as_array().empty());
  REQUIRE(truth.at("devices").as_array().size() == files.fleet.devices().size());
  Words found;
  for (const auto& held : truth.at("devices").as_array()) {
    const Device& device = files.fleet[files.fleet.find_device(held.at("name").as_string()).value()];
    const auto asked = files.asked_of(device, targets);
    if (asked.empty()) found.push_back(device.name + " is not in the release");
    if (!held.at("in_service").as_bool()) found.push_back(device.name + " is out of service");
    for (const auto& [component, versions] : asked) {
      const std::string running{held.at("running").at(component).as_string()};
      const auto written = held.at("flashes").at(component).as_int64();
      if (!versions.contains(running) || written != flashes)
        found.push_back(fmt::format("{} {}: {} x{}", device.name, component, running, written));
    }
  }
  return found;
}

TEST_CASE("one rollout over real sockets takes every platform to the new release, and a rollback takes it back",
          "[long]") {
  LabOperator lab{every_platform};
  const LabFiles files{lab};
  lab.serve();
  REQUIRE(departures(lab, files, files.sprint.previous, 0) == none);

  lab.ask({"plan", "releases/sprint.yaml", "-o", "sprint.plan"});
  const auto report = lab.ask({"apply", "sprint.plan", "--yes"});
  CHECK(report.at("pods").at("updated") == pods);
  CHECK(departures(lab, files, files.sprint.targets, 1) == none);

  // The racks keep their firmware while nothing serves them.
  lab.serve();
  CHECK(lab.ask({"plan", "releases/sprint.yaml"}).at("current_pods") == pods);

  CHECK(lab.ask({"rollback", "--all", "--yes"}).at("outcome") == "rolled-back");
  CHECK(departures(lab, files, files.sprint.previous, 2) == none);
}

TEST_CASE("a rehearsal takes every platform to the new release, with or without a scan") {
  LabOperator lab{every_platform};
  if (GENERATE(false, true)) {
    lab.serve();
    lab.ask({"scan"});
  }
  const auto report = lab.ask({"rehearse", "releases/sprint.yaml", "--faults", "none"});
  CHECK(report.at("outcome") == "completed");
  CHECK(report.at("pods").at("updated") == pods);
  CHECK(report.at("violations").as_array().empty());
}

TEST_CASE("a lab has each platform's racks, addresses and releases") {
  const LabOperator lab{every_platform};
  const LabFiles files{lab};
  for (const Pod& pod : files.fleet.pods()) {
    INFO(pod.platform);
    std::map<Role, int> counts;
    std::set<std::string> racks;
    for (const DeviceId id : pod.devices) {
      ++counts[files.fleet[id].role];
      racks.insert(files.fleet[id].rack);
    }
    for (const RoleSpec& role : files.profiles.at(pod.platform)->roles) CHECK(counts[role.role] == role.count);
    CHECK(racks.size() == (pod.platform == "gb200-catalina" ? 2 : 1));
  }
  CHECK(std::ranges::any_of(files.fleet.devices(),
                            [](const Device& one) { return one.role == Role::compute && !one.os; }));
  CHECK_THAT(read_file(lab / "releases/sprint.yaml"), Contains("power.psu") && Contains("match: {psid: "));
  CHECK_THAT(read_file(lab / "releases/new.yaml"), !Contains("power.psu") && Contains("compute.nic"));

  const Finished twice = lab.run({"lab", "init", "other", "--pods", "clemente=1,gb300-nvl72=1"});
  CHECK(twice.status == 2);
  CHECK_THAT(twice.err, Contains("gb300-nvl72 is named twice"));
}

TEST_CASE("a bad release is taken back from the servers of every maker") {
  const LabOperator lab{GENERATE(as<std::string>{}, "hgx-h100=1", "mi355x-ubb=1", "redfish=1")};
  const std::string kind = GENERATE("no-boot", "wrong-version", "one-platform");
  INFO(read_file(lab / "lab/racks.json").substr(0, 40) << kind);
  const Finished rehearsal = lab.run({"rehearse", "releases/new.yaml", "--faults", "none", "--bad-release", kind});
  CHECK_THAT(rehearsal.out, Contains("1 rolled back") && Contains("The devices counted no violation"));
}

TEST_CASE("the steps of every platform can be listed, without the logins") {
  LabOperator lab{every_platform};
  lab.serve();
  lab.ask({"scan"});
  const LabFiles files{lab};
  for (const Pod& pod : files.fleet.pods()) {
    INFO(pod.platform);
    const Finished listed = lab.run({"plan", "releases/sprint.yaml", "--no-scan", "--steps", pod.name});
    CHECK(listed.status == 0);
    CHECK_THAT(listed.out, Contains("What would change something") && !Contains("cut short") && !Contains("Password"));
    for (const Target& target : files.sprint.targets) {
      if (target.platform == pod.platform) CHECK_THAT(listed.out, Contains("(" + target.component + ")"));
    }
  }
}

TEST_CASE("a site's own platform is rehearsed as the rack that its profile names, with images that are opaque") {
  const LabOperator lab{"redfish=1"};
  write_file(lab / "profiles/acme.yaml", "format: 1\nname: acme\nextends: redfish\n");
  lab.edit("fleet.yaml", "platform: redfish", "platform: acme");
  for (const auto* file : {"releases/old.yaml", "releases/new.yaml"}) lab.edit(file, "  redfish:", "  acme:");
  for (const auto& image : std::filesystem::directory_iterator{lab / "releases/images"}) write_file(image, "opaque");
  const Words rehearse{"rehearse", "releases/new.yaml", "--faults", "none"};
  CHECK(lab.ask(rehearse).at("pods").at("updated") == 1);

  lab.edit("profiles/acme.yaml", "extends:", "rehearsed_as: toaster\nextends:");
  const Finished refused = lab.run(rehearse);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("`rehearsed_as`") && Contains("hgx-h100"));
}

TEST_CASE("a rehearsal answers the fabric-manager probe that the site has set") {
  const LabOperator lab{"helios=1"};
  lab.edit("profiles/helios.yaml", "/emulated/fabric-manager", "https://{host}:8443/health?brief");
  lab.edit("profiles/helios.yaml", R"("/state")", "/cluster/status");
  lab.edit("profiles/helios.yaml", R"("up")", "green");
  const auto report = lab.ask({"rehearse", "releases/new.yaml", "--faults", "none"});
  CHECK(report.at("pods").at("updated") == 1);
  CHECK(report.at("violations").as_array().empty());
}

}  // namespace
}  // namespace podwave::test
