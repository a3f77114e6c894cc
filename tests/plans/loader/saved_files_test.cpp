// Files as editors and spreadsheets save them.
#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "plans/loader/csv.hpp"
#include "plans/selector.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Catch::Equals;
using namespace std::string_literals;

constexpr std::string_view site = R"(format: 1
credentials: {bmc: {user: a, password_file: a}, os: {user: a, password_file: a}}
schedulers: {main: {type: none}}
devices_from: devices.csv
)";

const std::string header = "name,role,pod,platform,rack,bmc,os,serial,state,label.hall,label.row\n";
const std::string rows = R"(c1,compute,p1,rack,010,10.0.0.1,c1,00123,,Zürich,1.10
c2,compute,p1,rack,010,10.0.0.2,c2,1660123000002,repair,Zürich,1.10
s1,switch,p1,rack,010,,s1,12E34,,,
h1,compute,h1,server,mar-01,h1-bmc,,,,Genève,2
)";
const std::string saved_table = header + rows;

const std::string meaning = R"(p1 rack main hall=Zürich row=1.10
  c1 compute 010 c1 10.0.0.1:443 c1:22 00123 active
  c2 compute 010 c2 10.0.0.2:443 c2:22 1660123000002 repair
  s1 switch 010 s1 - s1:22 12E34 active
h1 server main hall=Genève row=2
  h1 compute mar-01 h1 h1-bmc:443 -  active
)";

std::string described(const Fleet& fleet) {
  std::string text;
  for (const Pod& pod : fleet.pods()) {
    text += fmt::format("{} {} {}", pod.name, pod.platform, pod.scheduler);
    for (const Label& label : pod.labels) text += fmt::format(" {}={}", label.key, label.value);
    text += '\n';
    for (const DeviceId id : pod.devices) {
      const Device& device = fleet[id];
      text += fmt::format("  {} {} {} {} {} {} {} {}\n", device.name, name_of(device.role), device.rack, device.node,
                          device.bmc ? to_string(device.bmc->https()) : "-",
                          device.os ? to_string(device.os->ssh()) : "-", device.serial, name_of(device.state));
    }
  }
  return text;
}

