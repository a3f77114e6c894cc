#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

constexpr std::string_view spring = R"(format: 1
name: spring
platforms:
  gb300-nvl72:
    compute.bmc: {{version: 1.10, image: bmc.fwpkg, sha256: {0}}}
    compute.nic:
      variants:
        - {{match: {{psid: MT_1}}, version: 40.1, image: cx8.bin, sha256: {0}}}
    compute.driver: {{version: [580.1, 580.1a], packages: [driver=1, imex=1]}}
rules:
  gb300-nvl72:
    - {{first: compute.bmc, then: compute.nic, because: a ticket}}
)";

/// Two releases that are alike at first, in a folder with no fleet and no images.
struct TwoReleases : Operator {
  TwoReleases() {
    for (const char* file : {"a.yaml", "later/b.yaml"})
      write_file(*this / file, fmt::format(spring, std::string(64, '1')));
  }

  void change(const std::string& from, const std::string& to) const { edit("later/b.yaml", from, to); }
  [[nodiscard]] boost::json::value diff() const { return ask({"release", "diff", "a.yaml", "later/b.yaml"}); }
  [[nodiscard]] std::string text() const { return run({"release", "diff", "a.yaml", "later/b.yaml"}).out; }
};

}  // namespace

TEST_CASE_METHOD(TwoReleases, "release diff sees no difference in order, spelling, folders or includes") {
  change("[580.1, 580.1a], packages: [driver=1, imex=1]", "[580.1A, 580.1], packages: [imex=1, driver=1]");
  write_file(*this / "sprint.yaml", "format: 1\nname: sprint\ninclude: later/b.yaml\n");
  const auto found = ask({"release", "diff", "a.yaml", "sprint.yaml"});
  CHECK(found.at("same") == true);
  CHECK(found.at("unchanged") == 3);
  CHECK_THAT(text(), Contains("say the same"));
}

TEST_CASE_METHOD(TwoReleases, "release diff lists versions, packages and variants by component") {
  change("version: 1.10, image: bmc.fwpkg, sha256: 1", "version: 1.1, image: bmc.fwpkg, sha256: 2");
  change("MT_1", "MT_2");
  change("imex=1", "dcgm=4");
  const auto found = diff();
  CHECK(found.at("same") == false);
  const auto& components = found.at("components").as_array();
  REQUIRE(components.size() == 4);
  CHECK(components[0].at("same_version_other_image") == false);
  CHECK(components[1].at("differences") == boost::json::parse(R"([
    {"what": "package", "of": "dcgm", "from": null, "to": "4"},
    {"what": "package", "of": "imex", "from": "1", "to": null}])"));
  CHECK(components[2].at("change") == "removed");
  CHECK(components[3].at("match").at("psid") == "MT_2");
  CHECK_THAT(text(), Contains("1.10 -> 1.1\n") && Contains("111111111111 -> 211111111111\n") &&
                         Contains("compute.nic (psid MT_2): added") && Contains("2 changed, 1 added, 1 removed"));
}

TEST_CASE_METHOD(TwoReleases, "release diff calls out the same version with another digest") {
  change("11}", "12}");
  CHECK(diff().at("components").at(0).at("same_version_other_image") == true);
  CHECK_THAT(text(), Contains("The same version with another image") && Contains(std::string(63, '1') + "2"));
}

TEST_CASE_METHOD(TwoReleases, "release diff lists rules and all_or_nothing") {
  SECTION("another rule") {
    change("then: compute.nic", "then: compute.driver");
    CHECK_THAT(text(), Contains("rule added: compute.bmc goes before compute.driver") &&
                           Contains("rule removed: compute.bmc goes before compute.nic"));
  }
  SECTION("another reason") {
    change("a ticket", "the vendor");
    const auto rule = diff().at("rules").at(0);
    CHECK(rule.at("change") == "changed");
    CHECK(rule.at("from").at("because") == "a ticket");
    CHECK(rule.at("to").at("place") == "later/b.yaml:12");
  }
  SECTION("another image as the stepping stone") {
    const std::string stone = "    - {stepping_stone: compute.bmc, from: 0.9, via: stone.yaml}\n";
    for (const std::filesystem::path file : {"a.yaml", "later/b.yaml"}) {
      write_file(*this / file.parent_path() / "stone.yaml", read_file(*this / file));
      write_file(*this / file, read_file(*this / file) + stone);
    }
    edit("later/stone.yaml", "11}", "12}");
    CHECK_THAT(text(), Contains("Its stepping stone has other images"));
  }
  SECTION("all or nothing") {
    change("platforms:", "all_or_nothing: true\nplatforms:");
    CHECK_THAT(text(), Contains("all_or_nothing: false -> true"));
  }
  CHECK(diff().at("same") == false);
}

TEST_CASE_METHOD(TwoReleases, "release diff reports the mistakes of both files") {
  change("compute.driver", "compute.drivre");
  const Finished finished = run({"release", "diff", "gone.yaml", "later/b.yaml"});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, Contains("gone.yaml") && Contains("later/b.yaml:9:5"));
}

}  // namespace podwave::test
