#include <algorithm>

#include <catch2/catch.hpp>

#include "plans/base/text.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

std::string text_of(const boost::json::value& value) {
  return std::string{value.as_string()};
}

/// The entries of one step, in order.
std::vector<boost::json::value> entries_of(const boost::json::value& listing, std::string_view step) {
  std::vector<boost::json::value> entries;
  for (const auto& entry : listing.at("steps").as_array()) {
    if (text_of(entry.at("step")) == step) entries.push_back(entry);
  }
  REQUIRE_FALSE(entries.empty());
  return entries;
}

TEST_CASE("plan --steps lists what would change a pod, in order and at its own addresses, and sends none of it") {
  LabOperator lab{"gb300-nvl72=2"};
  lab.serve();
  const auto listing = lab.ask({"plan", "releases/new.yaml", "--steps", "p002"});
  CHECK(listing.at("shortfall").is_null());

  Words sent;
  for (const auto& entry : listing.at("steps").as_array()) sent.push_back(text_of(entry.at("sends")));
  auto place = sent.begin();
  for (const char* piece : {"StageOnly", "State=DRAIN", "apt-get install", "GracefulShutdown", "AuxPowerCycle",
                            R"("ResetType":"On")", "targeted_power", "State=RESUME"}) {
    CAPTURE(piece);
    place = std::find_if(place, sent.end(), [&](const std::string& text) { return Contains(piece).match(text); });
    REQUIRE(place != sent.end());
  }
  CHECK_THAT(join(sent), !Contains("GET ") && !Contains("scontrol -o show") && !Contains("flock -n"));

  const auto driver = entries_of(listing, "compute.driver (compute.driver)");
  REQUIRE(driver.size() == 1);
  CHECK(driver[0].at("devices").as_array().size() == 18);
  CHECK_THAT(text_of(driver[0].at("devices").at(0)), Catch::StartsWith("p002-"));
  CHECK(driver[0].at("hosts").at(0) == "127.1.2.1");
  CHECK_THAT(text_of(driver[0].at("sends")), Contains("/var/lib/podwave/jobs/JOB"));
  CHECK(entries_of(listing, "switch.copy (switch.os)").at(0).at("protocol") == "sftp");

  const Finished shown = lab.run({"plan", "releases/new.yaml", "--no-scan", "--steps", "p002"});
  CHECK_THAT(shown.out, Contains("p002-c[01-18]: https to 127.1.2.[101-118], port ") &&
                            Contains("Reads, polls and logins are left out"));
  CHECK(lab.holdings() == lab.as_in("old", 0));
  CHECK(lab.out_of_service().empty());
}

}  // namespace
}  // namespace podwave::test
