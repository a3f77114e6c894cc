#include "plans/drift/drift.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/ranges.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {

using Texts = std::vector<std::string>;

namespace {

using drift::Compliance;
using drift::Evidence;

constexpr std::string_view drifting_profile = R"(
format: 1
name: trio
roles:
  compute:
    count: 3
    gpus: {count: 4}
    probes: [read]
    components:
      bmc: {inventory: BMC}
      nic: {inventory: "Card/*"}
      tools: {inventory: "package/*", source: packages}
steps:
  compute:
    install: {op: install, each: [bmc, nic, tools], takes: 2m}
    versions: {op: device.inventory, gate: versions, after: [install], takes: 1s}
)";

/// Two pods that run the release, which leaves `tools` alone.
struct Audit {
  Audit() {
    site.release = {.name = "two"};
    want("compute.bmc", {{"BMC", {"2"}}, {"GPU_*", {"2a", "2b"}}});
    want("compute.nic", {{"Card/A/*", {"2"}}}, {{"psid", "A"}});
  }

  void want(const std::string& component, const std::vector<Expectation>& expect, const Traits& match = {}) {
    site.release.targets.push_back(
        {.release = "two", .platform = "trio", .component = component, .expect = expect, .match = match});
  }
  Evidence& evidence(std::string_view name) { return known.try_emplace(site.device(name), current).first->second; }
  Observation& seen(std::string_view name) { return evidence(name).seen.value(); }

  [[nodiscard]] drift::Report judge() const {
    drift::Request request{site.fleet, site.profiles, site.policy, has_release ? &site.release : nullptr,
                           [](PodId) { return std::vector<const Target*>{}; }};
    for (std::size_t at = 0; at < site.fleet.devices().size(); ++at) request.devices.emplace_back(at);
    request.quarantined = quarantined;
    std::vector<DeviceId> asked;
    drift::Report report = drift::judge(request, [&](DeviceId id) {
      asked.push_back(id);
      return known.contains(id) ? known.at(id) : current;
    });
    CHECK(asked == drift::devices_to_judge(request));
    return report;
  }

  template <class Id>
  [[nodiscard]] std::string folded(const std::vector<Id>& ids) const {
    Texts names;
    names.reserve(ids.size());
    for (const Id id : ids) names.push_back(site.fleet[id].name);
    return fold_ranges(names);
  }
  [[nodiscard]] Texts findings() const {
    Texts texts;
    for (const auto& [found, devices] : judge().findings)
      texts.push_back(fmt::format("{} {}: {}|{}|{}", name_of(found.kind), folded(devices), found.entry, found.running,
                                  found.wanted));
    return texts;
  }
  [[nodiscard]] Texts mixtures() const {
    Texts texts;
    for (const drift::PodVerdict& pod : judge().pods) {
      for (const drift::Mixture& mixture : pod.mixtures) {
        std::string& text = texts.emplace_back(mixture.entry);
        for (const auto& [version, devices] : mixture.sides) text += fmt::format(" {}={}", folded(devices), version);
      }
    }
    return texts;
  }
  [[nodiscard]] Texts remarks() const {
    Texts texts;
    for (const auto& [remark, whom] : judge().remarks)
      texts.push_back(fmt::format("{} {}{}", name_of(remark.kind), folded(whom.pods), folded(whom.devices)));
    return texts;
  }

  /// With one tray.
  void add_pod(Pod pod, HardwareState state = HardwareState::active) {
    pod.platform = "trio";
    site.fleet.add(Device{.name = pod.name + "-c1", .pod = site.fleet.add(pod), .state = state});
  }

  SampleSite site{drifting_profile, 2, ""};
  Evidence current{Observation{
      .inventory = {{"BMC", "2"}, {"GPU_0", "2a"}, {"GPU_1", "2a"}, {"Card/A/1", "2"}, {"package/imex", "5"}}}};
  std::map<DeviceId, Evidence> known;
  Quarantined quarantined;
  bool has_release = true;
};

TEST_CASE("drift: any version that the release accepts complies, and mixes no pod") {
  Audit audit;
  audit.seen("p1-c2").inventory["GPU_1"] = "2B";
  const drift::Report report = audit.judge();
  CHECK(report.is_compliant());
  CHECK(report.all.devices[Compliance::compliant] == 6);
  CHECK(audit.findings().empty());
  CHECK(audit.mixtures().empty());
}