std::string everywhere(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string in_windows_1252(const std::string& text) {
  return everywhere(everywhere(text, "ü", "\xfc"), "è", "\xe8");
}

/// Each letter as `width` bytes, of which all but the one at `place` are zero.
std::string widened(const std::string& text, std::size_t width, std::size_t place) {
  std::string wide;
  for (const char letter : in_windows_1252(text)) wide += std::string(width, '\0').replace(place, 1, 1, letter);
  return wide;
}

struct SavedSite : SiteFolder {
  Fleet with(std::string_view table_text, std::string_view fleet_text = site) {
    return load_fleet_draft(folder / "fleet.yaml", fleet_text, table_text, profiles, problems);
  }
};

TEST_CASE_METHOD(SavedSite, "a table means the same however it was saved") {
  const std::string semicolons = everywhere(saved_table, ",", ";");
  const std::vector<std::pair<std::string, std::string>> forms{
      {"clean", saved_table},
      {"a mark", "\xef\xbb\xbf" + saved_table},
      {"two marks", "\xef\xbb\xbf\xef\xbb\xbf" + saved_table},
      {"CRLF", everywhere(saved_table, "\n", "\r\n")},
      {"CR", everywhere(saved_table, "\n", "\r")},
      {"Excel's Unicode text",
       "\xff\xfe" + widened(everywhere(everywhere(saved_table, ",", "\t"), "\n", "\r\n"), 2, 0)},
      {"UTF-16BE", "\xfe\xff" + widened(saved_table, 2, 1)},
      {"UTF-16LE without a mark", widened(saved_table, 2, 0)},
      {"UTF-16BE without a mark", widened(saved_table, 2, 1)},
      {"UTF-32", "\xff\xfe\0\0"s + widened(saved_table, 4, 0)},
      {"sep=", "sep=;\n" + semicolons},
      {"sep= in quotes", "\"sep=|\"\n" + everywhere(saved_table, ",", "|")},
      {"a title", "Inventaire du bâtiment\n\n" + saved_table},
      {"a title with commas above semicolons", "GPUs, switches, shelves, and more\n" + semicolons},
      {"a padded title of two lines", "\"Fleet\nZürich\",,,,,,,,,,\n,,,,,,,,,,\n" + saved_table},
      {"a title with stray quotes", "\"Ohio\" fleet\n\"19 inch\n" + saved_table},
      {"details of the export", "Name,Ohio\nExported,2026-03-01\n" + saved_table},
      {"names of groups", "Device,,Place,,,Network,,,,Labels,\n" + saved_table},
      {"empty rows", everywhere(saved_table, "\n", "\n \n,,,,,,,,,,\n")},
      {"empty columns at both ends", "," + everywhere(saved_table, "\n", ",,\n,")},
      {"all of a sheet's columns", everywhere(saved_table, "\n", std::string(16'373, ',') + "\n")},
      {"a separator after each row but the header", header + everywhere(rows, "\n", ",\n")},
      {"the header twice", replaced(saved_table, "h1,compute", header + "h1,compute")},
      {"titles in capitals", "NAME,Role,POD,Platform,Rack,BMC,OS,Serial,State,Label.Hall,LABEL.ROW\n" + rows},
      {"words in capitals", replaced(replaced(saved_table, "compute,p1,rack", "COMPUTE,p1,Rack"), "repair", "Repair")},
      {"a host in capitals", replaced(saved_table, "h1-bmc", "H1-BMC")},
      {"spaces", everywhere(saved_table, ",", " ,\t ")},
      {"no-break spaces", everywhere(saved_table, ",", "\u00a0,\u202f")},
      {"invisible marks", replaced(saved_table, "c2,", "\u200bc2\u200e,")},
      {"all in quotes", "\"" + everywhere(everywhere(saved_table, ",", "\",\""), "\n", "\"\n\"") + "\""},
      {"a text formula", replaced(saved_table, "00123", "=\"00123\"")},
      {"a text formula in quotes", replaced(saved_table, "00123", "\"=\"\"00123\"\"\"")},
      {"an apostrophe", everywhere(replaced(saved_table, "00123", "'00123"), ",010", ",'010")},
      {"one accent apart from its letter", replaced(saved_table, "ü", "u\u0308")},
  };
  for (const auto& [form, bytes] : forms) {
    CAPTURE(form);
    problems.clear();
    CHECK_THAT(described(with(bytes)), Equals(meaning));
    CHECK_THAT(listed(problems), Equals(""));
  }
}

TEST_CASE_METHOD(SavedSite, "Windows-1252 is read, with a warning that shows the guess") {
  CHECK_THAT(described(with(in_windows_1252(saved_table))), Equals(meaning));
  check_only_problem(problems, {"devices.csv:2:", "warning", "Windows-1252", "`Zürich`"});
}

TEST_CASE_METHOD(SavedSite, "what is ambiguous in a table is refused with its cause and place", "[long]") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"00123", "1.66E+12", {":2:36:", "`1.66E+12` was rounded"}},
      {"00123", "\"1,66E+12\"", {":2:36:", "`1,66E+12` was rounded"}},
      {"00123", "1.660123000002E+019", {"was rounded"}},
      {"00123", "=\"1.66e12\"", {":2:36:", "was rounded"}},
      {"00123", "1,66E+12", {":2:", "more cells than the header"}},
      {"00123", "1660123000001.0", {":2:36:", "formatted as a number"}},
      {"00123", "\"1,660,123,000,001\"", {"formatted as a number"}},
      {"00123", "1\u00a0660\u00a0123", {"formatted as a number"}},
      {"00123", "００１２３", {"not ASCII"}},
      {"00123", "N/A", {"stands for a value that is missing"}},
      {"00123", "12e34", {":4:", "serial `12E34` differs only in letter case from `12e34` on line 2"}},
      {"h1-bmc", "TBD", {":5:29:", "stands for a value that is missing"}},
      {"h1-bmc", "#REF!", {":5:29:", "a spreadsheet's error"}},
      {"h1-bmc", "=A5&B5", {"a formula"}},
      {"mar-01", "Mar-01", {":5:22:", "looks like a date", "=\"Mar-01\""}},
      {"mar-01", "2026-01-02", {":5:22:", "looks like a date"}},
      {"mar-01", "01/02/26", {"looks like a date"}},
      {"mar-01", "02.01.2026", {"looks like a date"}},
      {"mar-01", "1.00E+05", {"was rounded"}},
      {"Genève,2", "Genève,2-Jan", {"looks like a date"}},
      {"Genève,2", "Genève,03/01/26", {"looks like a date"}},
      {"Genève,2", "Genève,02. Jan", {"looks like a date"}},
      {"label.row", "Label.Hall", {":1:60:", "already a column `label.hall`"}},
      {"label.row", "label.a b", {":1:60:", "cannot be a name for a label"}},
      {"h1,compute", "C1,compute", {":5:1:", "device name `C1` differs only in letter case from `c1` on line 2"}},
      {"h1,server", "P1,server", {":5:12:", "pod name `P1` differs only in letter case"}},
      {"Genève", "ZÜRICH", {":5:", "hall label `ZÜRICH` differs only in letter case from `Zürich` on line 2"}},
      {"010,,s1", "MAR-01,,s1", {":5:22:", "rack `mar-01` differs only in letter case"}},
      {"h1,compute", "hé,compute", {":5:1:", "cannot be a name"}},
      {"h1-bmc", "10.0.0.1:443", {":5:29:", "already used by c1 on line 2"}},
      {"h1-bmc", "::FFFF:a00:1", {"`10.0.0.1:443` is already used by c1"}},
      {"h1-bmc", "0xa000001", {"not an IPv4 address"}},
      {"h1-bmc", "C2.", {"`c2:443` is already used by c2"}},
      {"h1-bmc,", ",10.0.0.2", {"already used by c2"}},
      {"12E34,,,", "12E34,,East, new,", {":4:", "more cells than the header"}},
      {"Genève,2\n", "Genève,2\nTotal,,,,,,,4,,,\n", {":6:1:", "row of totals"}},
      {"Genève,2\n", "Genève,2\n,Total: 4 devices\n", {":6:1:", "row of totals"}},
      {header, "a1,compute,a1,server,r1,a1-bmc,,,,,\n" + header, {":1:1:", "looks like data", "on line 2"}},
      {"Zürich", "Z\xfcrich", {":2:", "neither UTF-8 nor Windows-1252"}},
      {saved_table, header + "\xcc\xee\xf1\xea\xe2\xe0\n", {":2:1:", "neither UTF-8 nor Windows-1252"}},
      {"Zürich", "Z\ufffdrich", {":2:", "a character was lost"}},
      {saved_table, "\xff\xfe" + widened(saved_table, 2, 0) + "x", {":6:1:", "a character was lost"}},
      {"label.row", std::string(1000, ',') + "label.row", {":1:1:", "at most 1,000 columns"}},
      {saved_table, "PK\x03\x04", {"a workbook"}},
      {saved_table, "```csv\n" + saved_table + "```\n", {"code fence"}},
  }));
  CAPTURE(mistake.from, mistake.to);
  with(replaced(saved_table, mistake.from, mistake.to));
  std::vector<std::string> said = mistake.said;
  said.emplace_back(": error: ");
  check_only_problem(problems, said);
}

