#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/time.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

TEST_CASE("a plan says what its gates will and will not detect, and warns of rules that cannot work") {
  LabOperator lab{"gb300-nvl72=3"};
  lab.serve();
  write_file(lab / "policy.yaml",
             "format: 1\nwaves: [{name: canary, pods: 1, bake_gpu_hours: 20000}, {name: rest, up_to: 100%}]\n"
             "limits: {ramp: 5MW/min}\ngates: {performance: {require: clear}, interruptions: {watch: 1h}}\n");
  const Finished shown = lab.run({"plan", "releases/new.yaml"});
  CHECK(shown.status == 0);
  CHECK_THAT(shown.out, Contains("What the gates will probably catch on gb300-nvl72") && Contains("5 MW in any 60 s") &&
                            Contains("then watch 1h") && Contains("a `holdback`") &&
                            Contains("The watch has no control group") &&
                            Contains("Wave canary cannot get its 20000 busy GPU-hours") &&
                            Contains("`require: clear` for performance will probably pause"));

  const auto plan = lab.plan({"--no-scan"});
  CHECK(plan.at("purpose") == "update");
  CHECK(plan.at_pointer("/rules/gates/performance/require_clear") == true);
  CHECK(plan.at_pointer("/detection/warnings").as_array().size() == 3);
  const auto& platform = plan.at_pointer("/detection/platforms/0");
  CHECK(platform.at_pointer("/tray_failures/0/wave") == "canary");
  CHECK(platform.at_pointer("/performance/0/wave").is_null());
  CHECK(platform.at_pointer("/interruptions/2/wave").is_null());
}

TEST_CASE("a file of interruptions with mistakes is refused, by line and cause") {
  const LabOperator lab{"gb300-nvl72=2"};
  const auto refusal = [&](const std::string& text) {
    write_file(lab / "events.csv", text);
    const Finished refused = lab.run({"interruptions", "import", "events.csv"});
    CHECK(refused.status == 2);
    return refused.err;
  };
  CHECK_THAT(refusal(""), Contains("the file is empty"));
  CHECK_THAT(refusal("time,host\n"), Contains("events.csv:1:6") && Contains("no column `host`"));
  CHECK_THAT(refusal("job\n"), Contains("`time` is missing") && Contains("a column `device` or"));
  CHECK_THAT(refusal("time,node\n1600000000,nowhere\n"), Contains("events.csv:2:12: error: `nowhere` is no node"));
  CHECK_THAT(refusal("time,device\n1600000000,p001-c01\nnoon,p001-c01\n2020-02-31T00:00:00Z,p9\n9999-01-01T00:00:00Z,"
                     "p001-c01\n1\n"),
             !Contains("events.csv:2:") && Contains("events.csv:3:1: error: `noon` is no time") &&
                 Contains("events.csv:4:1") && Contains("`p9` is no device") && Contains("is in the future") &&
                 Contains("events.csv:6:1: error: this row has no `device`"));
  CHECK_THAT(refusal("time,device\n46082.5,p001-c01\n"), Contains("a spreadsheet's count of days"));
  CHECK_THAT(refusal("time,device\n1.6E+09,p001-c01\n"), Contains("events.csv:2:1") && Contains("was rounded"));
  CHECK_THAT(refusal("time,device\n2020-03-01 12:00:00,p001-c01\n"), Contains("is no time"));
  CHECK_THAT(refusal("time,device\n"), Contains("the file has no events"));
}

TEST_CASE("a file of interruptions is read as a spreadsheet saves it, and an event is kept once") {
  const LabOperator lab{"gb300-nvl72=2"};
  const auto answer = [&](const std::string& text) {
    write_file(lab / "events.csv", text);
    return std::string{lab.ask({"interruptions", "import", "events.csv"}).at("done").as_string()};
  };
  CHECK_THAT(answer("sep=;\r\nEvents of March\r\n\r\nTime ;NODE;\r\n'1600000000; P001-C01;\r\n"),
             Contains("1 new event kept"));
  CHECK_THAT(answer("time,device\n1600000000,p001-c01\n2020-03-01 12:00:00.25+01:00,p001-c01\n"),
             Contains("1 new event kept for reports, from 2020-03-01T11:00:00Z to 2020-09-13T12:26:40Z"));
}

TEST_CASE("imported interruptions pause a rollout, count once, and show in its status and report", "[long]") {
  LabOperator lab{"gb300-nvl72=4"};
  lab.edit("policy.yaml", "per: platform, bake: 10m", "per: platform, bake: 30d");
  lab.serve();
  lab.plan({"--canary", "p001"});
  auto applying = lab.start({"apply", "new.plan", "--yes"});
  applying->await("bakes for");
  const auto baking = lab.ask({"status"}).at_pointer("/rollouts/0");
  const Instant returned = parse_instant(baking.at_pointer("/pod_states/0/since").as_string().c_str()).value();
  CHECK(baking.at_pointer("/gates/1/verdict") == "undecided");

  std::string events = "Time;Device;Job\n";
  for (int tray = 1; tray <= 5; ++tray)
    events += fmt::format("{};p001-c{:02};\n", format_instant(returned + 6min * tray), tray);
  write_file(lab / "events.csv", events);
  Finished imported;
  eventually("the events to be past", [&] {
    imported = lab.run({"interruptions", "import", "events.csv"});
    return imported.err.find("is in the future") == std::string::npos;
  });
  CHECK_THAT(imported.out, Contains("5 counted"));
  CHECK(applying->wait().status == 3);

  const auto report = lab.ask({"report"});
  CHECK(report.at("outcome") == "paused");
  CHECK(report.at_pointer("/halts/0/gate") == "interruptions");
  CHECK(report.at_pointer("/halts/0/wave") == "canary");
  CHECK(report.at_pointer("/gates/1/figures/on_updated/value") == 5.0);
  CHECK_THAT(lab.run({"interruptions", "import", "events.csv"}).out, Contains("0 counted"));
  CHECK(lab.ask({"report"}).at("gates") == report.at("gates"));
  CHECK_THAT(lab.run({"status"}).out,
             Contains("interruptions on gb300-nvl72  fail") && Contains("podwave override interruptions --for"));
}

}  // namespace
}  // namespace podwave::test
