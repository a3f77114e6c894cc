#include <regex>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

const std::filesystem::path examples = "examples/monitoring";

bool has_promtool() {
  if (Process{{"sh", "-c", "command -v promtool"}}.wait().status == 0) return true;
  skip("promtool is not in PATH; run `scripts/install-packages prometheus`");
  return false;
}

void check_accepted(const Words& command, const std::filesystem::path& input = "/dev/null") {
  const Finished finished = Process{command, input}.wait();
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
}

std::string metrics_after_rehearsal(const std::string& pods, const Words& conditions = {}) {
  const LabOperator lab{pods};
  Words rehearse{"rehearse", "releases/new.yaml", "--keep", "kept.db"};
  rehearse.insert(rehearse.end(), conditions.begin(), conditions.end());
  lab.run(rehearse);
  const auto serve = lab.start({"serve", "--page-only", "--db", "kept.db", "--listen", "127.0.0.1:0"});
  return fetch(page_url(*serve) + "/metrics").body;
}

TEST_CASE("promtool accepts the metrics, whose number does not grow with the fleet") {
  if (!has_promtool()) return;
  const std::string few = metrics_after_rehearsal("hgx-h100=3");
  const std::string many = metrics_after_rehearsal("hgx-h100=30");
  const std::string halted = metrics_after_rehearsal("hgx-h100=3", {"--bad-release", "bmc-lost"});
  const ScratchFolder folder;
  for (const std::string& metrics : {few, halted}) {
    write_file(folder / "metrics", metrics);
    check_accepted({"promtool", "check", "metrics"}, folder / "metrics");
  }
  CHECK(split(few, '\n').size() == split(many, '\n').size());
  CHECK_THAT(many, Contains("podwave_rollout_pods{rollout=\"new\",state=\"updated\"} 30\n") &&
                       Contains("podwave_fleet_gpus{platform=\"hgx-h100\"} 240\n") && !Contains("p001"));
  CHECK_THAT(halted, Contains("podwave_rollout_state{rollout=\"new\",state=\"halted\"} 1\n") &&
                         Contains("podwave_pod_time_seconds{rollout=\"new\",percentile=\"90\"} +Inf\n"));
}

TEST_CASE("promtool accepts the alert rules, and each fires when it should") {
  if (!has_promtool()) return;
  check_accepted({"promtool", "check", "rules", "--lint-fatal", examples / "alerts.yaml"});
  check_accepted({"promtool", "test", "rules", "tests/services/alerts_test.yaml"});
}

TEST_CASE("the dashboard's queries are valid, and it and the alerts name only metrics that there are") {
  if (!has_promtool()) return;
  const std::string dashboard = read_file(examples / "dashboard.json");
  const boost::json::value parsed = boost::json::parse(dashboard);
  std::string rules = "groups:\n- name: dashboard\n  rules:\n";
  for (std::size_t number = 0; const auto& panel : parsed.at("panels").as_array()) {
    for (const auto& target : panel.at("targets").as_array())
      rules += fmt::format("  - {{record: query_{}, expr: {}}}\n", number++, boost::json::serialize(target.at("expr")));
  }
  const ScratchFolder folder;
  write_file(folder / "rules.yaml", rules);
  check_accepted({"promtool", "check", "rules", folder / "rules.yaml"});

  const std::string metrics = metrics_after_rehearsal("hgx-h100=3");
  const std::string texts = rules + read_file(examples / "alerts.yaml") + read_file("docs/page.md");
  const std::regex name{"podwave_[a-z_]+"};
  std::set<std::string> named;
  for (std::sregex_iterator found{texts.begin(), texts.end(), name}; found != std::sregex_iterator{}; ++found)
    named.insert(found->str());
  // Only a site that scans on a schedule has it.
  CHECK(named.erase("podwave_scheduled_scan_timestamp_seconds") == 1);
  CHECK(named.size() > 15);
  for (const std::string& metric : named) CHECK_THAT(metrics, Contains(fmt::format("# TYPE {} ", metric)));
}

}  // namespace
}  // namespace podwave::test
