#include "db/service_record.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/database.hpp"
#include "tests/db/scratch_database.hpp"
#include "tests/orchestrator/sample_site.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Days = std::chrono::days;
using Texts = std::vector<std::string>;

struct Records {
  SampleSite site{small_profile, 2, ""};
  ScratchDatabase store;
  db::Database database{store.location(), site.fleet};
  Instant now = parse_instant("2026-03-01T12:00:00Z").value();
  std::size_t visits = 0;

  void commit(StateChange change) { database.commit({.at = now += 1s, .changes = {std::move(change)}}); }
  void see(const char* device, const char* serial) { commit(DeviceSeen{site.device(device), {.serial = serial}}); }
  void quarantine(const char* name, int times = 1) {
    const DeviceId device = site.device(name);
    for (int time = 0; time < times; ++time) {
      commit(Quarantine{site.fleet[device].pod, device, now, "it failed"});
      commit(QuarantineLifted{site.fleet[device].pod, device, true});
    }
  }
  VerdictGiven verdict_on(const char* name, std::vector<Figure> figures = {}) {
    const DeviceId device = site.device(name);
    return {.rollout = RolloutId{visits},
            .gate = Gate::health,
            .pod = site.fleet[device].pod,
            .device = device,
            .verdict = {.figures = std::move(figures)}};
  }
  /// One visit, with a verdict for each value.
  void visit(const char* device, const char* figure, const std::vector<double>& values) {
    ++visits;
    for (const double value : values) commit(verdict_on(device, {{figure, value}}));
  }
  Texts flags() {
    Texts lines;
    for (const auto& flag : db::retirement_flags(database.connection(), now)) {
      lines.push_back(
          fmt::format("{} {} {}: {}", flag.serial, flag.is_installed ? "in" : "out of", flag.device, flag.reason));
    }
    return lines;
  }
};

TEST_CASE_METHOD(Records, "a verdict is kept with its figures, limits, output and the serial of its time") {
  see("p1-c1", "A");
  VerdictGiven given = verdict_on("p1-c1", {{"gpu0.sustained_watts", 1012.5, 1050, 1400}, {"gpus", 4}});
  given.verdict.kind = Verdict::Kind::fail;
  given.verdict.detail = "it's '); DROP TABLE verdicts; --";
  given.output = std::string{"any\0\xff bytes\n", 12};
  commit(given);
  see("p1-c1", "B");
  see("p1-c1", "");
  ++visits;
  commit(verdict_on("p1-c1"));
  commit(verdict_on("p1-c2"));
  commit(VerdictGiven{.rollout = RolloutId{visits}, .gate = Gate::links, .pod = site.pod("p1")});
  commit(VerdictGiven{.rollout = RolloutId{visits}, .gate = Gate::links, .pod = site.pod("p2")});

  db::Verdicts& verdicts = database.verdicts();
  const auto found = verdicts.of_device("p1-c1");
  REQUIRE(found.size() == 2);
  CHECK(found[0].serial == "A");
  CHECK(found[0].verdict.kind == Verdict::Kind::fail);
  CHECK(found[0].verdict.detail == given.verdict.detail);
  CHECK(found[0].verdict.figures == given.verdict.figures);
  CHECK(verdicts.output_of(found[0]) == given.output);
  CHECK(found[1].serial == "B");
  CHECK(verdicts.output_of(found[1]).empty());
  REQUIRE(verdicts.of_pod("p1").size() == 1);
  CHECK(verdicts.of_pod("p1")[0].gate == Gate::links);
  CHECK(verdicts.of_rollout(RolloutId{visits}).size() == 4);
  CHECK_THROWS_WITH(database.connection().run("DELETE FROM verdicts"), Contains("append-only"));
}