TEST_CASE("drift: a straggler is named with what differs, and mixes its pod") {
  Audit audit;
  audit.seen("p2-c1").inventory["GPU_1"] = "1";
  CHECK(audit.findings() == Texts{"differs p2-c1: GPU_*|2a and 1|2a or 2b"});
  CHECK(audit.mixtures() == Texts{"GPU_* p2-c[2-3]=2a p2-c1=1 and 2a"});
  const drift::Report report = audit.judge();
  CHECK_FALSE(report.is_compliant());
  CHECK(report.pods[0].compliance == Compliance::compliant);
  CHECK(audit.folded(report.pods[1].stragglers) == "p2-c1");
  CHECK(report.components.at({"trio", "compute.bmc"}).devices[Compliance::drifted] == 1);
  CHECK(report.components.at({"trio", "compute.nic"}).devices[Compliance::compliant] == 6);
}

TEST_CASE("drift: what could not be measured is never compliance") {
  Audit audit;
  Evidence& evidence = audit.evidence("p1-c1");
  const std::map<std::string, std::function<void()>> mishaps{
      {"never-scanned", [&] { evidence.seen.reset(); }},
      {"unreachable", [&] { evidence.seen = Observation{.state = Observation::State::unreachable}; }},
      {"incomplete", [&] { evidence.seen->state = Observation::State::incomplete; }},
      {"stale", [&] { evidence.age = Evidence::Age::old; }},
      {"no-variant", [&] { evidence.seen->inventory["Card/B/2"] = "2"; }},
      {"unreadable", [&] { evidence.seen->inventory["GPU_1"].reset(); }}};
  for (const auto& [kind, happen] : mishaps) {
    CAPTURE(kind);
    evidence = audit.current;
    happen();
    const drift::Report report = audit.judge();
    REQUIRE(report.findings.size() == 1);
    CHECK(name_of(report.findings.begin()->first.kind) == kind);
    CHECK(report.all.devices[Compliance::unknown] == 1);
    CHECK(report.pods[0].compliance == Compliance::unknown);
    CHECK_FALSE(report.is_compliant());
  }
}

TEST_CASE("drift: a device needs a stored reading only if something is wanted of it, or banned") {
  Audit audit;
  audit.has_release = false;
  audit.evidence("p1-c1").seen.reset();
  CHECK(audit.findings().empty());
  audit.site.policy.banned = {{"", "compute.bmc", {"1"}}};
  CHECK(audit.findings() == Texts{"never-scanned p1-c1: ||"});
}

TEST_CASE("drift: shelves that are unread or unlike are named, and count only if something is wanted of them") {
  Audit audit;
  auto shelved = std::make_shared<Profile>(*audit.site.profiles.at("trio"));
  shelved->components.push_back({.name = "power.psu", .role = Role::power, .inventory_id = "PSU"});
  audit.site.profiles["trio"] = shelved;
  for (const char* name : {"w1", "w2"}) {
    audit.site.fleet.add(Device{.name = name, .role = Role::power, .pod = audit.site.pod("p2")});
    audit.seen(name) = {.inventory = {{"PSU", "1"}}};
  }
  SECTION("unread") {
    audit.seen("w2") = {.state = GENERATE(Observation::State::unreachable, Observation::State::incomplete)};
    CHECK(audit.findings().size() == 1);
  }
  SECTION("unlike") {
    audit.seen("w2").inventory["PSU"] = "2";
    CHECK(audit.mixtures() == Texts{"PSU w1=1 w2=2"});
  }
  audit.site.policy.banned = {{"other", "power.psu", {"1"}}};
  CHECK(audit.judge().is_compliant());
  CHECK(audit.judge().all.devices[Compliance::unjudged] == 2);
  audit.want("power.psu", {{"PSU", {"1"}}});
  CHECK_FALSE(audit.judge().is_compliant());
}

TEST_CASE("drift: a partial or old reading can show drift, and one from before an install shows nothing") {
  Audit audit;
  audit.want("compute.tools", {{"package/imex", {"5"}, true}});
  audit.seen("p1-c1") = {.state = Observation::State::incomplete, .inventory = {{"BMC", "1"}}};
  for (const auto* name : {"p1-c2", "p1-c3"}) audit.seen(name).inventory["BMC"] = "1";
  audit.evidence("p1-c2").age = Evidence::Age::old;
  audit.evidence("p1-c3").age = Evidence::Age::outdated;
  audit.seen("p2-c1").inventory.erase("package/imex");
  CHECK(audit.findings() == Texts{"differs p1-c[1-2]: BMC|1|2", "differs p2-c1: package/imex|none|5",
                                  "incomplete p1-c1: ||", "stale p1-c2: ||", "stale p1-c3: ||"});
  CHECK(audit.mixtures() == Texts{"package/imex p2-c[2-3]=5 p2-c1=none"});
}

