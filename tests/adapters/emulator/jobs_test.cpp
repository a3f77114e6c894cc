#include <algorithm>
#include <set>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/devices/services/host_list.hpp"
#include "adapters/emulator/job_queue.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

std::string jobs(Rack& rack, const std::string& format, const std::string& options = "") {
  const auto output = rack.run("login", fmt::format("squeue -a -h -t RUNNING,COMPLETING -o '{}' {}", format, options));
  REQUIRE(output.status == 0);
  return output.out;
}

/// Every pod is always busy, and every job is alike.
SiteSpec site_with_jobs(std::size_t pods, std::size_t pods_each, Duration length, std::size_t trays = 2) {
  SiteSpec spec = small_site(pods, trays);
  spec.jobs = JobMix{1, pods_each, pods_each, length, length};
  return spec;
}

TEST_CASE("a node that is busy from the start shows as a job without a time limit until it is cancelled") {
  SiteSpec spec = small_site();
  spec.pods[0].devices[1].busy_for = 10h;
  Rack rack(spec);
  CHECK(jobs(rack, "%A|%i|%L|%N") == "1001|1001|UNLIMITED|a2\n");
  CHECK(jobs(rack, "%A", "-w a1").empty());
  CHECK(jobs(rack, "%A", "-w a[1-2]") == "1001\n");
  CHECK(rack.run("login", "squeue -h -t PENDING -o %A").out.empty());

  CHECK(rack.run("login", "scancel 7").status == 0);
  CHECK(rack.site().job_ledger().jobs_interrupted == 0);
  CHECK(rack.run("login", "scancel 1001").status == 0);
  CHECK(jobs(rack, "%A").empty());
  CHECK(rack.site().job_ledger().jobs_interrupted == 1);
}

TEST_CASE("squeue, sinfo and scancel refuse what they do not understand") {
  Rack rack;
  for (const char* command :
       {"squeue -h -t R -o %A -w nobody", "squeue -h -t R -o %Z", "squeue -h -t R -o %", "squeue -h -t IDLE -o %A",
        "squeue -t R -o %A", "sinfo -h -t drain -o %N", "sinfo -h -N -t idle -o %N", "scancel", "scancel one"}) {
    CAPTURE(command);
    CHECK(rack.run("login", command).status == 1);
  }
}

TEST_CASE("the time that a job has left is spelt as Slurm spells it") {
  Rack rack(site_with_jobs(2, 2, 26h));
  CHECK(jobs(rack, "%L|%N") == "1-02:00:00|a[1-2],b[1-2]\n");
  rack.wait(23h + 1s);
  CHECK(jobs(rack, "%L") == "2:59:59\n");
  rack.wait(2h + 55min);
  CHECK(jobs(rack, "%L") == "4:59\n");
}

TEST_CASE("sinfo lists the nodes that are drained or down, with their reasons") {
  Rack rack(small_site(1, 3));
  rack.drain("a1", "bad fan");
  rack.reboot("a3");
  CHECK(rack.run("login", "sinfo -a -h -N -t drain,down,fail -o '%N|%E'").out ==
        "a1|bad fan\na3|Node unexpectedly rebooted\n");
}

TEST_CASE("a folded host list expands to the same names") {
  const std::vector<std::string_view> names{"login", "r1-c08", "r1-c09", "r1-c10", "r1-c12", "n9", "n10", "n011", "x7"};
  CHECK(fold_host_list(names) == "login,r1-c[08-10,12],n[9-10,011],x7");
  CHECK(expand_host_list(fold_host_list(names)) == Words(names.begin(), names.end()));
}

TEST_CASE("a site with a job mix starts about as busy as asked, and stays so") {
  SiteSpec spec = small_site(26, 1);
  spec.jobs = JobMix{.busy = 0.75, .most_pods = 6};
  spec.seed = GENERATE(range(1U, 11U));
  Rack rack(spec);
  for (int look = 0; look < 5; ++look, rack.wait(17h)) {
    // The share is 19.5 pods. Any job starts while at most 15 are busy, and a job of 6 reaches at most 1.5 beyond it.
    const auto busy = std::ranges::count(jobs(rack, "%N"), '1');
    CHECK(busy >= 16);
    CHECK(busy <= 21);
  }
}

