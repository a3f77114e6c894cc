// scan_twin RELEASE, in a lab's folder. Scans an in-process twin of the lab into the lab's database, which gives
// `podwave plan --no-scan` a stored scan of a fleet that is too large to serve over sockets.
#include <cstdio>
#include <span>

#include "cli/app/planning.hpp"
#include "cli/app/twin.hpp"
#include "db/sightings_by_scan.hpp"
#include "plans/selector.hpp"

namespace podwave::bench {
namespace {

/// A twin of only so many at a time keeps the memory small.
constexpr std::size_t pods_at_once = 1000;

void scan_twin(const std::string& release_file) {
  cli::Site site{NamedFiles::unchecked};
  const Release release = site.draft_release(release_file, NamedFiles::unchecked);
  const Policy policy;
  const std::vector<PodId> pods = select_pods(site.fleet(), {});
  for (std::span left{pods}; !left.empty();) {
    const auto some = left.first(std::min(left.size(), pods_at_once));
    left = left.subspan(some.size());
    const PlanRequest request{site.fleet(), site.profiles(), release, policy, {some.begin(), some.end()}};
    const auto twin = cli::make_twin(request, {}, {.faults = emulator::Faults::none}, site.now());
    const Observations observations = cli::scan(*twin, site.profiles(), devices_to_read(request));
    cli::require_read(site.fleet(), observations, "the scan is not whole");
    auto writing = site.database().transaction(db::Transaction::Mode::write);
    for (const auto& [device, seen] : observations)
      db::record_scan(site.database(), site.fleet()[device].name, seen, site.now());
    writing.commit();
  }
}

}  // namespace
}  // namespace podwave::bench

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw podwave::InputError{"usage: scan_twin RELEASE"};
    podwave::bench::scan_twin(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
