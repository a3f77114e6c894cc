#include <catch2/catch.hpp>

#include "cli/render/layout.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

TEST_CASE("init writes a site that passes check, also with its examples filled in") {
  const Operator site;
  site.ask({"init"});
  CHECK(site.ask({"check"}).at("pods") == 0);

  for (const auto* line : {"credentials:", "  bmc:", "  os:", "  switch.os:"})
    site.edit("fleet.yaml", std::string{"# "} + line, line);
  site.edit("fleet.yaml", "pods: []", "pods:");
  for (int line = 0; line < 7; ++line) site.edit("fleet.yaml", "\n#  ", "\n  ");
  for (const auto* secret : {"bmc", "id_ed25519", "switch"})
    write_file(site / "secrets" / secret, "secret", Access::owner_only);
  const auto checked = site.ask({"check"});
  CHECK(checked.at("devices") == 35);
  CHECK(checked.at("gpus") == 72);

  std::filesystem::rename(site / "releases/release.yaml.example", site / "releases/2026.03.yaml");
  for (const auto* image : {"P4058", "P4059"})
    write_file(site / "releases/images" / (std::string{"nvfw_GB300-"} + image + ".fwpkg"), "image");
  CHECK(site.ask({"check"}).at("problems").as_array().empty());
}

TEST_CASE("check gives every mistake of every file, with its place and its likely fix") {
  const LabOperator lab{"gb300-nvl72=1"};
  write_file(lab / "policy.yaml", "format: 1\nlimts: {}\ngates:\n  stress: {sustained: 5}\n");
  lab.edit("fleet.yaml", "platform: gb300-nvl72", "platform: gb300-nvl27");
  const Finished checked = lab.run({"check"});
  CHECK(checked.status == 2);
  CHECK_THAT(checked.out, Contains("policy.yaml:2:1: error:") && Contains("limits") &&
                              Contains("policy.yaml:4:23: error:") && Contains("fleet.yaml:26:15: error:") &&
                              Contains("3 errors"));
  const auto problem = lab.ask({"check", "policy.yaml"}, 2).at("problems").at(0);
  CHECK(problem.at("line") == 2);
  CHECK(problem.at("severity") == "error");
}

TEST_CASE("platforms lists the built-in profiles and the site's own") {
  const Operator site;
  CHECK(site.ask({"platforms"}).at("platforms").as_array().size() == 8);
  write_file(site / "profiles/half.yaml",
             "format: 1\nname: half\nextends: gb300-nvl72\nroles: {compute: {count: 9}}\n");
  CHECK(site.ask({"platforms", "half"}).at("platforms").at(0).at("gpus") == 36);
  CHECK_THAT(site.run({"platforms", "gb200-nvl72"}).out, Contains("Not run on a real rack") && Contains("compute.aux"));
}

TEST_CASE("a table lines up its columns, and a device's escapes stay text in it") {
  cli::Table table;
  table.add({"é", "\x1b[2J", "end"});
  table.add({"longer", "x", ""});
  const cli::Lines lines = table.lines(0);
  CHECK(lines[0].text == "é       \\x1b[2J  end");
  CHECK(lines[1].text == "longer  x");
}

}  // namespace
}  // namespace podwave::test