TEST_CASE("the same jobs come whichever pods are free, and small ones overtake large ones") {
  const auto lengths_started = [](const std::vector<std::size_t>& free, std::size_t rounds) {
    JobQueue queue({.busy = 1, .most_pods = 8}, 5, 8, 8);
    std::set<std::pair<std::size_t, Duration>> started;
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const auto& job : queue.take(free, 0)) started.emplace(job.pods.size(), job.length);
    }
    return started;
  };
  const auto on_few = lengths_started({2, 5, 6}, 5);
  const auto on_all = lengths_started({0, 1, 2, 3, 4, 5, 6, 7}, 200);
  CHECK(on_few.size() >= 3);
  CHECK(on_few.rbegin()->first <= 3);
  CHECK(on_all.begin()->first == 1);
  CHECK(on_all.rbegin()->first == 8);
  CHECK(std::ranges::includes(on_all, on_few));
}

TEST_CASE("a drained pod gets no job, and gets one the moment that enough of it is back") {
  SiteSpec spec = site_with_jobs(1, 1, 1h, 18);
  spec.min_healthy_gpus = 0.88;
  Rack rack(spec);
  rack.drain("a[1-18]");
  rack.wait(2h);
  rack.resume("a[1-15]");
  CHECK(jobs(rack, "%N").empty());
  rack.resume("a[16-17]");
  CHECK(jobs(rack, "%L|%N") == "1:00:00|a[1-17]\n");
}

TEST_CASE("the ledger counts a drain until its first disruptive step, and the idle part from the job's end") {
  Rack rack(site_with_jobs(2, 1, 3h));
  rack.drain("a[1-2]");
  rack.drain("b[1-2]", "someone else's");
  rack.wait(4h);
  CHECK(rack.site().job_ledger().gpu_time_idle == 8 * 1h);
  rack.wait(1h);
  SECTION("a step") {
    rack.run("a1", health_check);
  }
  SECTION("a return without one") {
    rack.resume("a[1-2]");
  }
  rack.wait(10h);
  const JobLedger ledger = rack.site().job_ledger();
  CHECK(ledger.gpu_time_draining == 8 * 5h);
  CHECK(ledger.gpu_time_idle == 8 * 2h);
  CHECK(ledger.jobs_interrupted == 0);
}

TEST_CASE("a job that is hurt counts once, and ends on all its pods when it loses a tray") {
  Rack rack(site_with_jobs(2, 2, 10h));
  rack.run("a1", health_check);
  CHECK(rack.site().job_ledger().jobs_interrupted == 1);
  CHECK_FALSE(jobs(rack, "%A").empty());
  rack.power("a2", "ForceOff");
  CHECK(jobs(rack, "%A").empty());
  CHECK(rack.site().job_ledger().jobs_interrupted == 1);
}

TEST_CASE("a job that starts on different drivers is counted") {
  const bool is_mixed = GENERATE(true, false);
  SiteSpec spec = site_with_jobs(2, 2, 1h, 1);
  if (is_mixed) spec.pods[1].devices[0].running = std::make_shared<Versions>(Versions{{"driver", "1.2.3"}});
  Rack rack(spec);
  rack.wait(150min);
  CHECK(rack.site().job_ledger().jobs_on_mixed_drivers == (is_mixed ? 2 : 0));
}

TEST_CASE("jobs alone do not keep virtual time going") {
  const auto runtime = io::make_virtual_runtime(*parse_instant("2026-03-01T12:00:00Z"));
  const auto site = make_site(*runtime, site_with_jobs(2, 1, 1h));
  site->job_ledger();
  io::Signal never;
  CHECK_THROWS_AS(runtime->complete(never.wait()), std::logic_error);
  runtime->shutdown();
}

TEST_CASE("each limit is held by itself, in pods and in GPUs, and others' drains spend it") {
  SiteSpec spec = small_site(4);
  spec.down_limits = {{"power=1", {"a", "b"}, 1, 16}, {"power=2", {"c", "d"}, 2, GENERATE(std::size_t{15}, 16U)}};
  Rack rack(spec);
  rack.drain("a1", "bad fan");
  rack.drain("c[1-2]");
  CHECK(rack.violations().empty());
  rack.drain("d[1-2]");
  const std::size_t by_gpus = spec.down_limits[1].most_gpus < 16 ? 1 : 0;
  CHECK(rack.violations().size() == by_gpus);
  rack.drain("b[1-2]");
  REQUIRE(rack.violations() == Words(by_gpus + 1, "limit-exceeded"));
  CHECK_THAT(rack.site().violations().back().detail, Catch::Contains("power=1"));
}

}  // namespace
}  // namespace podwave::emulator::testing
