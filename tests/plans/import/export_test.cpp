#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/import/table.hpp"
#include "tests/plans/import/support.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using namespace importing;
using Catch::Contains;

constexpr std::string_view one_server = "name,role,platform,bmc\nh1,compute,server,h1-bmc\n";

TEST_CASE("an export is imported with its own titles and words, and patterns give what it lacks") {
  const ImportSite site;
  const std::string text =
      "Assets, March\r\n\r\nHostname;Kind;OOB IP;Serial;Hall;Owner\r\n"
      "r1-c1;GPU Tray;10.0.0.1/24;007;Z\xc3\xbcrich;me\r\nr1-c2;gpu_tray;10.0.0.2/24;A2;Z\xc3\xbcrich;me\r\n"
      "r1-s1;Fabric;;A3;;me\r\nr1-pdu;PDU;10.0.0.9;A4;;me\r\n";
  const MappingFlags flags{.columns = {"name=hostname", "role=Kind", "bmc=oob ip"},
                           .translations = {"role:fab*=switch", "role:pdu=skip"},
                           .defaults = {{Column::pod, {"{name:1}"}},
                                        {Column::platform, {"rack"}},
                                        {Column::os, {"{name}.example", "switch={name}.mgmt"}}},
                           .labels = {"hall={Hall}"}};
  const Imported first = site.csv(text, flags);
  CHECK(site.table() ==
        "\xef\xbb\xbfname,role,pod,platform,bmc,os,serial,label.hall\n"
        "r1-c1,compute,r1,rack,10.0.0.1,r1-c1.example,\"=\"\"007\"\"\",Z\xc3\xbcrich\n"
        "r1-c2,compute,r1,rack,10.0.0.2,r1-c2.example,A2,Z\xc3\xbcrich\n"
        "r1-s1,switch,r1,rack,,r1-s1.mgmt,A3,Z\xc3\xbcrich\n");
  CHECK_THAT(listed(first.findings.notes), Contains("r1-pdu: left out for the role `PDU`") && Contains("`Owner`"));
  CHECK(site.csv(text, flags).changes.empty());
}

TEST_CASE("what a spreadsheet would convert is written as text, and all reads back the same") {
  for (const std::string text : {"007", "1660123000001", "1.10", "1-2", "12E3", "MAR1", "1-Mar", "TRUE", "=A1", "+1",
                                 "-x", "@x", "'x", "10:30", "10.100.200.123", "=\"a\""}) {
    CAPTURE(text);
    CHECK(as_cell(text).starts_with("\"=\"\""));
  }
  for (const std::string text : {"r1-c01", "10.0.0.1", "e1", "market-1", "A2"}) CHECK(as_cell(text) == text);

  Listing table{.other_titles = {"my, notes"}};
  for (const char* note : {"007", "=A1", "'x'", "=\"a\"", "a,b", "a;b", "say \"hi\"", "two\nlines", "2-Jan"}) {
    Row& row = table.rows.emplace_back(Row{.others = {note}});
    row[Column::name] = fmt::format("0{}", table.rows.size());
  }
  const TableText written = write_table(table);
  const Listing read = read_table("t.csv", written.bytes);
  CHECK(read.other_titles == table.other_titles);
  REQUIRE(read.rows.size() == table.rows.size());
  for (std::size_t at = 0; at < read.rows.size(); ++at) {
    CHECK(read.rows[at].cells == table.rows[at].cells);
    CHECK(read.rows[at].others == table.rows[at].others);
    CHECK(read.rows[at].origin == fmt::format("t.csv:{}", written.lines[at]));
  }
}

TEST_CASE("a bad export imports nothing, and the message names the place in the export") {
  const auto [text, said] = GENERATE(table<std::string, std::string>({
      {"name,role,platform,bmc\n", "has no devices to import"},
      {"host,role,bmc\nh2,compute,a\n", "there is no column `name`"},
      {"name,role,platform,bmc,serial\nh2,compute,server,a,1.66E+12\n",
       "export.csv:2:21: error: `1.66E+12` was rounded"},
      {"name,role,platform,bmc\nh2,compute,server,a\nH2,compute,server,b\n", "H2: it is there twice"},
      {"name,role,platform,bmc\n\n\nh2,compute,server,H1-bmc\n", "export.csv:4: h2: the address"},
      {"name,role,platform,bmc\n\n\nh2,compute,server,H1-bmc\n", "devices.csv:2"},
      {"name,role,platform,bmc\nh2,compute,servre,a\n", "did you mean `server`"},
      {"name,role,platform,bmc\nh 2,compute,server,a\n", "`h 2` cannot be a name"},
      {"name,role,platform,bmc\n,compute,server,a\n", "export.csv:2: the row has no name"},
      {"name,role,platform\nh2,compute,server\n", "h2: no address is known"},
      {"name,platform,bmc\nh2,server,a\n", "h2: no role is known"},
      {"name,role,platform,bmc\nc1,compute,rack,a\n", "c1: no pod is known"},
      {"name,role,pod,bmc\nc1,compute,p1,a\n", "p1: no platform is known"},
      {"name,role,pod,platform,bmc\nc1,compute,p1,rack,a\nc2,compute,p1,server,b\n",
       "the source gives rack and server"},
      {"name,role,pod,platform,bmc\nc[1-2],compute,p1,rack,a\n", "gives 1 value for 2 names"},
  }));
  const ImportSite site;
  site.csv(one_server);
  const std::string before = site.table();
  CHECK_THROWS_WITH(site.csv(text), Contains(said));
  CHECK(site.table() == before);
  CHECK_FALSE(fs::exists(site.folder / "devices.csv.previous"));
}

