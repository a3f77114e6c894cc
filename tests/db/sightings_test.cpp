#include <catch2/catch.hpp>

#include "db/database.hpp"
#include "db/service_record.hpp"
#include "db/sightings_by_scan.hpp"
#include "plans/mismatches.hpp"
#include "tests/db/scratch_database.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

struct Sighted {
  SampleSite site{small_profile, 1, ""};
  ScratchDatabase store;
  db::Database database{store.location(), site.fleet};
  db::Sightings& sightings = database.sightings();
};

TEST_CASE_METHOD(Sighted, "sightings keep what does not run yet, and like devices share it whatever their domain") {
  Observation seen{.serial = "A",
                   .inventory = {{"BMC", "1"}, {"NIC", "1"}},
                   .inactive = {{"BMC", "2"}, {"NIC", ""}},
                   .software_ids = {{"BMC", "0x0010"}},
                   .domain = "one",
                   .staged = {"BMC"}};
  sightings.record("p1-c1", seen, Instant{1s});
  seen.domain = "two";
  sightings.record("p1-c2", seen, Instant{1s});
  const Observation kept = sightings.latest("p1-c2").value();
  CHECK(kept.inactive == seen.inactive);
  CHECK(kept.staged == seen.staged);
  CHECK(kept.software_ids == seen.software_ids);
  CHECK(kept.domain == "two");
  int inventories = 0;
  database.connection().query("SELECT count(*) FROM inventories").next(inventories);
  CHECK(inventories == 1);

  seen.staged.clear();
  sightings.record("p1-c2", seen, Instant{2s});
  CHECK(sightings.latest("p1-c2")->staged.empty());
  const auto stints = db::stints_of(database.connection(), "p1-c2", "");
  REQUIRE(stints.size() == 1);
  CHECK(stints.front().last_seen == Instant{2s});
}

TEST_CASE_METHOD(Sighted, "sightings keep a device's domain until it names another, or is another") {
  using Domains = std::vector<std::pair<std::string, std::string>>;
  sightings.record("p1-c1", {.serial = "A", .inventory = {{"BMC", "1"}}, .domain = "one"}, Instant{1s});
  sightings.record("p1-c1", {.serial = "A", .inventory = {{"BMC", "2"}}}, Instant{2s});
  CHECK(sightings.latest_domains() == Domains{{"p1-c1", "one"}});
  sightings.record("p1-c1", {.serial = "A", .inventory = {{"BMC", "2"}}, .domain = "two"}, Instant{3s});
  CHECK(sightings.latest_domains() == Domains{{"p1-c1", "two"}});
  sightings.record("p1-c1", {.serial = "B", .inventory = {{"BMC", "2"}}}, Instant{4s});
  CHECK(sightings.latest_domains().empty());
}

TEST_CASE_METHOD(Sighted, "sightings do not split a pod over the former name of a tray that a scan found silent") {
  const auto mismatches = [&] {
    Observations stored;
    EarlierDomains earlier;
    for (const auto& [name, domain] : sightings.latest_domains()) {
      earlier[site.device(name)] = domain;
      stored[site.device(name)] = sightings.latest(name).value();
    }
    REQUIRE(earlier.size() == 2);
    return find_domain_mismatches(site.fleet, stored, earlier).size();
  };
  const auto visit = [&](const std::string& version) {
    for (const char* tray : {"p1-c1", "p1-c2"}) sightings.record(tray, {.inventory = {{"BMC", version}}}, Instant{2s});
  };
  db::record_scan(database, "p1-c1", {.domain = "former"}, Instant{1s});
  db::record_scan(database, "p1-c2", {.domain = "new"}, Instant{1s});
  visit("1");
  CHECK(mismatches() == 1);

  const auto state = GENERATE(Observation::State::read, Observation::State::unreachable);
  db::record_scan(database, "p1-c1", {.state = state}, Instant{2s});
  CHECK(mismatches() == 0);
  visit("2");
  CHECK(mismatches() == 0);
  db::record_scan(database, "p1-c1", {.domain = "former"}, Instant{3s});
  CHECK(mismatches() == 1);
}

}  // namespace
}  // namespace podwave::test
