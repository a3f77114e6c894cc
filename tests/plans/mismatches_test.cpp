#include "plans/mismatches.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

namespace podwave::test {
namespace {

using Said = std::vector<std::string>;

/// Pods of three trays with 4 GPUs each and a switch, "a1" to "a3" and "as", which have all been read and agree.
struct Racks {
  Racks() {
    profiles["rack"] = std::make_shared<Profile>(
        Profile{.name = "rack", .roles = {{Role::compute, 3}, {Role::switch_tray, 1}, {Role::power, 2}}});
    for (const char* pod : {"a", "b", "c"}) add_pod(pod);
  }

  PodId add_pod(const std::string& name, int trays = 3) {
    const PodId pod = fleet.add(Pod{.name = name, .platform = "rack"});
    for (int number = 1; number <= trays; ++number) add_tray(pod, fmt::format("{}{}", name, number));
    seen[fleet.add(Device{.name = name + 's', .role = Role::switch_tray, .pod = pod, .serial = "SN-" + name + 's'})] =
        {};
    return pod;
  }
  void add_tray(PodId pod, const std::string& name, HardwareState state = HardwareState::active) {
    const DeviceId added =
        fleet.add(Device{.name = name, .pod = pod, .serial = "SN-" + name, .state = state, .gpus = 4});
    if (state == HardwareState::absent) return;
    seen[added] = {.serial = "SN-" + name, .domain = "of-" + fleet[pod].name, .gpus = 4};
  }

  [[nodiscard]] DeviceId id(const std::string& name) const { return fleet.find_device(name).value(); }
  Observation& at(const std::string& name) { return seen.at(id(name)); }
  /// All was seen earlier, and now only this pod is.
  void look_only_at(const std::string& pod) {
    for (const auto& [device, one] : seen) earlier[device] = one.domain;
    std::erase_if(seen, [&](const auto& one) { return fleet[fleet[one.first].pod].name != pod; });
  }

  /// "kind pods / devices: text".
  [[nodiscard]] Said said() const {
    Said lines;
    for (const Mismatch& one : find_mismatches(fleet, profiles, seen, earlier)) {
      std::string& line = lines.emplace_back(name_of(one.kind));
      for (const PodId pod : one.pods) line += ' ' + fleet[pod].name;
      line += " /";
      for (const DeviceId device : one.devices) line += ' ' + fleet[device].name;
      line += ": " + one.text;
    }
    return lines;
  }

  Fleet fleet;
  Profiles profiles;
  Observations seen;
  EarlierDomains earlier;
};

TEST_CASE_METHOD(Racks, "mismatches: what is not told, or only spelt otherwise, is none") {
  CHECK(said().empty());
  at("a1") = {.state = Observation::State::unreachable};
  at("a2").serial = "sn-A2";
  for (const char* tray : {"b1", "b2", "b3", "c1"}) at(tray).domain.clear();
  CHECK(said().empty());
}

TEST_CASE_METHOD(Racks, "mismatches: a serial that is new, another's, or traded is named as such") {
  at("a1").serial = "NEW";
  at("a2").serial = "SN-a1";
  std::swap(at("b1").serial, at("c2").serial);
  CHECK(said() == Said{"serial a / a1: its serial is NEW, but the fleet file says SN-a1",
                       "serial a / a2: its serial is SN-a1, but the fleet file says SN-a2, and gives that one to a1",
                       "traded b c / b1 c2: have traded places or addresses: b1 shows SN-c2, and c2 shows SN-b1"});
}

TEST_CASE_METHOD(Racks, "mismatches: one serial on two devices is named, unless it is a maker's placeholder") {
  const PodId pod = fleet.find_pod("a").value();
  const auto [serial, is_real] =
      GENERATE(table<std::string, bool>({{"PS1", true}, {"To Be Filled By O.E.M.", false}, {"0000000", false}}));
  for (const char* name : {"p1", "p2"})
    seen[fleet.add(Device{.name = name, .role = Role::power, .pod = pod})].serial = serial;
  const Said twice{"duplicate-serial a / p1 p2: show one serial, PS1; their addresses may lead to one device"};
  CHECK(said() == (is_real ? twice : Said{}));
}

TEST_CASE_METHOD(Racks, "mismatches: a pod is counted if all of it was looked at, with its empty slots") {
  const PodId pod = add_pod("d", 2);
  CHECK(said() ==
        Said{"count d /: the fleet file lists other numbers of devices than a whole rack has (compute 2, not 3)"});
  SECTION("in part") {
    seen.erase(id("d1"));
  }
  SECTION("with a slot that is empty") {
    add_tray(pod, "d3", HardwareState::absent);
    at("d1").domain_gpus = GENERATE(8, 12);
  }
  CHECK(said().empty());
}

TEST_CASE_METHOD(Racks, "mismatches: a tray or a domain with another number of GPUs is named") {
  at("a2").gpus = 3;
  at("a3").domain_gpus = 12;
  for (const char* tray : {"b1", "b2"}) at(tray).domain_gpus = 16;
  at("c1").domain_gpus = 8;
  CHECK(said() == Said{"gpus a / a2: its driver lists 3 GPUs, but a rack has 4",
                       "domain-size b /: its trays say that their domain has 16 GPUs, but the fleet file lists 12",
                       "domain-size c /: its trays say that their domain has 8 GPUs, but the fleet file lists 12"});
}

TEST_CASE_METHOD(Racks, "mismatches: a tray in another pod's domain concerns both pods, and no third") {
  at("b3").domain = "of-a";
  const std::string line = "wrong-pod b a / b3: listed in b, but in the domain of a";
  CHECK(said() == Said{line});
  const std::string pod = GENERATE("a", "b", "c");
  look_only_at(pod);
  CHECK(said() == (pod == "c" ? Said{} : Said{line + " (going partly by an earlier scan)"}));
}

TEST_CASE_METHOD(Racks, "mismatches: of two trays that disagree, the one in another pod's domain is astray") {
  at("b1").domain.clear();
  at("b2").domain = GENERATE("of-a", "of-c");
  REQUIRE(said().size() == 1);
  CHECK_THAT(said().front(), Catch::Matches("wrong-pod b [ac] / b2: .*"));
}

TEST_CASE_METHOD(Racks, "mismatches: two pods that are one domain are named, and so is a pod that is two") {
  for (const char* tray : {"b1", "b2", "b3"}) at(tray).domain = "of-a";
  at("c1").domain = "other";
  CHECK(said() == Said{"shared-domain a b /: are one domain, of-a, and so must be one pod",
                       "split-pod c / c1: in domain other, while others of c are in of-c"});
}

TEST_CASE_METHOD(Racks, "mismatches: what a tray said earlier stands while it is silent, but not a former name") {
  look_only_at("b");
  earlier[id("b3")] = "of-a";
  CHECK(said().empty());
  at("b3").domain.clear();
  CHECK(said() == Said{"wrong-pod b a / b3: listed in b, but in the domain of a (going partly by an earlier scan)"});
  earlier[id("b3")] = "of-b-before-its-fabric-was-set-up-anew";
  CHECK(said().empty());
}

TEST_CASE_METHOD(Racks, "mismatches: a tray under repair has no jobs, so its domain and GPUs do not matter") {
  add_tray(add_pod("d", 2), "d3", HardwareState::repair);
  at("d3").domain = "of-a";
  at("d3").gpus = 1;
  CHECK(said().empty());
}

}  // namespace
}  // namespace podwave::test
