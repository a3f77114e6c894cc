#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/rules.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view profile_for_rules = R"(format: 1
name: box
aliases: [crate]
roles:
  compute:
    components:
      bmc: {inventory: BMC}
      hmc: {inventory: HMC}
      cpld: {}
      driver: {source: packages}
      packages: {source: packages, inventory: "package/*"}
steps:
  compute:
    install: {op: install, each: [bmc, hmc, driver, packages]}
)";

constexpr std::string_view good_rules = R"(format: 1
rules:
  crate:
    - {when: {"compute.packages:package/rocm": "7.*"}, needs: {compute.driver: [1.10, 2], compute.cpld: 3}, because: a table}
    - {first: compute.bmc, then: compute.hmc}
    - {stepping_stone: compute.bmc, from: ["a-1*"], via: stone.yaml}
    - {one_way: "compute.hmc:GPU_*", to: 9, from: [7, 8]}
    - {first: compute.hmc, then: compute.driver}
)";

struct Ruled : SiteFolder {
  Ruled() {
    profiles["box"] = std::make_shared<Profile>(parse_profile(profile_for_rules, "box.yaml", {}, nullptr, problems));
    write("stone", "version: A-2");
  }

  /// Writes NAME.yaml, a release of the BMC.
  void write(std::string_view name, std::string_view versions, std::string_view more = "") const {
    write_file(
        folder / fmt::format("{}.yaml", name),
        fmt::format("format: 1\nname: {}\nplatforms: {{box: {{compute.bmc: {{{}, image: a.bin, sha256: {}}}}}}}\n{}\n",
                    name, versions, std::string(64, '1'), more));
  }
};

TEST_CASE_METHOD(Ruled, "a file of only rules loads as written") {
  const Release loaded = release(good_rules);
  REQUIRE_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.targets.empty());
  const std::vector<Rule>& rules = loaded.rules->all;
  REQUIRE(rules.size() == 5);
  CHECK(rules[0].platform == "box");
  CHECK(rules[0].because == "a table");
  CHECK(rules[1].place == (folder / "release.yaml:5").string());

  const auto& fit = std::get<Compatibility>(rules[0].kind);
  CHECK(fit.when == std::vector<VersionTest>{{"compute.packages", "package/rocm", {"7.*"}}});
  CHECK(fit.needs ==
        std::vector<VersionTest>{{"compute.driver", "driver", {"1.10", "2"}}, {"compute.cpld", "cpld", {"3"}}});
  CHECK(std::get<Precedence>(rules[1].kind).first == "compute.bmc");
  CHECK(std::get<Precedence>(rules[1].kind).then == "compute.hmc");
  const auto& stone = std::get<SteppingStone>(rules[2].kind);
  CHECK(stone.from == VersionTest{"compute.bmc", "BMC", {"a-1*"}});
  REQUIRE(stone.via.size() == 1);
  CHECK(stone.via[0].release == "stone");
  CHECK(stone.via[0].wanted_versions() == Names{"A-2"});
  CHECK(std::get<OneWay>(rules[3].kind).to == VersionTest{"compute.hmc", "GPU_*", {"9"}});
  CHECK(std::get<OneWay>(rules[3].kind).from == Names{"7", "8"});
}

TEST_CASE_METHOD(Ruled, "rules count once from wherever they are reached, and a stone is the last way back") {
  write_file(folder / "rules.yaml", good_rules);
  write("team", "version: A-3", "include: rules.yaml");
  write("old", "version: A-1", "include: rules.yaml\nprevious: older.yaml");
  write("older", "version: A-0", "rules: {box: [{one_way: compute.bmc, to: A-0}]}");
  const Release loaded = release("format: 1\nname: new\ninclude: [rules.yaml, team.yaml]\nprevious: old.yaml\n");
  REQUIRE_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.rules->all.size() == 6);
  Names order;
  for (const Target& target : loaded.previous) order.emplace_back(target.release);
  CHECK(order == Names{"old", "older", "stone"});
  CHECK(loaded.files.size() == 6);
}

