#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view profile_for_include = R"(format: 1
name: box
aliases: [crate]
roles:
  compute:
    components: {bmc: {inventory: BMC}, nic: {inventory: "Card/*"}, driver: {source: packages}}
steps:
  compute:
    install: {op: install, each: [bmc, nic, driver]}
)";

/// The keys of a firmware's target, with a digest of one digit.
std::string firmware(std::string_view version, char digit = '1', std::string_view image = "a.bin") {
  return fmt::format("version: {}, image: \"{}\", sha256: {}", version, image, std::string(64, digit));
}

std::string bmc(std::string_view version, char digit = '1', std::string_view image = "a.bin") {
  return fmt::format("compute.bmc: {{{}}}", firmware(version, digit, image));
}

std::string variant(std::string_view component, std::string_view match, std::string_view version = "1") {
  return fmt::format("compute.{}: {{variants: [{{match: {{{}}}, {}}}]}}", component, match, firmware(version));
}

std::string driver(std::string_view packages) {
  return fmt::format("compute.driver: {{version: 5, packages: [{}]}}", packages);
}

/// "RELEASE/TEAM COMPONENT VERSION" for each.
Names summary(const std::vector<Target>& targets) {
  Names lines;
  lines.reserve(targets.size());
  for (const Target& target : targets) {
    lines.push_back(fmt::format("{}/{} {} {}", target.release, target.included_from, target.component,
                                target.wanted_versions().at(0)));
  }
  return lines;
}

struct Teams : SiteFolder {
  Teams() {
    profiles["box"] = std::make_shared<Profile>(parse_profile(profile_for_include, "box.yaml", {}, nullptr, problems));
  }

  /// Writes NAME.yaml, with the component on line 5.
  void write(const std::filesystem::path& name, std::string_view component, std::string_view more = "") const {
    const std::string platforms = component.empty() ? "" : fmt::format("platforms:\n  box:\n    {}\n", component);
    write_file(folder / (name.string() + ".yaml"),
               fmt::format("format: 1\nname: {}\n{}{}\n", name.filename().string(), platforms, more));
  }
  Release sprint(std::string_view keys) { return release(fmt::format("format: 1\nname: sprint\n{}\n", keys)); }
  Release both(std::string_view one, std::string_view other) {
    write("one", one);
    write("other", other);
    return sprint("include: [one.yaml, other.yaml]");
  }
};

TEST_CASE_METHOD(Teams, "a release takes in what it includes, however deep, and a file that is reached twice once") {
  write("teams/firmware", "", "include: [bmc.yaml, ../driver.yaml]");
  write("teams/bmc", bmc("2"), "all_or_nothing: true");
  write("driver", driver("a=1"));
  const Release loaded = sprint("include: [teams/firmware.yaml, ./driver.yaml]");
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(summary(loaded.targets) == Names{"sprint/bmc compute.bmc 2", "sprint/driver compute.driver 5"});
  CHECK(loaded.all_or_nothing);
  CHECK(loaded.rules == nullptr);

  const auto real = std::filesystem::canonical(folder.path());
  CHECK(loaded.targets.at(0).image.value().origin == real / "teams/a.bin");
  REQUIRE(loaded.files.size() == 4);
  CHECK(loaded.files[0].path == real / "release.yaml");
  for (const ReleaseFile& file : loaded.files) CHECK(file.sha256 == sha256_of_file(file.path));
}

TEST_CASE_METHOD(Teams, "a release file's digest is of its bytes, not of its decoded text") {
  const std::string bytes =
      "\xef\xbb\xbf"
      "format: 1\r\nname: a\r\nplatforms: {box: {" +
      bmc("1") + "}}\r\n";
  CHECK(release(bytes).files.at(0).sha256 == sha256(bytes));
  CHECK_THAT(listed(problems), Catch::Equals(""));
}

