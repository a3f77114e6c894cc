#include <csignal>
#include <thread>

#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Names = std::set<std::string>;
namespace json = boost::json;

/// What the devices themselves held at a quiet moment.
struct Truth {
  Instant at;
  json::array devices;

  [[nodiscard]] std::string version(std::string_view device, std::string_view component) const {
    const auto found =
        std::ranges::find_if(devices, [&](const json::value& one) { return one.at("name").as_string() == device; });
    return std::string{found->at("running").at(component).as_string()};
  }
  /// By device.
  [[nodiscard]] Names running(std::string_view component, std::string_view wanted) const {
    Names names;
    for (const json::value& device : devices) {
      const json::value* found = device.at("running").as_object().if_contains(component);
      if (found != nullptr && found->as_string() == wanted) names.emplace(device.at("name").as_string());
    }
    return names;
  }
};

/// Two racks, in two buildings, are updated. p002 is taken back. Then p001-c03 is swapped, and someone changes the
/// driver of p001-c05 by hand.
struct Story {
  Story() {
    lab.edit("policy.yaml", "{name: rest, up_to: 100%}", "{name: rest, up_to: 100%, approval: second-person}");
    lab.edit("fleet.yaml", "building: b1", "building: b2");
    server = &lab.serve();
    lab.ask({"scan"});
    found = truth();
    update();
    updated = truth();
    {
      const ActingAs cy{"cy"};
      lab.ask({"rollback", "--pod", "p002", "--yes", "--reason", std::string{hostile_text}, "--ticket", "INC-9"}, 0);
    }
    taken_back = truth();
    meddle();
    scan = lab.run({"scan"}).out;
    meddled = truth();
  }

  Truth truth() {
    // Times are asked for by the second.
    std::this_thread::sleep_for(20ms);
    Truth now{site_time(lab), lab.ask({"lab", "truth"}).at("devices").as_array()};
    std::this_thread::sleep_for(20ms);
    return now;
  }

  void update() {
    std::unique_ptr<Process> apply;
    {
      const ActingAs ann{"ann"};
      lab.plan({"--canary", "p001"});
      apply = lab.start({"apply", "new.plan", "--yes", "--reason", "the spring stack", "--ticket", "CHG-1"});
      apply->await("waits for approval");
      CHECK(lab.run({"approve", "rest"}).status == 2);
    }
    const ActingAs bob{"bob"};
    backup = lab.ask({"backup", "during.db"});
    lab.ask({"override", "performance", "--for", "9h", "--reason", "the benchmark is noisy"});
    lab.ask({"approve", "rest", "--reason", "the canary looks fine"});
    REQUIRE(apply->wait().status == 0);
  }

  void meddle() {
    server->signal(SIGINT);
    effects = server->wait().out;
    change_by_hand(lab, "p001-c05", "driver", "575.1.1");
    change_by_hand(lab, "p002-c07", "FW_CPLD_0", hostile_text);
    server = &lab.serve({"--swap", "p001-c03"});
  }

  /// When the device itself saw this effect.
  [[nodiscard]] std::vector<Instant> times_of(std::string_view effect, const std::string& device) const {
    std::vector<Instant> times;
    for (const std::string_view line : split(effects, '\n')) {
      const auto words = split(line, ' ');
      if (words.size() > 2 && words[1] == effect && words[2] == device)
        times.push_back(parse_instant(words[0]).value());
    }
    return times;
  }

  LabOperator lab{"gb300-nvl72=2"};
  Process* server = nullptr;
  Truth found, updated, taken_back, meddled;
  json::value backup;
  std::string effects, scan;
};

