#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view good_release = R"(format: 1
name: 2026.10
platforms:
  rack:
    compute.bmc:
      version: 1.10
      image: images/bmc.fwpkg
      sha256: ABCDEF0000000000000000000000000000000000000000000000000000000000
      downgrade: true
    compute.hmc:
      expect: {HMC: 2, "GPU_*": [97.1F, 97.1E]}
      image: images/hmc.fwpkg
      sha256: "2222222222222222222222222222222222222222222222222222222222222222"
    compute.driver:
      method: packages
      version: 580.1
      packages: [driver=1:580.1-1~deb12, imex=580.1-1]
)";

std::string driver_release(std::string_view name, std::string_view previous) {
  return fmt::format(
      "format: 1\nname: {}\nprevious: {}\nplatforms: {{rack: {{compute.driver: {{version: 1, packages: a=1}}}}}}\n",
      name, previous);
}

TEST_CASE_METHOD(SiteFolder, "a release loads as written") {
  const Release loaded = release(good_release);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  REQUIRE(loaded.targets.size() == 3);
  const Target& bmc = loaded.targets[0];
  CHECK(bmc.release == "2026.10");
  CHECK(bmc.platform == "rack");
  CHECK(bmc.component == "compute.bmc");
  CHECK(bmc.is_met_by({{"FW_BMC_0", "1.10"}}));
  CHECK(bmc.image->file == std::filesystem::canonical(folder.path()) / "images/bmc.fwpkg");
  CHECK(bmc.image->sha256.starts_with("abcdef"));
  CHECK(bmc.downgrade);
  CHECK(loaded.targets[1].wanted_versions() == Names{"2", "97.1F or 97.1E"});
  CHECK_FALSE(loaded.targets[1].downgrade);
  CHECK(loaded.targets[2].packages == Names{"driver=1:580.1-1~deb12", "imex=580.1-1"});
  CHECK_FALSE(loaded.targets[2].image.has_value());
}

TEST_CASE_METHOD(SiteFolder, "a release is all or nothing only if it says so") {
  CHECK_FALSE(release(good_release).all_or_nothing);
  CHECK(release(std::string{good_release} + "all_or_nothing: true\n").all_or_nothing);
  CHECK(listed(problems).empty());
}

TEST_CASE_METHOD(SiteFolder, "previous releases come nearest first, each once, even in a circle") {
  write_file(folder / "old/b.yaml", driver_release("b", "[d.yaml, c.yaml]"));
  write_file(folder / "old/c.yaml", driver_release("c", "[../release.yaml]"));
  write_file(folder / "old/d.yaml", driver_release("d", "b.yaml"));
  Names order;
  for (const Target& target : release(driver_release("a", "[old/b.yaml, old/c.yaml]")).previous) {
    order.push_back(target.release);
  }
  CHECK_THAT(listed(problems), Catch::Equals(""));
  CHECK(order == Names{"b", "c", "d"});
}

TEST_CASE_METHOD(SiteFolder, "a mistake in a previous release is reported in that file") {
  write_file(folder / "old.yaml", driver_release("b", "gone.yaml"));
  release(driver_release("a", "old.yaml"));
  check_only_problem(problems, {"old.yaml:3:11:", "gone.yaml", "No such file"});
}

TEST_CASE_METHOD(SiteFolder, "images must exist only when that is asked for") {
  write_file(folder / "images/bmc.fwpkg", "");
  release(good_release, NamedFiles::must_exist);
  check_only_problem(problems, {":12:14:", "images/hmc.fwpkg", "No such file"});
}

TEST_CASE_METHOD(SiteFolder, "each mistake in a release is reported once, with its fix") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"name: 2026.10\n", "", {"`name` is missing"}},
      {"  rack:", "  rak:", {":4:3:", "did you mean `rack`?"}},
      {"  rack:", "  server: {}\n  rack:", {"at least one entry"}},
      {"compute.bmc:", "compute.bcm:", {"did you mean `compute.bmc`?"}},
      {"compute.bmc:", "compute.nic:", {"expected `compute.bmc`, `compute.hmc` or `compute.driver`"}},
      {"compute.bmc:", "compute.cpld:", {"no step of rack installs"}},
      {"      version: 1.10\n", "", {"`version` or `expect` is missing"}},
      {"version: 1.10", "version:", {":6:7:", "empty value"}},
      {"version: 1.10", R"(version: "1\n2")", {"one line"}},
      {"downgrade: true", "expect: {A: 1}", {"cannot go together"}},
      {"downgrade: true", "packages: [a=1]", {"is installed from an `image`"}},
      {"[97.1F, 97.1E]", "[]", {"at least one value"}},
      {"ABCDEF", "ABCDE", {"64 hex digits"}},
      {"ABCDEF", "ABCDEG", {"64 hex digits"}},
      {"      image: images/bmc.fwpkg\n", "", {"`image` is missing"}},
      {"bmc.fwpkg", "new bmc.fwpkg", {"rename it"}},
      {"bmc.fwpkg", "bmc%2f.fwpkg", {"rename it"}},
      {"method: packages", "method: ansible", {"`packages`", "`external`"}},
      {"method: packages", "image: a.run", {"is installed from `packages`"}},
      {"imex=580.1-1", "imex", {"name=version"}},
      {"imex=580.1-1", "--purge=1", {"name=version"}},
      {"imex=580.1-1", "imex=580.1-", {"name=version"}},
      {"imex=580.1-1", "imex=1;id", {"name=version"}},
      {"imex=580.1-1", "driver=2", {"listed twice"}},
      {"    compute.bmc:", "    compute.bmc:\n      colour: red", {"unknown key `colour`"}},
  }));
  CAPTURE(mistake.to);
  release(replaced(good_release, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

}  // namespace
}  // namespace podwave::test
