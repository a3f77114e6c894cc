#include <catch2/catch.hpp>

#include "tests/plans/import/support.hpp"

namespace podwave::test {
namespace {

using namespace importing;
using Catch::Contains;

/// Two racks, as an operator has written and annotated them.
struct TwoRacks : ImportSite {
  explicit TwoRacks(const std::string& more = "")
      : ImportSite{std::string{bare_fleet} + more + "devices_from: devices.csv\n"} {
    write_file(folder / "devices.csv",
               "name,role,pod,platform,bmc,os,serial,state,pin,label.power,Notes\n"
               "a1,compute,pa,rack,a1-bmc,,S1,repair,2026.01,m1,fan\n"
               "a2,compute,pa,,a2-bmc,,S2,,,m2,\n"
               "as,switch,pa,,,as,,,,,\n"
               "b[1-2],compute,pb,rack,b[1-2]-bmc,,,,,m3,\n"
               "bs,switch,pb,,,bs,,,,,\n");
  }
};

const MappingFlags for_new_nodes{.defaults = {{Column::platform, {"rack"}}, {Column::bmc, {"compute={name}-bmc"}}}};

TEST_CASE("a refresh keeps all that the source does not speak of") {
  const TwoRacks site;
  const Imported imported = site.csv("name,serial,state,label.row\nA1,S9,Active,r7\nb2,,,\n");
  CHECK(imported.changes == Names{"a1 serial S1>S9", "pa label.row >r7"});
  CHECK(site.table() ==
        "name,role,pod,platform,bmc,os,serial,state,pin,label.power,label.row,Notes\n"
        "a1,compute,pa,rack,a1-bmc,,S9,repair,\"=\"\"2026.01\"\"\",m1|m2,r7,fan\n"
        "a2,compute,pa,rack,a2-bmc,,S2,,\"=\"\"2026.01\"\"\",m1|m2,r7,\n"
        "as,switch,pa,rack,,as,,,\"=\"\"2026.01\"\"\",m1|m2,r7,\n"
        "b1,compute,pb,rack,b1-bmc,,,,,m3,,\n"
        "b2,compute,pb,rack,b2-bmc,,,,,m3,,\n"
        "bs,switch,pb,rack,,bs,,,,m3,,\n");
  CHECK(imported.findings.lacking == Names{"a2", "b1", "as", "bs"});
  CHECK_THAT(listed(imported.findings.notes), Contains("a1: active in the source, but kept as `repair`"));
}

TEST_CASE("a source takes hardware out of service by itself, and puts it back only when told to") {
  const TwoRacks site;
  const std::string text = "name,state\na1,active\na2,Failed\nb1,planned\n";
  CHECK(site.csv(text).changes == Names{"a2 state active>repair", "b1 state active>absent"});
  CHECK(site.csv(text, {.overwrite = {"state"}}).changes == Names{"a1 state repair>active"});
}

TEST_CASE("a default replaces what the table has only when told to") {
  const TwoRacks site;
  MappingFlags flags{.defaults = {{Column::bmc, {"{name}.oob"}}}, .labels = {"power=m9"}};
  const Imported kept = site.csv("name\nb1\n", flags);
  CHECK(kept.changes.empty());
  CHECK_THAT(listed(kept.findings.notes),
             Contains("b1: the table's bmc is kept") && Contains("pb: the table's label.power"));
  flags.overwrite = {"bmc", "label.power"};
  CHECK(site.csv("name\nb1\n", flags).changes == Names{"b1 bmc b1-bmc>b1.oob", "pb label.power m3>m9"});
}

TEST_CASE("a source's label replaces the pod's, also on rows that the source lacks") {
  CHECK(TwoRacks{}.csv("name,label.power\na1,m7\n").changes == Names{"pa label.power m1|m2>m7"});
}

TEST_CASE("devices go only when pruned") {
  const TwoRacks site;
  const std::string text = "name\na[1-2]\nas\nb1\nbs\n";
  CHECK(site.csv(text).changes.empty());
  CHECK(site.csv(text, {}, true).changes == Names{"-b2"});
}

TEST_CASE("a renamed device clashes with its former self until that is pruned") {
  const TwoRacks site;
  const std::string text = "name,role,pod,bmc\na[1-2],,,\nas,,,\nb1,,,\nb3,compute,pb,b2-bmc\nbs,,,\n";
  CHECK_THROWS_WITH(site.csv(text), Contains("if they were renamed, add --prune"));
  CHECK(site.csv(text, {}, true).changes == Names{"+b3", "-b2"});
}

TEST_CASE("a pod that is renamed keeps its switch trays, its pin and its labels") {
  const TwoRacks site;
  CHECK(site.csv("name,pod\na[1-2],new\n").changes == Names{"a1 pod pa>new", "a2 pod pa>new", "as pod pa>new"});
  CHECK_THAT(site.table(), Contains("as,switch,new,rack,,as,,,\"=\"\"2026.01\"\"\",m1|m2,"));
}

TEST_CASE("switch trays are never left in a pod whose compute trays have moved away") {
  const TwoRacks site;
  CHECK_THROWS_WITH(site.csv("name,pod\na1,x\na2,y\n"), Contains("pa: it would have switch trays"));
  CHECK_THROWS_WITH(site.csv("name,pod\na[1-2],x\nas,pa\n"), Contains("pa: it would have switch trays"));
}

TEST_CASE("an empty slot holds no switch tray back, and goes with its pod") {
  const TwoRacks site;
  site.csv("name,state\nb2,absent\n");
  CHECK_THROWS_WITH(site.csv("name,pod\nb1,new\nbs,pb\n"), Contains("pb: it would have switch trays"));
  SECTION("if the source lacks it") {
    site.csv("name,pod\nb1,new\n");
    CHECK(site.pods() == "pa: a1 a2 as; new: b1 b2 bs");
  }
  SECTION("unless the source keeps it") {
    site.csv("name,pod\nb1,new\nb2,pb\n");
    CHECK(site.pods() == "pa: a1 a2 as; pb: b2; new: b1 bs");
  }
}

TEST_CASE("no import makes a pod of switch trays alone") {
  const TwoRacks site{"pods:\n  - {name: ph, platform: rack, devices: [{role: switch, name: hs, os: hs}]}\n"};
  const auto is_refused = Contains("it would have switch trays or shelves but no compute tray");
  CHECK_THROWS_WITH(site.csv("name,pod\nas,other\n"), is_refused);
  CHECK_THROWS_WITH(site.csv("name,role,pod,platform,os\ncs,switch,pc,rack,cs\n"), is_refused);
  CHECK_THROWS_WITH(site.csv("name,state\nb[1-2],absent\n"), is_refused);
  CHECK_NOTHROW(site.csv("name,state\nb[1-2],absent\nbs,absent\n"));
}

TEST_CASE("devices of the fleet file itself are not duplicated, and each disagreement is named") {
  const TwoRacks site{
      "pods:\n  - {name: ph, platform: rack, labels: {row: r1}, devices: [{role: compute, name: \"h[1-2]\", "
      "bmc: \"h[1-2]-bmc\", serial: \"H[1-2]\"}]}\n"};
  const Imported imported = site.csv(
      "name,role,pod,bmc,serial,label.row\nh1,compute,PH,H1-BMC:443,h1,r1\nh2,compute,pb,other,H9,r2\n"
      "h3,compute,ph,h3-bmc,,\nb1,,ph,,,\na[1-2],,,,,\nas,,,,,\nb2,,,,,\nbs,,,,,\n",
      {}, true);
  CHECK(imported.changes.empty());
  CHECK(listed(imported.findings.disagreements) ==
        "h2: bmc is h2-bmc there, and other in the source\n"
        "h3, b1: in the pod ph in the source, but not there\n"
        "h2: label.row is r1 there, and r2 in the source\n"
        "h2: pod is ph there, and pb in the source\n"
        "h2: serial is H2 there, and H9 in the source\n");
}

TEST_CASE("a block is the pod whose trays it has, whatever it is called") {
  const TwoRacks site;
  const std::string text = GENERATE(as<std::string>{}, "BlockName=x Nodes=a[1-2]\nBlockName=y Nodes=b[1-2]\n",
                                    "BlockName=pb Nodes=a[1-2]\nBlockName=pa Nodes=b[1-2]\n",
                                    "BlockName=x Nodes=a1\nBlockName=y Nodes=a2\nBlockName=z Nodes=b[1-2]\n");
  CHECK(site.slurm(text, {}, true).changes.empty());
}

TEST_CASE("a topology moves and adds nodes, and prunes only nodes and the pods that they leave empty") {
  const TwoRacks site;
  CHECK(site.slurm("BlockName=pa Nodes=a1,b2\nBlockName=pb Nodes=b1,a2\n").changes ==
        Names{"b2 pod pb>pa", "a2 pod pa>pb"});
  const Imported pruned = site.slurm("BlockName=pa Nodes=a1,b2\nBlockName=pc Nodes=c[1-2]\n", for_new_nodes, true);
  CHECK(site.pods() == "pa: a1 as b2; pc: c1 c2");
  CHECK_THAT(listed(pruned.findings.incomplete), Contains("pc: no switch trays"));
}

TEST_CASE("a new block cannot take the name of a pod that another block is") {
  CHECK_THROWS_WITH(TwoRacks{}.slurm("BlockName=x Nodes=a[1-2]\nBlockName=pa Nodes=c[1-2]\n", for_new_nodes),
                    Contains("c1, c2: the block pa has the name of a pod of other devices"));
}

TEST_CASE("patterns give switch trays to the pods that have none") {
  const TwoRacks site;
  MappingFlags flags = for_new_nodes;
  flags.companions[Role::switch_tray] = {"{pod}-s[1-1]"};
  flags.defaults[Column::os] = {"switch={name}.example"};
  const std::string text = "BlockName=pa Nodes=a[1-2]\nBlockName=pc Nodes=c[1-2]\n";
  const Imported imported = site.slurm(text, flags);
  CHECK(imported.changes == Names{"+c1", "+c2", "+pc-s1"});
  CHECK(imported.findings.incomplete.empty());
  CHECK(site.slurm(text, flags).changes.empty());

  flags.companions[Role::switch_tray] = {"s1"};
  CHECK_THROWS_WITH(site.slurm("BlockName=pd Nodes=d[1-2]\nBlockName=pe Nodes=e[1-2]\n", flags),
                    Contains("there twice"));
}

TEST_CASE("a leaf switch moves no node, and is a new pod only if it can be one") {
  const TwoRacks site;
  CHECK(site.slurm("SwitchName=l1 Nodes=a[1-2],b[1-2]\nSwitchName=l2 Nodes=c[1-2]\n", for_new_nodes).changes ==
        Names{"+c1", "+c2"});
  CHECK(site.pods() == "pa: a1 a2 as; pb: b1 b2 bs; l2: c1 c2");
  CHECK_THROWS_WITH(site.slurm("SwitchName=l1 Nodes=a1,b1,d1\n", for_new_nodes),
                    Contains("d1: the switch l1 has devices of several pods"));

  const std::string wide = "SwitchName=l3 Nodes=r[1-2]-c[1-2]\n";
  CHECK_THROWS_WITH(site.slurm(wide, for_new_nodes), Contains("l3: with 4 compute trays where a rack has 2"));
  MappingFlags flags = for_new_nodes;
  flags.defaults[Column::pod] = {"{name:1}"};
  site.slurm(wide, flags);
  CHECK(site.pods().ends_with("r1: r1-c1 r1-c2; r2: r2-c1 r2-c2"));
}

TEST_CASE("servers are a pod each, whatever they are grouped with") {
  const ImportSite site;
  site.slurm(
      "SwitchName=l1 Nodes=h[1-2]\nSwitchName=l2 Nodes=h[2-3]\n",
      {.defaults = {{Column::platform, {"server"}}, {Column::bmc, {"{name}-bmc"}}}, .labels = {"leaf={switch}"}});
  CHECK(site.table() ==
        "name,role,pod,platform,bmc,label.leaf\nh1,compute,h1,server,h1-bmc,l1\nh2,compute,h2,server,h2-bmc,\n"
        "h3,compute,h3,server,h3-bmc,l2\n");
}

TEST_CASE("a topology goes by the scheduler's names, and leaves other schedulers' nodes alone") {
  const ImportSite site{std::string{bare_fleet} + "  infer: {type: none}\n"};
  site.csv("name,role,platform,bmc,node,scheduler\nh1,compute,server,a,gpu1,train\nh2,compute,server,b,,infer\n");
  const MappingFlags flags{.defaults = {{Column::platform, {"server"}}, {Column::os, {"{name}"}}}};
  CHECK(site.slurm("BlockName=x Nodes=gpu[1-2]\n", flags, true).changes == Names{"+gpu2", "h1 os >h1"});
  CHECK_THAT(site.table(), Contains("gpu2,compute,gpu2,server,,gpu2,,train\n"));
  CHECK_THROWS_WITH(site.slurm("BlockName=x Nodes=h2\n"), Contains("not as this node of the scheduler train"));
  CHECK_THROWS_WITH(site.csv("name,role,platform,bmc\nh3,compute,server,c\n"), Contains("give --scheduler"));
}

}  // namespace
}  // namespace podwave::test
