#include <cmath>

#include <catch2/catch.hpp>

#include "cli/app/times.hpp"
#include "db/connection.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
namespace json = boost::json;

/// A site whose only history is that of a rehearsal.
struct Kept {
  explicit Kept(const std::string& pods = "hgx-h100=2", const Words& conditions = {"--faults", "none"}) : lab{pods} {
    lab.edit("fleet.yaml", "building: b1", "building: b2");
    Words words{"rehearse", "releases/new.yaml", "--keep", "kept.db"};
    words.insert(words.end(), conditions.begin(), conditions.end());
    const Finished finished = lab.run(words);
    INFO(finished.err);
    REQUIRE(std::filesystem::exists(lab / "kept.db"));
  }

  static Words of_it(Words words) {
    words.insert(words.end(), {"--db", "kept.db"});
    return words;
  }
  [[nodiscard]] Rows rows(const Words& words) const { return history(lab, of_it(words)); }
  [[nodiscard]] std::string refusal(const Words& words) const {
    return std::string{lab.ask(of_it(words), 2).at("error").as_string()};
  }

  LabOperator lab;
};

/// By nearest rank, with the pods that never returned as the slowest.
json::value percentile(const Rows& pods, double share) {
  std::vector<double> times;
  for (const Row& pod : pods) {
    if (!pod.at("pod_time_s").empty()) times.push_back(std::stod(pod.at("pod_time_s")));
    if (pod.at("returned_at").empty() && pod.at("outcome") == "quarantined") times.push_back(HUGE_VAL);
  }
  std::ranges::sort(times);
  if (times.empty()) return nullptr;
  const double time =
      times.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(times.size()) - 1e-9)) - 1);
  return std::isinf(time) ? json::value() : json::value(std::lrint(time));
}

void check_percentiles(const json::value& reported, const Rows& pods) {
  CHECK(reported.at("pod_time_s") == json::object{{"p50", percentile(pods, 0.5)},
                                                  {"p90", percentile(pods, 0.9)},
                                                  {"p99", percentile(pods, 0.99)},
                                                  {"max", percentile(pods, 1)}});
}

TEST_CASE("the report's percentiles and GPU-hours are those that the CSV export gives") {
  const Kept site{"hgx-h100=21,mi355x-ubb=9,gb300-nvl72=2", {"--faults", GENERATE("standard", "storm"), "--seed", "5"}};
  const json::value report = site.lab.ask(Kept::of_it({"report"}));
  const Rows pods = history_csv(site.lab, Kept::of_it({"pods"}));
  REQUIRE(pods.size() == 32);
  check_percentiles(report, pods);

  const auto check_groups = [&](const json::value& groups, const std::string& column, const std::string& pattern) {
    CHECK(groups.as_array().size() > 1);
    for (const json::value& group : groups.as_array()) {
      Rows own = pods;
      std::erase_if(own, [&](const Row& pod) {
        return !pod.at(column).starts_with(pattern + std::string{group.at("name").as_string()});
      });
      CHECK(group.at("pods").at("total") == own.size());
      check_percentiles(group, own);
    }
  };
  check_groups(report.at("waves"), "wave", "");
  check_groups(report.at("platforms"), "platform", "");
  check_groups(report.at("by_label").at("groups"), "labels", "building=");

  double gpu_hours = 0;
  for (const Row& pod : pods) {
    if (pod.at("emptied_at").empty()) continue;
    const Instant end = instant_of(site.rows({"--limit", "1"}).at(0).at("at"));
    const double seconds = pod.at("returned_at").empty() ? to_seconds(end - instant_of(pod.at("emptied_at")))
                                                         : std::stod(pod.at("pod_time_s"));
    gpu_hours += seconds * std::stod(pod.at("gpus")) / 3600;
  }
  CHECK(report.at("gpu_hours_out").to_number<double>() == Approx(gpu_hours).margin(0.2));
}

