#include <catch2/catch.hpp>

#include "plans/import/hostlist.hpp"
#include "tests/plans/import/support.hpp"

namespace podwave::test {
namespace {

using namespace importing;
using Catch::Contains;

struct SlurmFolder : ScratchFolder {
  /// "node@group" each.
  [[nodiscard]] std::string read(TopologyChoice choice = {}) const {
    choice.path = path() / choice.path;
    const Listing listing = read_slurm(choice, {});
    std::string text;
    for (const Row& row : listing.rows) {
      text.append(text.empty() ? "" : " ").append(row[Column::name]).append("@");
      if (row.group) text += listing.groups.at(*row.group).name;
    }
    return text;
  }
};

constexpr std::string_view several = R"(---
- topology: net
  cluster_default: true
  tree:
    switches:
      - {switch: root, children: "s[1-2]"}
      - switch: s1
        nodes: n[1-2]
      - switch: s2
        nodes: n[2-3]
- topology: nvl
  block:
    block_sizes: [2, 4]
    blocks:
      - block: b1
        nodes: n[1-2]
      - block: spare
- topology: plain
  flat: true
- topology: loop
  ring: {rings: [{ring: r0, nodes: n1}]}
)";

TEST_CASE("hostlists expand by Slurm's rules") {
  CHECK(expand_hostlist("g[08-10,7],x") == Names{"g08", "g09", "g10", "g7", "x"});
  CHECK(expand_hostlist("g[009-10]") == Names{"g009", "g010"});
  CHECK(expand_hostlist("r[1-2]_b[0-1]") == Names{"r1_b0", "r1_b1", "r2_b0", "r2_b1"});
  CHECK(expand_hostlist(",a,, b,") == Names{"a", "b"});
  CHECK(expand_hostlist("g[1-2]-ib") == Names{"g1-ib", "g2-ib"});
  CHECK(expand_hostlist("").empty());
  CHECK_THROWS_WITH(expand_hostlist("g[3-1]"), Contains("3-1 runs backwards"));
  CHECK_THROWS_WITH(expand_hostlist("g[0-65536]"), Contains("at most 65,536"));
  CHECK_THROWS_WITH(expand_hostlist("g[0-9999]x[0-9999]"), Contains("more than 1,000,000"));
  for (const char* bad : {"g[1-2", "g1]", "g[]", "g[1-]", "g[a-b]", "g[[1]]"}) CHECK_THROWS(expand_hostlist(bad));
}

TEST_CASE("topology.conf is read with its comments, continued lines, letter case, quotes and includes") {
  const SlurmFolder folder;
  write_file(folder / "topology.conf",
             "# two racks\r\nblockname = b1   NODES=n[1-2],\\  # more below\r\nn3,n1 # n4\r\n\r\n"
             "INCLUDE more/first.conf\r\nBlockSizes=2,4\r\nBlockName=empty");
  write_file(folder / "more/first.conf", "BlockName=b2 \\\n  Nodes=\"n5 n6\"\nInclude second.conf\n");
  write_file(folder / "second.conf", "BlockName=b3 Nodes=n7\n");
  CHECK(folder.read() == "n1@b1 n2@b1 n3@b1 n5@b2 n6@b2 n7@b3");
}

TEST_CASE("a mistake in topology.conf is refused with its line") {
  const auto [text, said] = GENERATE(table<std::string, std::string>({
      {"BlockName=a Nodes=n[1-4]\nBlockName=b Nodes=n[3-6]", "conf:2: n[3-4] of the block b is also in a"},
      {"BlockName=a Nodes=n1\nBlockName=a Nodes=n2", "conf:2: there is already a block a"},
      {"BlockName=a Nodes=n1\nSwitchName=s Nodes=n2", "conf:2: a topology has blocks or switches"},
      {"\nBlockName=a Node=n1", "conf:2: unknown key `Node`; did you mean `Nodes`"},
      {"BlockName=a Nodes=n1, n2", "conf:1: `n2` is not KEY=VALUE"},
      {"BlockName= Nodes=n1", "`BlockName` has no value"},
      {"BlockName=a Nodes=n1 Nodes=n2", "`Nodes` is given twice"},
      {"BlockName=a Nodes=\"n1", "a quote is not closed"},
      {"BlockName=a Nodes=n[1-", "a `[` has no `]`"},
      {"SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=n1", "the switch s2 is not defined"},
      {"SwitchName=top Switches=top Nodes=n1", "both nodes and switches"},
      {"Include topology.conf", "has been read already"},
      {"Include gone.conf", "cannot read"},
      {"Include *.conf", "takes no `*`"},
  }));
  const SlurmFolder folder;
  write_file(folder / "topology.conf", text);
  CHECK_THROWS_WITH(folder.read(), Contains(said));
}

TEST_CASE("of topology.yaml's topologies, the one of blocks is taken unless another is named") {
  const SlurmFolder folder;
  write_file(folder / "topology.yaml", several);
  CHECK(folder.read() == "n1@b1 n2@b1");
  CHECK(folder.read({.topology = "net"}) == "n1@s1 n2@ n3@s2");
  CHECK_THROWS_WITH(folder.read({.topology = "plain"}), Contains("neither blocks nor a tree"));
  CHECK_THROWS_WITH(folder.read({.topology = "nvll"}), Contains("did you mean `nvl`"));

  const std::string second = std::string{several} + "- topology: other\n  block: {blocks: [{block: o, nodes: n9}]}\n";
  write_file(folder / "topology.yaml", second);
  CHECK_THROWS_WITH(folder.read(), Contains("choose a topology with --topology"));
  write_file(folder / "topology.yaml", second + "  cluster_default: true\n");
  CHECK(folder.read() == "n9@o");

  write_file(folder / "topology.yaml", replaced(several, "b1\n        nodes", "b1\n        node"));
  CHECK_THROWS_WITH(folder.read(), Contains("topology.yaml:16:9") && Contains("did you mean `nodes`"));
}

TEST_CASE("a topology.conf that Slurm ignores is imported only on request") {
  const SlurmFolder folder;
  write_file(folder / "topology.conf", "BlockName=old Nodes=n1\n");
  CHECK_THROWS_WITH(folder.read({.topology = "nvl"}), Contains("only with topology.yaml"));
  write_file(folder / "topology.yaml", several);
  CHECK(folder.read() == "n1@b1 n2@b1");
  CHECK_THROWS_WITH(folder.read({.path = "topology.conf"}), Contains("Slurm ignores"));
  CHECK(folder.read({.path = "topology.conf", .ignores_yaml = true}) == "n1@old");
}

}  // namespace
}  // namespace podwave::test