TEST_CASE("any jumble of a table's marks gives rows as wide as the header, or an error") {
  CHECK(rc::check([](const std::vector<unsigned char>& draws) {
    constexpr auto marks =
        words("a", "b", "1", ",", ",", ";", "\t", "\n", "\n", "\"", "=", "'", " ", "sep=", "total", "é");
    std::string text;
    for (const unsigned char draw : draws) text += marks.at(draw % marks.size());
    Problems problems;
    loader::Source source{"t.csv", problems};
    const auto sheet = loader::parse_sheet(text, source, words("a", "b"));
    RC_ASSERT(sheet.has_value() != has_errors(problems));
    if (!sheet) return;
    for (const loader::Node& row : sheet->rows) RC_ASSERT(row.children.size() == sheet->header.children.size());
  }));
}

TEST_CASE_METHOD(SavedSite, "a cell that is marked as text may look like a date, and a label may be one") {
  const Fleet loaded = with(replaced(replaced(saved_table, "mar-01", "=\"Mar-01\""), "Genève,2", "a | b,2026-01-02"));
  CHECK_THAT(listed(problems), Equals(""));
  CHECK_THAT(described(loaded), Catch::Contains("h1 server main hall=a hall=b row=2026-01-02\n  h1 compute Mar-01 "));
}