TEST_CASE_METHOD(Records, "a verdict's long output keeps its head and tail, and is stored compressed") {
  VerdictGiven given = verdict_on("p1-c1");
  given.output = "first" + std::string(1'000'000, '.') + "last";
  commit(given);
  const std::string output = database.verdicts().output_of(database.verdicts().of_device("p1-c1").at(0));
  CHECK(output.starts_with("first..."));
  CHECK(output.ends_with("...last"));
  CHECK(output.find("[934,473 bytes are left out here]") == db::Verdicts::most_output / 2 + 1);
  std::size_t stored = 0;
  database.connection().query("SELECT length(output) FROM verdicts").next(stored);
  CHECK(stored > 0);
  CHECK(stored < 500);
}

TEST_CASE_METHOD(Records, "retirement: three quarantines in 90 days flag a serial, wherever it goes") {
  see("p1-c1", "A");
  quarantine("p1-c1");
  now += Days{60};
  quarantine("p1-c1");
  CHECK(flags().empty());
  see("p1-c1", "B");
  quarantine("p1-c1");
  CHECK(flags().empty());

  see("p2-c3", "A");
  quarantine("p2-c3");
  CHECK(flags() == Texts{"A in p2-c3: quarantined 3 times in 90 days"});
  const auto warnings = [&](const char* device) {
    return db::retirement_warnings(database.connection(), site.fleet, std::vector{site.device(device)}, now);
  };
  CHECK(warnings("p2-c3") == Texts{"p2-c3 (serial A) is flagged for retirement: quarantined 3 times in 90 days."});
  CHECK(warnings("p1-c1").empty());

  see("p2-c3", "C");
  CHECK(flags() == Texts{"A out of p2-c3: quarantined 3 times in 90 days"});
  CHECK(warnings("p2-c3").empty());
  now += Days{31};
  CHECK(flags().empty());
}

TEST_CASE_METHOD(Records, "retirement: devices without a serial are counted by name, and whole pods not at all") {
  quarantine("p1-s1", 2);
  quarantine("p2-s1", 2);
  for (int time = 0; time < 3; ++time) commit(Quarantine{site.pod("p1"), std::nullopt, now, "it failed"});
  CHECK(flags().empty());
  quarantine("p1-s1");
  CHECK(flags() == Texts{" in p1-s1: quarantined 3 times in 90 days"});
}

TEST_CASE_METHOD(Records, "retirement: memory errors must rise at two visits") {
  see("p1-c1", "A");
  visit("p1-c1", "gpu0.remapped_rows", {5, 5});
  visit("p1-c1", "gpu0.remapped_rows", {6, 7, 8});
  visit("p1-c1", "gpu0.remapped_rows", {0, 8});
  CHECK(flags().empty());

  SECTION("a second rise flags it, for 180 days") {
    visit("p1-c1", "gpu0.remapped_rows", {9});
    CHECK(flags() == Texts{"A in p1-c1: remapped GPU memory rows climb: 5, 8, 9"});
    now += Days{181};
    CHECK(flags().empty());
  }
  SECTION("a swap starts clean") {
    see("p1-c1", "B");
    visit("p1-c1", "gpu0.remapped_rows", {9});
    CHECK(flags().empty());
  }
}

TEST_CASE_METHOD(Records, "retirement: a tray's GPUs are added up, and a few corrected host errors are normal") {
  for (const double count : {0, 1, 2}) {
    ++visits;
    commit(verdict_on("p1-c1", {{"gpu0.lifetime_uncorrected_errors", std::min(count, 1.0)},
                                {"gpu1.lifetime_uncorrected_errors", count == 2 ? 1.0 : 0.0}}));
    visit("p1-c2", "host.corrected_errors", {count * 40, 0});
    visit("p1-c3", "host.corrected_errors", {count * 400, 0});
  }
  CHECK(flags() == Texts{" in p1-c1: uncorrected GPU memory errors climb: 0, 1, 2",
                         " in p1-c3: corrected host memory errors climb: 0, 400, 800"});
}

}  // namespace
}  // namespace podwave::test