TEST_CASE_METHOD(Ruled, "a stepping stone's own release may include the rule that names it") {
  write_file(folder / "rules.yaml", good_rules);
  write("stone", "version: A-2", "include: rules.yaml");
  const Release loaded = load_release(folder / "stone.yaml", profiles, NamedFiles::unchecked, problems);
  REQUIRE_THAT(listed(problems), Catch::Equals(""));
  CHECK(loaded.previous.empty());
  CHECK(std::get<SteppingStone>(loaded.rules->all.at(2).kind).via.size() == 1);
}

TEST_CASE_METHOD(Ruled, "an order that goes in a circle across files names each rule, but only within a platform") {
  write("old", "version: 1", "rules: {box: [{first: compute.driver, then: compute.bmc}]}");
  release(std::string{good_rules} + "  rack: [{first: compute.hmc, then: compute.bmc}]\nprevious: old.yaml\n");
  check_only_problem(problems, {"old.yaml:4:", "compute.driver cannot come before compute.bmc",
                                "release.yaml:5 puts compute.bmc before compute.hmc, and ",
                                "release.yaml:8 puts compute.hmc before compute.driver"});
}

TEST_CASE_METHOD(Ruled, "a stepping stone's release must say what the rule asks about, and be sound itself") {
  SECTION("another entry") {
    write("stone", "expect: {EROT: 2}");
    release(good_rules);
    check_only_problem(problems, {":6:", "gives no version for BMC", "\"compute.bmc:EROT\""});
  }
  SECTION("a mistake of its own") {
    write("stone", "version: []");
    release(good_rules);
    check_only_problem(problems, {"stone.yaml:3:", "at least one value"});
  }
}

TEST_CASE_METHOD(Ruled, "each mistake in a rule is reported once, with its fix") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"crate:", "bxo:", {":3:3:", "did you mean `box`?"}},
      {"  crate:", "  box: [{first: compute.bmc, then: compute.hmc}]\n  crate:", {"listed twice"}},
      {"  crate:", "  rack: []\n  crate:", {"at least one value"}},
      {"compute.driver: [", "compute.drivre: [", {":4:", "did you mean `compute.driver`?"}},
      {"[1.10, 2]", "[]", {"at least one value"}},
      {"{compute.driver: [1.10, 2], compute.cpld: 3}", "{}", {"at least one entry"}},
      {"needs: {compute.driver: [1.10, 2], compute.cpld: 3}, ", "", {"`needs` is missing"}},
      {"needs:", "need:", {"did you mean `needs`?"}},
      {"packages:package/rocm", "packages", {"name one, as in \"compute.packages:package/NAME\""}},
      {"package/rocm", "rocm", {"did you mean `package/rocm`?"}},
      {"hmc:GPU_*", "hmc:", {"name an inventory entry"}},
      {"because: a table", "then: compute.bmc", {"`when` and `then` belong to different kinds"}},
      {"then: compute.hmc", "then: compute.hmc, from: 1", {"`first` and `from` belong to different kinds"}},
      {"{first: compute.bmc, then: compute.hmc}", "{because: so}", {"a rule has `when` and `needs`;"}},
      {"{first: compute.bmc, then: compute.hmc}", "bmc first", {"`key: value` pairs"}},
      {"then: compute.hmc", "then: compute.bmc", {"cannot come after itself"}},
      {"then: compute.hmc", "then: compute.cpld", {"no step of box installs"}},
      {"then: compute.hmc", "then: \"compute.hmc:GPU_0\"", {"an order names no entry"}},
      {"then: compute.driver", "then: compute.bmc", {":8:", "release.yaml:5 puts compute.bmc before compute.hmc"}},
      {", via: stone.yaml", "", {"`via` is missing"}},
      {"from: [\"a-1*\"], ", "", {"`from` is missing"}},
      {"stone.yaml", "gone.yaml", {"gone.yaml", "No such file"}},
      {"stepping_stone: compute.bmc", "stepping_stone: compute.hmc", {"stone.yaml has no compute.hmc for box"}},
      {"a-1*", "a-*", {"the stepping stone A-2 is itself in `from`"}},
      {"to: 9, ", "", {"`to` is missing"}},
      {"from: [7, 8]", "from: []", {"at least one value"}},
  }));
  CAPTURE(mistake.to);
  release(replaced(good_rules, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

}  // namespace
}  // namespace podwave::test