void check_what_ran_at(const Story& story, const Truth& truth) {
  std::set<std::tuple<std::string, std::string, std::string>> told;
  for (const Row& row : history(story.lab, {"--at", format_instant(truth.at)})) {
    told.emplace(row.at("device"), row.at("component"), row.at("version"));
  }
  std::size_t compared = 0;
  for (const json::value& device : truth.devices) {
    for (const auto& [component, version] : device.at("running").as_object()) {
      const std::tuple<std::string, std::string, std::string> held{device.at("name").as_string(), component,
                                                                   version.as_string()};
      if (!told.contains(held))
        FAIL_CHECK(device.at("name") << " " << component << " ran " << version << " at " << format_instant(truth.at));
      ++compared;
    }
  }
  CHECK(compared > 250);
}

void check_moments(const Story& story) {
  for (const Truth* truth : {&story.found, &story.updated, &story.taken_back, &story.meddled})
    check_what_ran_at(story, *truth);
  const auto driver_of = [&](const std::string& device, const Truth& truth) {
    const Rows rows =
        history(story.lab, {"--at", format_instant(truth.at), "--device", device, "--component", "compute.driver"});
    REQUIRE(rows.size() == 1);
    CHECK(rows[0].at("version") == truth.version(device, "compute.driver"));
    return rows[0];
  };
  const Row lasting = driver_of("p001-c01", story.updated);
  CHECK(Words{lasting.at("certainty"), lasting.at("rollout"), lasting.at("person")} ==
        Words{"confirmed", "new", "ann"});
  CHECK(instant_of(lasting.at("last_seen_at")) > story.taken_back.at);
  // Nothing read it between the rollout and the change by hand.
  const Row doubtful = driver_of("p001-c05", story.taken_back);
  CHECK(doubtful.at("certainty") == "changing");
  CHECK(instant_of(doubtful.at("last_seen_at")) < story.updated.at);
  CHECK(driver_of("p002-c01", story.meddled).at("person") == "cy");

  const Finished table = story.lab.run({"history", "--at", format_instant(story.updated.at), "--pod", "p002"});
  CHECK_THAT(table.out, Contains("p002-c[01-18] (18 devices)") && Contains("rollout new (ann)") &&
                            Contains(story.updated.version("p002-c01", "compute.driver")));
}

void check_a_tray_across_its_swap(const Story& story) {
  const Rows slot = history(story.lab, {"--device", "p001-c03"});
  const Row& swap = slot.back();
  const std::string former = slot.front().at("serial");
  REQUIRE(swap.at("outcome") == "swap");
  CHECK_THAT(swap.at("text"), Contains(fmt::format("serial {} -> {}", former, swap.at("serial"))));
  CHECK(distinct(slot, "device") == Names{"null", "p001-c03"});
  CHECK(distinct(slot, "person") == Names{"ann", "bob", "null"});

  const Rows old_tray = history(story.lab, {"--serial", former});
  CHECK(column(old_tray, "id") == column(slot, "id"));
  CHECK(column(history(story.lab, {"--serial", swap.at("serial")}), "id") == Words{swap.at("id")});
  const Words drivers{story.found.version("p001-c03", "compute.driver"),
                      story.updated.version("p001-c03", "compute.driver")};
  CHECK(column(history(story.lab, {"versions", "--serial", former, "--component", "driver"}), "version") == drivers);
  CHECK(column(history(story.lab, {"versions", "--serial", swap.at("serial"), "--component", "driver"}), "version") ==
        Words{story.meddled.version("p001-c03", "compute.driver")});
}

void check_who_ran_a_version(const Story& story) {
  const std::string driver = story.updated.version("p001-c01", "compute.driver");
  const Rows runs = history(story.lab, {"--version", driver, "--component", "compute.driver"});
  CHECK(distinct(runs, "device") == story.updated.running("compute.driver", driver));
  Names still;
  for (const Row& run : runs) {
    if (run.at("gone_at") == "null") still.insert(run.at("device"));
    if (run.at("pod") != "p002") continue;
    // It is read back after each install, and within the same visit.
    const auto installs = story.times_of("driver-install", run.at("device"));
    REQUIRE(installs.size() == 2);
    const Instant first_seen = instant_of(run.at("first_seen_at"));
    const Instant gone = instant_of(run.at("gone_at"));
    CHECK((installs[0] < first_seen && first_seen <= story.updated.at && installs[1] < gone &&
           gone <= story.taken_back.at));
    CHECK(std::stod(run.at("ran_s")) == Approx(to_seconds(gone - first_seen)).margin(1));
  }
  CHECK(still == story.meddled.running("compute.driver", driver));
  CHECK_THAT(story.lab.run({"history", "--version", driver}).out,
             Contains("36 devices ran it; 16 did when last read."));
}

