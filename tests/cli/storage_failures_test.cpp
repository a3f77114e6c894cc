#include <csignal>
#include <fstream>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "db/connection.hpp"
#include "tests/cli/support/answers.hpp"
#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// One rack, which is to be updated.
struct Rack {
  Rack() { lab.plan(); }

  void pass(Duration duration) const {
    const Instant end = site_time(lab) + duration;
    eventually("site time to pass", [&] { return site_time(lab) > end; });
  }

  /// Leaves the rollout half done, and all of it in the database's main file.
  void interrupt_at(std::string_view effect) {
    const auto controller = lab.start(apply_new_plan);
    devices.await(effect);
    controller->signal(SIGINT);
    REQUIRE(controller->wait().status == 130);
  }

  void check_refused_and_untouched(const std::string& complaint) const {
    const std::string before = read_file(lab / "podwave.db");
    for (const Words& command :
         {apply_new_plan, Words{"serve", "--no-page"}, Words{"stop", "--reason", "x"}, Words{"scan"}}) {
      const Finished finished = lab.run(command);
      INFO(command.front() << ": " << finished.err);
      CHECK(finished.status == 1);
      CHECK_THAT(finished.err, Contains("podwave.db") && Contains(complaint));
      CHECK((read_file(lab / "podwave.db") == before));
    }
  }

  LabOperator lab{"gb300-nvl72=1"};
  Process& devices = lab.serve();
};

void limit_file_size(const Process& process, rlim_t bytes) {
  const rlimit limit{bytes, RLIM_INFINITY};
  REQUIRE(prlimit(process.id(), RLIMIT_FSIZE, &limit, nullptr) == 0);
}

TEST_CASE_METHOD(Rack, "while writes fail nothing is sent, and the rollout goes on by itself afterwards", "[long]") {
  const bool is_served = GENERATE(false, true);
  const auto controller = lab.start(is_served ? Words{"serve", "--no-page"} : apply_new_plan);
  if (is_served) controller->await("Controlling");
  const auto follower = is_served ? lab.start(apply_new_plan) : nullptr;
  devices.await(" flash p001-c09");
  // Its own output stays below this, and every page of the database's log is beyond it.
  limit_file_size(*controller, 64 << 10);
  controller->await("Cannot write podwave.db: disk I/O error");

  // In this time the flashes end, and each tray would have been cycled.
  pass(std::chrono::minutes{5});
  const std::size_t seen = devices.out().size();
  pass(std::chrono::minutes{40});
  CHECK_THAT(devices.out().substr(seen), !Contains(" aux-cycle ") && !Contains(" upload ") && !Contains(" resume "));

  limit_file_size(*controller, RLIM_INFINITY);
  CHECK((is_served ? follower : controller)->wait().status == 0);
  lab.check_updated_once();
  CHECK(lab.ask({"audit", "verify"}).at("intact") == true);
}

TEST_CASE_METHOD(Rack, "a rollout waits out a full disk", "[long]") {
  const auto launcher = with_own_mounts(
      R"(cd "$0"; mkdir disk; mount -t tmpfs -o size=80m disk disk; mv podwave.db* disk; ln -s disk/podwave.db .)",
      lab / ".");
  if (!launcher) return;
  const auto controller = start_under(*launcher, lab, apply_new_plan);
  devices.await(" flash p001-c09");
  const auto filler = fmt::format("/proc/{}/root{}", controller->id(), (lab / "disk/filler").string());
  for (std::ofstream file{filler}; file;) file << std::string(4096, 'x') << std::flush;
  controller->await("Cannot write podwave.db: database or disk is full");

  std::filesystem::remove(filler);
  CHECK(controller->wait().status == 0);
  lab.check_updated_once();
}

TEST_CASE_METHOD(
    Rack, "a damaged database is refused and left as it is, and an older backup lets no half-updated pod serve") {
  interrupt_at(" flash p001-c09");
  lab.ask({"backup", "kept.db"});
  interrupt_at(" aux-cycle p001-c09");

  const std::string sound = read_file(lab / "podwave.db");
  std::size_t unread_page = 0;
  db::Connection{lab / "podwave.db"}
      .query("SELECT rootpage FROM sqlite_schema WHERE name = 'events_by_pod'")
      .next(unread_page);
  REQUIRE(unread_page > 0);
  for (const std::string& damaged : {std::string{sound}.replace((unread_page - 1) * 4096, 4096, 4096, 'x'),
                                     std::string{sound}.replace(0, 100, 100, 'x'), sound.substr(0, sound.size() / 2)}) {
    write_file(lab / "podwave.db", damaged);
    check_refused_and_untouched("damaged");
  }

  for (const char* file : {"podwave.db", "podwave.db-wal", "podwave.db-shm"}) std::filesystem::remove(lab / file);
  std::filesystem::copy(lab / "kept.db", lab / "podwave.db");
  // The backup knows neither that the hosts are off nor all that was installed, so the pod may end in quarantine.
  const int status = lab.run(apply_new_plan).status;
  CHECK((status == 0 || status == 3 || status == 4));
  const auto versions = versions_in(lab.holdings());
  const bool is_whole = versions == versions_in(lab.as_in("new", 0)) || versions == versions_in(lab.as_in("old", 0));
  const Words drained = lab.out_of_service();
  CHECK(
      (is_whole || std::ranges::count_if(drained, [](const auto& name) { return name.starts_with("p001-c"); }) == 18));
}

TEST_CASE_METHOD(Rack, "a database from a newer podwave is refused and left as it is") {
  db::Connection{lab / "podwave.db"}.run_script("PRAGMA user_version = 99");
  check_refused_and_untouched("a newer podwave wrote it");
  CHECK(lab.holdings() == lab.as_in("old", 0));
}

}  // namespace
}  // namespace podwave::test
