#include "tests/plans/loader/support.hpp"

#include <catch2/catch.hpp>

namespace podwave::test {
namespace {

constexpr std::string_view rack = R"(format: 1
name: rack
roles:
  compute:
    count: 2
    gpus: {count: 4}
    components: {bmc: {inventory: FW_BMC_0}, hmc: {}, cpld: {}, driver: {source: packages}}
  switch: {count: 1, probes: [nvue.inventory]}
steps:
  compute:
    stage: {op: stage, each: [cpld], live: true}
    install: {op: install, each: [bmc, hmc, driver]}
)";

}  // namespace

std::string listed(const Problems& problems) {
  std::string lines;
  for (const Problem& problem : problems) lines += to_string(problem) + "\n";
  return lines;
}

void check_only_problem(const Problems& problems, const std::vector<std::string>& pieces) {
  const std::string lines = listed(problems);
  CAPTURE(lines);
  CHECK(problems.size() == 1);
  for (const std::string& piece : pieces) CHECK_THAT(lines, Catch::Contains(piece));
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  const auto at = text.find(from);
  CAPTURE(from);
  REQUIRE(at != std::string_view::npos);
  return std::string{text}.replace(at, from.size(), to);
}

SiteFolder::SiteFolder() {
  write_file(folder / "profiles/rack.yaml", rack);
  write_file(folder / "profiles/server.yaml", "format: 1\nname: server\nroles: {compute: {gpus: {count: 8}}}\n");
  profiles = load_profiles(folder / "profiles", nullptr, problems);
  throw_if_errors(problems);
}

Fleet SiteFolder::fleet(std::string_view text, NamedFiles named) {
  write_file(folder / "fleet.yaml", text);
  return load_fleet(folder / "fleet.yaml", profiles, named, problems);
}

Release SiteFolder::release(std::string_view text, NamedFiles named) {
  write_file(folder / "release.yaml", text);
  return load_release(folder / "release.yaml", profiles, named, problems);
}

}  // namespace podwave::test
