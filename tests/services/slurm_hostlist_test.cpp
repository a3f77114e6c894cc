#include <catch2/catch.hpp>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/hostlist.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

/// Sorted, since Slurm has an order of its own for three ranges. Empty if the hostlist is refused.
std::vector<std::string> ours(const std::string& hostlist) {
  try {
    auto hosts = importing::expand_hostlist(hostlist);
    std::ranges::sort(hosts);
    return hosts;
  } catch (const InputError&) {
    return {};
  }
}

std::vector<std::string> slurms(const std::string& hostlist) {
  // It asks no daemon, but without settings it would look for a cluster in the DNS.
  const ScratchFolder folder;
  write_file(folder / "slurm.conf", "ClusterName=none\nSlurmctldHost=localhost\n");
  const Finished shown = Process{
      {"env", "SLURM_CONF=" + (folder / "slurm.conf").string(), "scontrol", "show", "hostnames",
       hostlist}}.wait();
  if (!shown.err.empty()) return {};
  const auto lines = split(trim(shown.out), '\n');
  std::vector<std::string> hosts{lines.begin(), lines.end()};
  std::ranges::sort(hosts);
  return hosts;
}

TEST_CASE("hostlists expand to the hosts that the real scontrol shows") {
  if (Process{{"sh", "-c", "command -v scontrol"}}.wait().status != 0) {
    skip("scontrol is not in PATH; as root, run `scripts/install-packages slurm`");
    return;
  }
  for (const char* good : {"gpu[001-018]", "gpu[0-64,128]", "g[08-11]", "g[8-011]", "g[001-10]", "g[98-102]",
                           "g[1,01,001]", "rack[0-3]_blade[00-11]", "a[1-2]b[3-4]c[5-6]", "a[1-2][3-4]", "a,,b c",
                           "a[1-2],b7,c[3]", "[1-3]", "n01[0-2]", "n.x-[0000-1023]"}) {
    CAPTURE(good);
    CHECK_FALSE(ours(good).empty());
    CHECK(ours(good) == slurms(good));
  }
  for (const char* bad : {"g[3-1]", "g[1,,2]", "g[]", "g[x-y]", "g[0-65536]", "g[[1-2]]"}) {
    CAPTURE(bad);
    CHECK(slurms(bad).empty());
    CHECK(ours(bad).empty());
  }
}

}  // namespace
}  // namespace podwave::test