TEST_CASE_METHOD(Kept, "a kept rehearsal is read without a site, and is never taken for a site's own history") {
  CHECK_FALSE(std::filesystem::exists(lab / "podwave.db"));
  const Operator stranger;
  const std::string file = lab / "kept.db";
  CHECK(stranger.ask({"report", "--db", file, "--target-p90", "1m"})
            .at("trend")
            .at("rollouts")
            .at(0)
            .at("meets_target") == false);
  CHECK(stranger.ask({"audit", "verify", "--db", file}).at("intact") == true);
  // Its time stands still at its end.
  CHECK(history(stranger, {"--db", file, "--since", "1s", "--kind", "rollout"}).size() == 1);

  CHECK_THAT(lab.run({"rehearse", "releases/new.yaml", "--keep", "kept.db"}).err, Contains("is there already"));
  CHECK_THAT(lab.run({"rehearse", "releases/new.yaml", "--keep", "podwave.db"}).err,
             Contains("the site's own database"));
  std::filesystem::copy(file, lab / "podwave.db");
  CHECK_THAT(lab.run({"plan", "releases/new.yaml", "--no-scan"}).err, Contains("holds a rehearsal"));
  CHECK_THAT(lab.run({"status"}).err, Contains("holds a rehearsal"));
}

TEST_CASE_METHOD(Kept, "a question that cannot be answered as it is put is refused, with the cause") {
  CHECK_THAT(refusal({"history", "--pod", "p01"}), Contains("no pod") && Contains("p001"));
  CHECK_THAT(refusal({"history", "--device", "p001-c1"}), Contains("no device"));
  CHECK_THAT(refusal({"history", "--label", "building=b9"}), Contains("no label"));
  CHECK_THAT(refusal({"history", "--rollout", "old"}), Contains("there is no rollout old"));
  CHECK_THAT(refusal({"history", "pods", "--outcome", "rolledback"}), Contains("did you mean `rolled-back`"));
  CHECK_THAT(refusal({"history", "changes", "--component", "compute.drivr"}),
             Contains("did you mean `compute.driver`"));
  CHECK_THAT(refusal({"history", "pods", "--version", "1"}), Contains("--version does not go with `history pods`"));
  CHECK_THAT(refusal({"history", "--since", "last tuesday"}), Contains("--since: `last tuesday` is no time"));
  CHECK_THAT(refusal({"history", "--since", "1h", "--until", "2h"}), Contains("--since is after --until"));
  CHECK_THAT(refusal({"history", "--at", "2030-01-01"}), Contains("in the future"));
  CHECK_THAT(refusal({"history", "--tz", "Mars/Olympus"}), Contains("no time zone"));
  CHECK_THAT(refusal({"history", "--sql", "SELECT 1", "--pod", "p001"}), Contains("say it in the query"));
  CHECK_THAT(refusal({"report", "--by", "bilding"}), Contains("did you mean `building`"));
  CHECK_THAT(refusal({"report", "--html", "fleet.yaml"}), Contains("is no .html file"));
  CHECK_THAT(refusal({"audit", "verify", "--head", "abc"}), Contains("is no head"));
  CHECK_THAT(lab.run(of_it({"history", "--since", ""})).err, Contains("--since: it is empty"));
  CHECK_THAT(lab.run({"history"}).err, Contains("no history yet"));
  CHECK_THAT(lab.run({"history", "--db", "absent.db"}).err, Contains("there is no database absent.db"));
  CHECK_FALSE(std::filesystem::exists(lab / "absent.db"));
}

TEST_CASE_METHOD(Kept, "a limit keeps the last rows, whichever way they are found, and says so") {
  for (const Words& question : {Words{"--detail"}, Words{"--pod", "p001"}, Words{"verdicts"}, Words{"changes"}}) {
    const Rows all = rows(question);
    Words limited = of_it(question);
    limited.insert(limited.end(), {"--limit", "3"});
    CHECK(history(lab, limited) == Rows{all.end() - 3, all.end()});
    limited.insert(limited.begin(), "history");
    CHECK(lab.ask(limited).at("truncated") == true);
  }
}