TEST_CASE("a mapping flag that cannot be honoured is refused") {
  const ImportSite site;
  const auto refuses = [&](const MappingFlags& flags, const std::string& said) {
    CHECK_THROWS_WITH(site.csv(one_server, flags), Contains(said));
  };
  refuses({.columns = {"bmc"}}, "write OURS=THEIRS");
  refuses({.columns = {"serail=x"}}, "did you mean `serial`");
  refuses({.columns = {"os=bmc", "os=name"}}, "given twice");
  refuses({.columns = {"os=OOB"}}, "there is no column `OOB`");
  refuses({.translations = {"role=compute"}}, "write COLUMN:THEIRS=OURS");
  refuses({.defaults = {{Column::os, {"{name"}}}}, "not in pairs");
  refuses({.defaults = {{Column::os, {"{name:0}"}}}}, "counted from 1");
  refuses({.defaults = {{Column::os, {"{nmae}"}}}}, "there is no column `nmae`");
  refuses({.defaults = {{Column::os, {"swich={name}"}}}}, "did you mean `switch`");
  refuses({.defaults = {{Column::rack, {"{pod}"}}}}, "settled after this");
  refuses({.labels = {"hall"}}, "write KEY=VALUE");
  refuses({.overwrite = {"bmc"}}, "no default is given");
}

TEST_CASE("the fleet file gains one line, in its own encoding and line ending, and keeps every other byte") {
  const auto spelt = [](std::string_view text, bool is_utf16) {
    std::string bytes;
    for (const char letter : text) {
      if (letter == '\n') bytes.append("\r").append(is_utf16 ? 1 : 0, '\0');
      bytes.append(1, letter).append(is_utf16 ? 1 : 0, '\0');
    }
    return bytes;
  };
  const bool is_utf16 = GENERATE(false, true);
  const std::string text =
      (is_utf16 ? "\xff\xfe" : "") + spelt(std::string{bare_fleet} + "# no last newline", is_utf16);
  const ImportSite site{text};
  site.csv(one_server);
  CHECK(read_file(site.folder / "fleet.yaml") == text + spelt("\ndevices_from: devices.csv\n", is_utf16));
  CHECK(site.pods() == "h1: h1");
}

TEST_CASE("a fleet file that cannot take a line at its end is left to the operator") {
  const ImportSite site{"{format: 1, schedulers: {a: {type: none}}}\n"};
  CHECK_THROWS_WITH(site.csv(one_server), Contains("add `devices_from: devices.csv` to it yourself"));
}

TEST_CASE("a devices.csv that the fleet file does not name is not overwritten") {
  const ImportSite site;
  write_file(site.folder / "devices.csv", "mine");
  site.csv(one_server);
  CHECK(site.table() == "mine");
  CHECK(site.pods() == "h1: h1");
}

TEST_CASE("the table is written through a link, keeps its rights, and the former one is kept") {
  const ImportSite site{std::string{bare_fleet} + "devices_from: devices.csv\n"};
  write_file(site.folder / "real/table.csv", "name,role,pod,platform,bmc\nh0,compute,h0,server,h0-bmc\n");
  const auto rights = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(site.folder / "real/table.csv", rights);
  fs::create_symlink("real/table.csv", site.folder / "devices.csv");
  const std::string former = site.table();
  site.csv(one_server);
  CHECK(fs::is_symlink(site.folder / "devices.csv"));
  CHECK(fs::status(site.folder / "devices.csv").permissions() == rights);
  CHECK(site.pods() == "h0: h0; h1: h1");
  CHECK(read_file(site.folder / "devices.csv.previous") == former);
}

TEST_CASE("an edit that is made while the import waits for an answer is not overwritten") {
  const ImportSite site;
  site.csv(one_server);
  const SiteFiles files{site.folder / "fleet.yaml"};
  const std::string edited = GENERATE("devices.csv", "fleet.yaml");
  write_file(site.folder / edited, read_file(site.folder / edited) + "\n");
  const std::string before = site.table();
  CHECK_THROWS_WITH(files.replace_table("new"), Contains("has changed meanwhile"));
  CHECK(site.table() == before);
}

}  // namespace
}  // namespace podwave::test
