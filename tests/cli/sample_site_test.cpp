#include <boost/json/value.hpp>
#include <catch2/catch.hpp>

#include "plans/base/files.hpp"
#include "tests/cli/support/operator.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("the sample site loads as written, and lacks only its images and secrets") {
  const auto folder = capture_or_skip("../site");
  if (!folder) return;
  const Operator site;
  Words check{"check"};
  for (const auto& entry : fs::directory_iterator{*folder}) {
    write_file(site / entry.path().filename(), read_file(entry.path()));
    if (entry.path().extension() == ".yaml") check.push_back(entry.path().filename().string());
  }
  REQUIRE(check.size() == 5);

  const auto found = site.ask(check, 2);
  CHECK(found.at("pods") == 6);
  CHECK(found.at("devices") == 116);
  CHECK(found.at("gpus") == 232);
  std::map<std::string, int> missing;
  for (const auto& problem : found.at("problems").as_array()) {
    const std::string message{problem.at("message").as_string()};
    CHECK_THAT(message, Catch::Matches("cannot use .*/(images|secrets)/[^/]*: No such file or directory;.*"));
    ++missing[std::string{problem.at("file").as_string()}];
  }
  CHECK(missing == std::map<std::string, int>{{"fleet.yaml", 5}, {"release-previous.yaml", 4}, {"release.yaml", 5}});
}

}  // namespace
}  // namespace podwave::test