TEST_CASE_METHOD(SavedSite, "labels are the same in the fleet file, its table and a selector") {
  const Fleet loaded = with(
      replaced(saved_table, "label.hall", "LABEL.BÂTIMENT"), std::string{site} + R"(pods:
  - {name: h0, platform: server, labels: {Ba)" + "\u0302timent: Zu\u0308rich" +
                                                                 R"(}, devices: [{role: compute, name: h0, bmc: h0}]}
)");
  CHECK_THAT(listed(problems), Equals(""));
  CHECK(loaded.pods().at(0).labels == std::vector<Label>{{"Bâtiment", "Zürich"}});
  CHECK(loaded.pods().at(1).labels.at(0) == Label{"Bâtiment", "Zürich"});
  CHECK(select_pods(loaded, {.labels = {"bâtiment = ZU\u0308RICH"}}) == std::vector{PodId{0}, PodId{1}});
}

TEST_CASE_METHOD(SavedSite, "a fleet file with anchors, capitals and stray spaces means what the table does") {
  const std::string text = replaced(site, "devices_from: devices.csv\n", R"(x-shared:
  tray: &tray {role: Compute, rack: 010}
pods:
  - name: p1
    platform: RACK
    scheduler: Main
    labels: {hall: " Zürich ", row: 1.10}
    devices:
      - {<<: *tray, name: c1, bmc: 10.0.0.1, os: c1, serial: 00123}
      - {<<: *tray, name: c2, bmc: 10.0.0.2, os: c2, serial: 1660123000002, state: REPAIR}
      - {<<: *tray, role: switch, name: s1, os: s1, serial: 12E34}
  - name: h1
    platform: server
    labels: {hall: Genève, row: 2}
    devices: [{<<: *tray, name: h1, rack: mar-01, bmc: h1-bmc}]
)");
  for (const std::string& bytes :
       {text, everywhere(text, " ", "\u00a0"), widened(everywhere(text, "\n", "\r"), 2, 0)}) {
    CHECK_THAT(described(with("", bytes)), Equals(meaning));
    CHECK_THAT(listed(problems), Equals(""));
  }
}

TEST_CASE_METHOD(SavedSite, "a site's name goes to no shell, and may have accents") {
  CHECK(with(saved_table, std::string{site} + "name: Zu\u0308rich Nord\n").name == "Zürich Nord");
  CHECK_THAT(listed(problems), Equals(""));
}

TEST_CASE("a key is spelt one way, and one that only holds anchors begins with x-") {
  const auto [text, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"Staging: after-drain\n", "did you mean `staging`?"},
      {"x-limits: {failed_pods: 1}\n", "unknown key `x-limits`"},
      {"defaults: &bake 1h\n", "as `x-defaults`"},
      {"x-a: &a {faild_pods: 1}\nlimits: {<<: *a}\n", ":2:10: error: unknown key `faild_pods`"},
      {"drain: {deadline: 30}\n", "a duration needs a unit"},
  }));
  Problems problems;
  parse_policy("format: 1\n" + text, "p.yaml", problems);
  check_only_problem(problems, {cause});
}

TEST_CASE_METHOD(SiteFolder, "podwave's words may be in any case in a policy, a profile and a release") {
  const Policy policy =
      parse_policy("format: 1\nstaging: After-Drain\ngates: {performance: OFF}\n", "p.yaml", problems);
  CHECK(policy.staging == Staging::after_drain);
  CHECK_FALSE(policy.performance.is_on);

  const Profile profile = parse_profile(
      "format: 1\nname: small\nextends: Rack\nroles: {switch: None, compute: {components: {hmc: {in_band: True}}}}\n",
      "small.yaml", profiles, nullptr, problems);
  CHECK(profile.role(Role::switch_tray) == nullptr);
  CHECK(profile.component("compute.hmc")->in_band);

  const Release loaded =
      release("format: 1\nname: 2026.10\nplatforms: {RACK: {compute.driver: {version: 1.10, packages: [a=1.10]}}}\n");
  CHECK(loaded.name == "2026.10");
  CHECK(loaded.targets.at(0).platform == "rack");
  CHECK(loaded.targets.at(0).wanted_versions() == std::vector{"1.10"s});
  CHECK_THAT(listed(problems), Equals(""));
}

}  // namespace
}  // namespace podwave::test
