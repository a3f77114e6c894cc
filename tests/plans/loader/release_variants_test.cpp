#include <catch2/catch.hpp>

#include "plans/selector.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view profile_for_variants = R"(format: 1
name: box
aliases: [crate]
roles:
  compute:
    components:
      bmc: {}
      nic: {inventory: "Card/*"}
      driver: {source: packages}
      packages: {source: packages, inventory: "package/*"}
      tool: {source: command}
steps:
  compute:
    install: {op: install, each: [bmc, nic, driver, packages, tool]}
)";

constexpr std::string_view good_variants = R"(format: 1
name: two
platforms:
  crate:
    compute.nic:
      variants:
        - {match: {psid: MT_1}, version: 40.1, image: a.bin, sha256: &sum "1111111111111111111111111111111111111111111111111111111111111111"}
        - {match: {psid: MT_2, model: "X*"}, version: 28.1, image: b.bin, sha256: *sum}
    compute.driver: {method: external, version: 580.1}
    compute.packages: {packages: [linux-image=6.8-1], expect: {kernel: 6.8.0}}
    compute.tool: {version: 3}
)";

struct Boxes : SiteFolder {
  Boxes() {
    profiles["box"] = std::make_shared<Profile>(parse_profile(profile_for_variants, "box.yaml", {}, nullptr, problems));
  }
};

TEST_CASE_METHOD(Boxes, "variants, packages and a site's own method load under a platform's alias") {
  const Release loaded = release(good_variants);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  REQUIRE(loaded.targets.size() == 5);
  CHECK(loaded.targets[0].platform == "box");
  CHECK(loaded.targets[0].expect.at(0).pattern == "Card/MT_1/*");
  CHECK(loaded.targets[1].match == Traits{{"psid", "MT_2"}, {"model", "X*"}});
  CHECK(loaded.targets[2].is_external);
  CHECK_FALSE(loaded.targets[4].image.has_value());

  const Target& packages = loaded.targets[3];
  const Inventory lacking{{"kernel", "6.5.0"}};
  CHECK(packages.can_judge(lacking));
  CHECK(packages.running_versions(lacking) == Names{"6.5.0", "none"});
  CHECK(packages.is_met_by({{"kernel", "6.8.0"}, {"package/linux-image", "6.8-1"}}));
  CHECK_FALSE(packages.is_met_by({{"kernel", "6.8.0"}}));
}

TEST_CASE_METHOD(Boxes, "a mistake in variants or methods is named") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"psid: MT_2, model: \"X*\"", "psid: MT_1", {"the same `match`"}},
      {"psid: MT_2, ", "", {"every variant of a component has a `psid`, or none"}},
      {"psid: MT_1", "psid: \"MT_*\"", {"a PSID holds only"}},
      {"match: {psid: MT_1}, ", "", {"`match`", "missing"}},
      {"match: {psid: MT_1}", "match: {}", {"`match` needs one of"}},
      {"version: 40.1", "expect: {Card: 1}", {"takes a `version`"}},
      {"      variants:", "      version: 1\n      variants:", {"`version` belongs in each of them"}},
      {"method: external,", "method: external, packages: a=1,", {"remove `packages`"}},
      {"expect: {kernel: 6.8.0}", "version: 1", {"judged by its packages' own versions"}},
      {"{version: 3}", "{version: 3, method: external}", {"remove `method`"}},
      {"{version: 3}", "{variants: [{match: {psid: A}, version: 3}]}", {"not a card's firmware"}},
      {"{version: 3}", "{version: 3}\n  box: {compute.tool: {version: 4}}", {"box is listed twice"}},
  }));
  release(replaced(good_variants, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

TEST_CASE_METHOD(Boxes, "a fleet and a selector take an alias, and a pod may have a mirror of its own") {
  constexpr std::string_view text = R"(format: 1
credentials: {bmc: {user: root, password_file: secret}}
schedulers: {main: {type: none}}
mirror: https://images.example/firmware/
pods:
  - {name: a, platform: crate, devices: [{role: compute, name: a, bmc: a.example}]}
  - {name: b, platform: box, mirror: "http://b2.example", devices: [{role: compute, name: b, bmc: b.example}]}
)";
  const Fleet loaded = fleet(text);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.pods().at(0).platform == "box");
  CHECK(loaded.pods().at(0).mirror == "https://images.example/firmware");
  CHECK(loaded.pods().at(1).mirror == "http://b2.example");
  CHECK(select_pods(loaded, {.platforms = {"crate"}}).size() == 2);

  fleet(replaced(text, "firmware/", "firmware?key=1"));
  check_only_problem(problems, {"a mirror's URL names a folder"});
}

TEST_CASE_METHOD(Boxes, "a pod has its own mirror, or else its label's, or else the site's") {
  constexpr std::string_view text = R"(format: 1
credentials: {bmc: {user: root, password_file: secret}}
schedulers: {main: {type: none}}
mirror: https://site.example
mirrors:
  building: {b1: "https://b1.example/fw/", b2: "https://b2.example"}
pods:
  - {name: a, platform: box, labels: {building: b1}, devices: [{role: compute, name: a, bmc: a.example}]}
  - {name: b, platform: box, labels: {building: b3}, devices: [{role: compute, name: b, bmc: b.example}]}
  - name: c
    platform: box
    labels: {building: b2}
    mirror: http://own.example
    devices: [{role: compute, name: c, bmc: c.example}]
)";
  const Fleet loaded = fleet(text);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.pods().at(0).mirror == "https://b1.example/fw");
  CHECK(loaded.pods().at(1).mirror == "https://site.example");
  CHECK(loaded.pods().at(2).mirror == "http://own.example");

  const auto [right, wrong, said] = GENERATE(
      table<const char*, const char*, const char*>({{"building: b1}", "building: [b1, b2]}", "lead to two mirrors"},
                                                    {"{b1: ", "{b9: ", "no pod has the label building=b9"},
                                                    {"fw/", "fw?key=1", "a mirror's URL names a folder"}}));
  fleet(replaced(text, right, wrong));
  CHECK(problems.size() == 1);
  CHECK_THAT(listed(problems), Catch::Contains(said));
}

}  // namespace
}  // namespace podwave::test