TEST_CASE_METHOD(Kept, "times are read and shown in the zone that is named") {
  const Words hour{"--detail", "--since", "2026-01-01T00:30Z", "--until", "2026-01-01T01:30Z"};
  const Words in_tokyo{"--detail", "--tz", "Asia/Tokyo", "--since", "2026-01-01 09:30", "--until", "2026-01-01T10:30"};
  CHECK(rows(hour) == rows(in_tokyo));
  CHECK(rows(hour).size() < rows({"--detail"}).size());
  CHECK_THAT(history_csv(lab, of_it(in_tokyo)).at(0).at("at"),
             Catch::StartsWith("2026-01-01T09:") && Catch::EndsWith("+09:00"));
}

TEST_CASE("a date is a whole day, and a time that the clocks skip or repeat is refused") {
  const Instant now = instant_of("2026-11-01T12:00:00Z");
  const cli::Times berlin{"Europe/Berlin", now};
  CHECK(berlin.start_of("--since", "7d") == now - 7 * 24h);
  CHECK(berlin.start_of("--since", "2026-10-25") == instant_of("2026-10-24T22:00:00Z"));
  CHECK(berlin.end_of("--until", "2026-10-25") == instant_of("2026-10-25T23:00:00Z") - 1ms);
  CHECK(berlin.end_of("--at", "2026-10-25T02:30:00.250+01:00") == instant_of("2026-10-25T01:30:00Z") + 250ms);
  CHECK_THROWS_WITH(berlin.start_of("--at", "2026-10-25T02:30"), Contains("comes twice"));
  CHECK_THROWS_WITH(berlin.start_of("--at", "2026-03-29T02:30"), Contains("never comes"));
  for (const char* text : {"7", "2026-02-30", "2026-01-01T25:00", "infinite-future", "01/02/2026"})
    CHECK_THROWS_WITH(berlin.start_of("--at", text), Contains("is no time"));
}

TEST_CASE_METHOD(Kept, "a query of one's own can read, and nothing else") {
  const std::string before = read_file(lab / "kept.db");
  for (const char* sql :
       {"DELETE FROM steps", "UPDATE sqlite_master SET sql = ''", "DROP VIEW audit_pods", "CREATE TEMP TABLE t (x)",
        "ATTACH 'other.db' AS other", "VACUUM INTO 'other.db'", "PRAGMA journal_mode = WAL", "COMMIT",
        "SELECT 1; SELECT 2", "SELECT load_extension('x')", "-- nothing", "SELECT ?", "SELECT nonsense"}) {
    CAPTURE(sql);
    CHECK_THAT(refusal({"history", "--sql", sql}), Contains("--sql"));
  }
  CHECK(read_file(lab / "kept.db") == before);
  CHECK_FALSE(std::filesystem::exists(lab / "other.db"));
  CHECK(rows({"--sql", "SELECT -1 AS a, '-1' AS a, x'00ff' AS b, NULL AS c, 9e999 AS d; -- done"}) ==
        Rows{{{"a", "-1"}, {"a_2", "-1"}, {"b", "00ff"}, {"c", "null"}, {"d", "null"}}});
  CHECK(lab.run(of_it({"history", "--csv", "--sql", "SELECT -1 AS '@n', '-1' AS t, ' =2' AS u, 'a;=3' AS v"})).out ==
        "'@n,t,u,v\n-1,'-1,' =2,\"a;=3\"\n");
}