TEST_CASE_METHOD(Teams, "the teams' previous releases follow the release's own, with what they include") {
  write("driver", driver("a=1"));
  write("bmc-3", bmc("3"), "previous: bmc-2.yaml\nall_or_nothing: false");
  write("bmc-2", bmc("2"), "all_or_nothing: true");
  write("bmc-1", bmc("1"));
  write("spring", "", "include: [bmc-1.yaml, driver.yaml]");
  const Release loaded = sprint("include: [bmc-3.yaml, driver.yaml]\nprevious: spring.yaml");
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(summary(loaded.previous) ==
        Names{"spring/bmc-1 compute.bmc 1", "spring/driver compute.driver 5", "bmc-2/ compute.bmc 2"});
  CHECK_FALSE(loaded.all_or_nothing);
}

TEST_CASE_METHOD(Teams, "includes that go in a circle are named") {
  write("one", bmc("1"), "include: other.yaml");
  write("other", driver("a=1"), "include: one.yaml");
  sprint("include: one.yaml");
  check_only_problem(problems, {"other.yaml:6:10:", "cannot include itself", "one.yaml -> ", "other.yaml -> "});
}

TEST_CASE_METHOD(Teams, "a release must hold something, and name files that are there") {
  const auto [keys, said] = GENERATE(table<std::string, std::string>({
      {"previous: []", "`platforms` is missing here; add it, or `include` or `rules`"},
      {"include: []", "at least one value"},
      {"include: gone.yaml", "No such file"},
      {"include: release.yaml", "cannot include itself"},
      {"include: https://releases.example/bmc.yaml", "only an image can come from a URL"},
  }));
  sprint(keys);
  check_only_problem(problems, {said});
}

TEST_CASE_METHOD(Teams, "teams that agree give one target, whatever their spelling and order") {
  SECTION("firmware") {
    const Release loaded = both(bmc("[1a, 2]"), replaced(bmc("[2, 1A]", '1', "copy.bin"), "}", ", downgrade: true}"));
    CHECK(summary(loaded.targets) == Names{"sprint/one compute.bmc 1a or 2"});
    CHECK(loaded.targets.at(0).downgrade);
  }
  SECTION("packages") {
    CHECK(both(driver("a=1, b=2"), driver("b=2, a=1")).targets.size() == 1);
  }
  SECTION("variants that only their author knows to be apart") {
    const std::string two =
        fmt::format("compute.bmc: {{variants: [{{match: {{model: X}}, {}}}, {{match: {{os: Y}}, {}}}]}}", firmware("1"),
                    firmware("2"));
    CHECK(both(two, replaced(two, "model: X", "model: x")).targets.size() == 2);
  }
  CHECK_THAT(listed(problems), Catch::Equals(""));
}

TEST_CASE_METHOD(Teams, "teams' variants for different hardware add up") {
  const auto [one, other] = GENERATE(table<std::string, std::string>({
      {variant("nic", "psid: MT_1"), variant("nic", "psid: MT_2", "2")},
      {variant("bmc", "manufacturer: Dell*"), variant("bmc", "manufacturer: Super*, model: X", "2")},
      {variant("bmc", "model: \"*-A\""), variant("bmc", "model: X*-B", "2")},
      {variant("bmc", "model: X1"), variant("bmc", "model: X2*", "2")},
  }));
  CHECK(both(one, other).targets.size() == 2);
  CHECK_THAT(listed(problems), Catch::Equals(""));
}