void check_changes(const Story& story) {
  std::map<std::string, std::int64_t> by_podwave;
  for (const Row& change :
       history(story.lab, {"changes", "--component", "FW_BMC_0", "--outcome", "rollout", "--outcome", "rollback"}))
    ++by_podwave[change.at("device")];
  int flashed = 0;
  for (const json::value& device : story.taken_back.devices) {
    const json::value* flashes = device.at("flashes").as_object().if_contains("compute.bmc");
    if (flashes == nullptr) continue;
    CHECK(*flashes == by_podwave[std::string{device.at("name").as_string()}]);
    ++flashed;
  }
  CHECK(flashed == 36);

  const Rows outside = history(story.lab, {"changes", "--outcome", "outside"});
  CHECK(distinct(outside, "device") == Names{"p001-c05", "p002-c07"});
  CHECK(distinct(outside, "to") == Names{"575.1.1", std::string{hostile_shown}});
  CHECK_THAT(story.scan, Contains("p001-c05, p002-c07: changed, and not by podwave"));

  // p001 is the one in b2. A later change by hand may have come at any time since its trays were read back.
  Instant last_install;
  for (int tray = 1; tray <= 18; ++tray)
    last_install = std::max(last_install, story.times_of("driver-install", fmt::format("p001-c{:02}", tray)).at(0));
  const std::string since = format_instant(story.times_of("drain", "p001-c01").at(0));
  const std::string until = format_instant(last_install + 1s);
  const auto in = [&](const std::string& building) {
    return history(story.lab, {"changes", "--label", "building=" + building, "--since", since, "--until", until,
                               "--component", "compute.driver"});
  };
  CHECK(in("b2").size() == 18);
  CHECK(distinct(in("b2"), "origin") == Names{"rollout"});
  CHECK(in("b1").empty());
}

void check_who_decided(const Story& story) {
  const Rows all = history(story.lab, {"requests"});
  CHECK(column(all, "action") == Words{"apply", "approve", "override", "approve", "rollback"});
  CHECK(column(all, "person") == Words{"ann", "ann", "bob", "bob", "cy"});
  CHECK(column(all, "ticket") == Words{"CHG-1", "null", "null", "null", "INC-9"});
  CHECK(column(history(story.lab, {"--action", "approve", "--action", "override", "--outcome", "granted"}), "reason") ==
        Words{"the benchmark is noisy", "the canary looks fine"});
  CHECK(column(history(story.lab, {"requests", "--person", "ann"}), "outcome") == Words{"granted", "refused"});
  CHECK(distinct(history(story.lab, {"requests", "--pod", "p001"}), "person") == Names{"ann", "bob"});
  CHECK(column(history(story.lab, {"pods", "--outcome", "rolled-back"}), "pod") == Words{"p002"});
}

void check_filters_across_topics(const Story& story) {
  const Rows of_driver =
      history(story.lab, {"--device", "p001-c05", "--component", "compute.driver", "--kind", "outside"});
  CHECK_THAT(of_driver.at(0).at("text"), Contains("-> 575.1.1"));
  CHECK(history(story.lab, {"--device", "p001-c05", "--component", "compute.bmc", "--kind", "outside"}).empty());
  CHECK(distinct(history(story.lab, {"--device", "p001-c05", "--step", "boot"}), "step") == Names{"compute.boot"});

  story.lab.ask({"quarantine", "add", "--device", "p001-c09", "--yes", "--reason", "it smells"});
  story.lab.ask({"quarantine", "release", "--device", "p001-c09", "--yes", "--reason", "we need it"});
  CHECK_THAT(history(story.lab, {"--action", "override"}).back().at("text"), Contains("p001-c09"));
  CHECK(column(history(story.lab, {"pods", "--device", "p001-c09"}), "outcome") ==
        Words{"updated", "quarantined", "reinstated"});
  CHECK(column(history(story.lab, {"pods", "--device", "p001-c01"}), "outcome") == Words{"updated"});
  CHECK(history(story.lab, {"requests", "--device", "p001-c01", "--action", "quarantine"}).empty());
}

