#include <algorithm>

#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

constexpr std::string_view good_table = R"(name,role,pod,platform,bmc,os,serial,label.power
c1,compute,p1,rack,c1-bmc,c1,1660123000001,a
h1,compute,h1,server,h1-bmc,,,
c2,compute,p1,rack,c2-bmc,c2,1660123000002,b
s1,switch,p1,,,s1,,a
)";

struct SiteWithTable : SiteFolder {
  Fleet with_table(std::string_view table) {
    write_file(folder / "devices.csv", table);
    return fleet(R"(format: 1
credentials: {bmc: {user: a, password_file: a}, os: {user: a, password_file: a}}
schedulers: {main: {type: none}}
pods: [{name: p0, platform: server, devices: [{role: compute, name: h0, bmc: h0-bmc}]}]
devices_from: devices.csv
)");
  }
};

TEST_CASE_METHOD(SiteWithTable, "rows become pods, whichever separator parts their cells") {
  std::string table{good_table};
  std::ranges::replace(table, ',', GENERATE(',', ';', '\t'));
  const Fleet loaded = with_table(table);
  CHECK_THAT(listed(problems), Catch::Equals(""));
  REQUIRE(loaded.pods().size() == 3);
  const Pod& pod = loaded.pods()[1];
  CHECK(pod.platform == "rack");
  CHECK(pod.labels == std::vector<Label>{{"power", "a"}, {"power", "b"}});
  REQUIRE(pod.devices.size() == 3);
  CHECK(loaded[pod.devices[1]].serial == "1660123000002");
  CHECK_FALSE(loaded[pod.devices[2]].bmc.has_value());
  CHECK(loaded.gpus(PodId{2}) == 8);
}

TEST_CASE_METHOD(SiteWithTable, "a spreadsheet's habits are understood") {
  const Fleet loaded = with_table(
      "\xef\xbb\xbf\r\n Name ,ROLE,Pod,Platform,BMC,Label.Hall,State\r\n,,,,,\r\n"
      "\"h1\" , compute,h1,server,h1-bmc,\"East, \"\"new\"\"\",repair\r\n\r\nh2,compute,h2,server,h2-bmc");
  CHECK_THAT(listed(problems), Catch::Equals(""));
  REQUIRE(loaded.pods().size() == 3);
  CHECK(loaded.pods()[1].labels == std::vector<Label>{{"hall", "East, \"new\""}});
  CHECK(loaded.devices()[1].state == HardwareState::repair);
}

TEST_CASE_METHOD(SiteWithTable, "each mistake in the table is reported once, at its cell") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"serial", "serail", {"devices.csv:1:31: warning", "did you mean `serial`?"}},
      {"serial", "OS", {"already a column `os`"}},
      {"pod,", "rack,", {"no column `pod`"}},
      {"1660123000001", "1.66E+12", {"devices.csv:2:30: error", "rounded by a spreadsheet"}},
      {"h1-bmc,,,", "h1-bmc,,,,extra", {":3:32:", "more cells than the header"}},
      {"h1-bmc", "\"h1-bmc", {":3:22:", "not closed"}},
      {"h1-bmc", "", {":3:1:", "no address"}},
      {"h1-bmc", "h0-bmc", {"already used by h0 on line 4 of ", "fleet.yaml"}},
      {"h1,server", "p0,server", {"pod name `p0` is already used"}},
      {"h1,server", ",server", {"this row has no `pod`"}},
      {"server", "", {"has a `platform`"}},
      {"s1,switch", "s1,", {"this row has no `role`"}},
      {"p1,,", "p1,server,", {":5:14:", "line 2 gives this pod the platform `rack`"}},
      {std::string{good_table}, "\n", {"the file is empty"}},
  }));
  CAPTURE(mistake.from, mistake.to);
  with_table(replaced(good_table, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
}

}  // namespace
}  // namespace podwave::test