TEST_CASE_METHOD(Teams, "teams that disagree are both named, with what each says") {
  const auto [one, other, first, second] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {bmc("1"), bmc("2", '2'), "1 for BMC, but", "2 for BMC;"},
      {bmc("1"), bmc("[1, 2]"), "1 for BMC", "1 or 2 for BMC"},
      {bmc("1"), bmc("1", '2'), "sha256 1111", "sha256 2222"},
      {driver("a=1"), driver("a=2"), "package a=1", "package a=2"},
      {driver("a=1"), driver("a=1, b=1"), "no package b", "package b=1"},
      {driver("a=1"), "compute.driver: {version: 5, method: external}", "package a=1, method packages",
       "no package a, method external"},
      {variant("nic", "psid: MT_1"), variant("nic", "psid: MT_1", "2"), "1 for Card/MT_1/* (psid MT_1)", "2 for"},
      {bmc("1"), variant("bmc", "model: X"), "1 for every device", "1 for the variant (model X); one device"},
      {variant("bmc", "model: X"), variant("bmc", "os: Y"), "1 for the variant (model X)", "1 for the variant (os Y)"},
      {variant("bmc", "model: x*"), variant("bmc", "model: \"*1\""), "1 for the variant (model x*)", "1 for"},
      {variant("bmc", "model: x*"), variant("bmc", "model: X1"), "1 for the variant (model x*)", "1 for"},
      {variant("nic", "psid: MT_1, model: X"), variant("nic", "model: Y"), "1 for",
       "1 for the variant (model Y); either every variant"},
  }));
  both(one, other);
  check_only_problem(problems,
                     {"other.yaml:5:5:", " of box: ", "one.yaml:5 has " + first, "other.yaml:5 has " + second});
}

TEST_CASE_METHOD(Teams, "a release cannot overrule what it includes, under any name of the platform") {
  write("team", bmc("1"));
  sprint(fmt::format("include: team.yaml\nplatforms: {{crate: {{{}}}}}", bmc("2")));
  check_only_problem(problems, {"compute.bmc of box", "release.yaml:4 has 2 for BMC", "team.yaml:5 has 1 for BMC"});
}

TEST_CASE_METHOD(Teams, "a team's own mistake is not also a disagreement") {
  both(bmc("1"), bmc("1", 'x'));
  check_only_problem(problems, {"other.yaml:5:", "64 hex digits"});
}

TEST_CASE_METHOD(Teams, "an image may be at an HTTPS URL, under the last part of its path") {
  const std::string url = "https://files.example:8443/fw/a%2Bb_1.bin?version=3&path=x/y.zip";
  const Release loaded = release(fmt::format("format: 1\nname: a\nplatforms: {{box: {{{}}}}}", bmc("1", '1', url)),
                                 NamedFiles::must_exist);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  const Image& image = loaded.targets.at(0).image.value();
  CHECK(image.origin == url);
  CHECK(image.file == "a+b_1.bin");
}

TEST_CASE_METHOD(Teams, "a URL that is unsafe or holds a secret is refused, and the secret is not repeated") {
  const auto [url, said] = GENERATE(table<std::string, std::string>({
      {"http://files.example/a.bin", "begins with https://"},
      {"s3://bucket/a.bin", "begins with https://"},
      {"https://hunter2@files.example/a.bin", "a login is not written"},
      {"https://me:hunter2@files.example/a.bin", "a password is never written"},
      {"https://files.example/a.bin?X-Amz-Date=1&X-Amz-Signature=hunter2", "`X-Amz-Signature` in the URL"},
      {"https://files.example/a.bin?sv=1&sig=hunter2", "`sig` in the URL"},
      {"https://files.example/a.bin?private_token=hunter2", "`private_token` in the URL"},
      {"https://files.example/a.bin#top", "never reaches the server"},
      {"https://files.example", "must end with the image's file name"},
      {"https://files.example/fw/?name=a.bin", "must end with the image's file name"},
      {"https:///a.bin", "needs a host"},
      {"https://files.example/a%20b.bin", "`a b.bin` is sent to devices"},
      {"https://files.example/a%2F..%2Fb.bin", "`a/../b.bin` is sent to devices"},
      {"https://files.example/a%2", "`a%2` is sent to devices"},
  }));
  sprint(fmt::format("platforms: {{box: {{{}}}}}", bmc("1", '1', url)));
  check_only_problem(problems, {said});
  CHECK_THAT(listed(problems), !Catch::Contains("hunter2"));
}

}  // namespace
}  // namespace podwave::test