void check_evidence(const Story& story) {
  const auto verdicts =
      story.lab.ask({"history", "--evidence", "--device", "p001-c01", "--gate", "stress"}).at("rows").as_array();
  REQUIRE(verdicts.size() == 1);
  const json::value& watts = verdicts[0].at("figures").at("gpu0.sustained_watts");
  CHECK(watts.at("value").as_double() > watts.at("min").as_double());
  CHECK_THAT(json::serialize(verdicts[0].at("output")),
             Contains(fmt::format("0, {:.2f} W", watts.at("value").as_double())));
  CHECK_THAT(story.effects, Contains(" load p001-c01 "));
  const Rows read_back = history(story.lab, {"verdicts", "--device", "p002-c01", "--gate", "versions"});
  REQUIRE(read_back.size() >= 2);
  CHECK_THAT(read_back.front().at("detail"), Contains(story.updated.version("p002-c01", "compute.bmc")));
  CHECK_THAT(read_back.back().at("detail"), Contains(story.taken_back.version("p002-c01", "compute.bmc")));
}

void check_hostile_text(const Story& story) {
  const std::string shown{hostile_shown};
  for (const Words& question :
       {Words{"history"}, Words{"history", "requests"}, Words{"history", "changes", "--outcome", "outside"},
        Words{"history", "--at", "now", "--device", "p002-c07"}, Words{"report"},
        Words{"history", "--sql", "SELECT version FROM audit_versions WHERE entry = 'FW_CPLD_0'"}}) {
    CAPTURE(question);
    const std::string out = story.lab.run(question).out;
    CHECK_THAT(out, Contains(shown) && !Contains("\x1b") && !Contains("\xc2\x9b"));
  }
  CHECK(history_csv(story.lab, {"requests"}).back().at("reason") == "'" + shown);
  CHECK(distinct(history_csv(story.lab, {"changes", "--device", "p002-c07", "--outcome", "outside"}), "to") ==
        Names{"'" + shown});
  CHECK_THAT(story.lab.run({"scan", "--json", "--device", "p002-c07"}).out,
             Contains("onerror") && !Contains("\x1b") && !Contains("\xc2\x9b"));
}

void check_the_backup(const Story& story) {
  const std::string head{story.backup.at("head").as_string()};
  CHECK(story.lab.ask({"audit", "verify", "--db", "during.db"}).at("head") == story.backup.at("head"));
  CHECK(story.lab.ask({"status", "--db", "during.db"}).at("rollouts").at(0).at("outcome") == "running");
  const std::string latest{story.lab.ask({"audit", "verify", "--head", head}).at("head").as_string()};
  CHECK(story.lab.ask({"audit", "verify", "--db", "during.db", "--head", latest}, 4).at("flaw").at("kind") ==
        "cut-off");
}

TEST_CASE("after a rollback, a swap and a change by hand, the history answers as the devices themselves do", "[long]") {
  const Story story;
  check_moments(story);
  check_a_tray_across_its_swap(story);
  check_who_ran_a_version(story);
  check_changes(story);
  check_who_decided(story);
  check_evidence(story);
  check_hostile_text(story);
  check_the_backup(story);
  CHECK(story.lab.plan({"--no-scan", "--pod", "p002"}).at("forecast").at("measured_pods") ==
        json::object{{"gb300-nvl72", 2}});
  check_filters_across_topics(story);
}

}  // namespace
}  // namespace podwave::test