TEST_CASE_METHOD(Kept, "every view has the columns that the manual gives it, and agrees with the commands") {
  const std::string manual = read_file("docs/history.md");
  const Rows views = rows({"--sql", "SELECT name FROM sqlite_schema WHERE type = 'view'"});
  CHECK(views.size() == 11);
  for (const std::string& view : column(views, "name")) {
    const std::string out = lab.run(of_it({"history", "--csv", "--sql", "SELECT * FROM " + view})).out;
    std::string line = "| `" + view;
    line += "` | ";
    for (const std::string_view name : split(std::string_view{out}.substr(0, out.find('\n')), ','))
      line.append("`").append(name).append("`, ");
    CHECK_THAT(manual, Contains(line.substr(0, line.size() - 2) + " |"));
  }
  CHECK(column(rows({"--sql", "SELECT * FROM audit_events ORDER BY id"}), "at") == column(rows({"--detail"}), "at"));
  CHECK(column(rows({"--sql", "SELECT * FROM audit_pods"}), "pod_time_s") == column(rows({"pods"}), "pod_time_s"));
  CHECK(distinct(rows({"--sql", "SELECT * FROM audit_versions"}), "version") ==
        distinct(rows({"versions"}), "version"));
  CHECK(rows({"--sql", "SELECT 1 FROM audit_figures WHERE name LIKE '%sustained_watts' AND value >= least"}).size() ==
        16);
  CHECK(rows({"--sql", "SELECT 1 FROM audit_steps WHERE kind = 'install' AND component = 'compute.driver'"}).size() ==
        2);
}

TEST_CASE_METHOD(Kept, "audit verify ends with 4, and names the event, when one was altered") {
  db::Connection{lab / "kept.db"}.run_script(
      "DROP TRIGGER events_are_not_changed; UPDATE events SET person = 'x' WHERE id = 7");
  const Finished finished = lab.run(of_it({"audit", "verify"}));
  CHECK(finished.status == 4);
  CHECK_THAT(finished.out, Contains("event 7 was altered") && !Contains("Head"));
}

TEST_CASE("the history follows the fleet file, outlives what leaves it, and is read while the file is broken") {
  LabOperator lab{"hgx-h100=2"};
  lab.serve();
  lab.ask({"scan"});
  lab.ask({"hold", "--pod", "p002"});
  lab.edit("fleet.yaml", "building: b1", "building: annex");
  CHECK(distinct(history(lab, {"--at", "now", "--label", "building=annex"}), "pod") == std::set<std::string>{"p001"});

  const std::string fleet = read_file(lab / "fleet.yaml");
  write_file(lab / "fleet.yaml", fleet.substr(0, fleet.find("  - name: p002")));
  CHECK(lab.ask({"status"}).at("restraints").as_array().empty());
  CHECK(column(history(lab, {"requests", "--pod", "p002"}), "action") == Words{"hold"});

  write_file(lab / "fleet.yaml", "pods: [");
  const Finished finished = lab.run({"history", "--pod", "p002"});
  CHECK(finished.status == 0);
  CHECK_THAT(finished.err, Contains("Going by the fleet as it last was"));
}

TEST_CASE("reliability goes by interruptions that are imported or fetched outside any rollout") {
  LabOperator lab{"hgx-h100=2", 600};
  lab.serve();
  lab.plan();
  const Instant start = site_time(lab);
  lab.ask({"apply", "new.plan", "--yes"});
  const auto reliability = [&] { return lab.ask({"report"}).at("reliability"); };
  CHECK(reliability().at("before").is_null());

  const std::string device = history(lab, {"versions"}).at(0).at("device");
  write_file(lab / "events.csv", "time,device\n" + format_instant(start - 30h) + "," + device + "\n");
  CHECK(lab.run({"interruptions", "import", "events.csv", "--since", format_instant(start - 20h)}).status == 2);
  lab.ask({"interruptions", "import", "events.csv", "--since", format_instant(start - 100h), "--until",
           format_instant(start)});
  const json::value before = reliability().at("before");
  CHECK(before.at("interruptions") == 1);
  CHECK(before.at("mtbi_gpu_hours").at("value").as_double() == Approx(1600).margin(0.1));

  CHECK_THAT(lab.run({"interruptions", "fetch"}).err, Contains("the first fetch needs --since"));
  lab.ask({"interruptions", "fetch", "--since", format_instant(start)});
  lab.ask({"interruptions", "fetch"});
  CHECK(reliability().at("after").at("gpu_hours").as_double() > 0);
}

}  // namespace
}  // namespace podwave::test