TEST_CASE("drift: inactive firmware counts if a restart would start what is not wanted") {
  Audit audit;
  Observation& seen = audit.seen("p1-c1");
  const auto kind = [&] { return name_of(audit.judge().findings.begin()->first.kind); };
  seen.inactive["BMC"] = GENERATE("3", "");
  CHECK(kind() == "pending");
  CHECK(audit.judge().pods[0].compliance == Compliance::drifted);
  seen.staged.insert("BMC");
  CHECK(kind() == "staged");
  CHECK(audit.judge().is_compliant());
  seen.inactive = {{"GPU_0", "2b"}};
  CHECK(kind() == "staged");
  CHECK(audit.judge().is_compliant());
}

TEST_CASE("drift: a banned version is drift, even where it is wanted or nothing is") {
  Audit audit;
  audit.seen("p1-c1").inventory["GPU_0"] = "2b";
  audit.site.policy.banned = {{"other", "compute.bmc", {"2"}}};
  CHECK(audit.judge().is_compliant());
  audit.site.policy.banned = {{"", "compute.bmc", {"2b"}}, {"trio", "compute.tools", {"imex=5*"}}};
  CHECK(audit.findings() == Texts{"banned p1-c1: GPU_0|2b|", "banned p1-c[1-3], p2-c[1-3]: package/imex|5|"});
  CHECK(audit.judge().all.pods[Compliance::drifted] == 2);
}

TEST_CASE("drift: with no baseline nothing complies, and devices of one make and cards of one kind must agree") {
  Audit audit;
  audit.has_release = false;
  audit.seen("p1-c1").inventory["BMC"] = "7";
  audit.seen("p1-c1").traits["manufacturer"] = "HPE";
  audit.seen("p1-c2").inventory["Card/B/2"] = "9";
  CHECK(audit.remarks() == Texts{"no-baseline p[1-2]"});
  CHECK(audit.judge().all.pods[Compliance::unjudged] == 2);
  CHECK_FALSE(audit.judge().is_compliant());
  audit.seen("p2-c1").inventory = {{"BMC", "2"}, {"Card/A/8", "1"}};
  CHECK(audit.mixtures() == Texts{"Card/A/* p2-c[2-3]=2 p2-c1=1"});
  CHECK(audit.judge().pods[1].compliance == Compliance::drifted);
}

TEST_CASE("drift: what is set aside is named and not counted as compliant, and quarantine excuses nothing") {
  Audit audit;
  audit.site.add_pods(small_profile, 1);
  std::erase_if(audit.site.release.targets, [](const Target& target) { return target.platform == "small"; });
  audit.add_pod({.name = "kept", .pin = "one"});
  audit.add_pod({.name = "own", .pin = "two"});
  audit.add_pod({.name = "down", .state = HardwareState::repair}, HardwareState::repair);
  audit.add_pod({.name = "lame"}, HardwareState::repair);
  audit.quarantined.devices.insert(audit.site.device("p1-c1"));
  CHECK(audit.remarks() ==
        Texts{"left-out p3", "pinned kept", "pinned own", "repair downlame-c1", "quarantined p1-c1"});
  const drift::Report report = audit.judge();
  CHECK(report.is_compliant());
  CHECK(report.all.pods[Compliance::compliant] == 3);
  CHECK(report.all.pods[Compliance::unjudged] == 4);
  audit.seen("p1-c1").inventory["BMC"] = "1";
  CHECK_FALSE(audit.judge().is_compliant());

  for (Target& target : audit.site.release.targets) target.platform = "helios";
  CHECK_FALSE(audit.judge().is_compliant());
}

TEST_CASE("drift: a pod counts under each value of a label") {
  Audit audit;
  audit.site.add_pods("trio", 1, {{"feed", "a"}, {"feed", "b"}});
  audit.site.add_pods("trio", 1, {{"feed", "b"}});
  audit.seen("p3-c1").inventory["BMC"] = "1";
  const auto groups = drift::by_label(audit.site.fleet, audit.judge(), "feed");
  CHECK(groups.at("").pods[Compliance::compliant] == 2);
  CHECK(groups.at("a").pods.total() == 1);
  CHECK(groups.at("b").pods[Compliance::drifted] == 1);
  CHECK(groups.at("b").devices[Compliance::compliant] == 5);
}

}  // namespace
}  // namespace podwave::test
