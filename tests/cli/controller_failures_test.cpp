#include <algorithm>
#include <csignal>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/random.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"
#include "tests/cli/support/launching.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

TEST_CASE("kill -9, again and again until the rollout ends, flashes nothing twice", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& devices = lab.serve();
  lab.plan();
  const auto effects = [&] { return std::ranges::count(devices.out(), '\n'); };
  Random random{1};
  int kills = 0;
  for (;; ++kills) {
    const auto enough = effects() + 1 + static_cast<long>(random.between(0, 40));
    const auto controller = lab.start(apply_new_plan);
    eventually("more effects", [&] { return effects() >= enough || !controller->is_running(); });
    if (controller->is_running()) controller->signal(SIGKILL);
    const Finished finished = controller->wait();
    if (finished.status == 128 + SIGKILL) continue;
    INFO(finished.err);
    CHECK(finished.status == 0);
    break;
  }
  CHECK(kills >= 3);
  lab.check_updated_once();
  CHECK(lab.ask({"audit", "verify"}).at("intact") == true);
}

TEST_CASE("of controllers that start at once, one acts", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& devices = lab.serve();
  lab.plan();
  const Words serve{"serve", "--no-page"};
  const std::array rivals{lab.start(serve), lab.start(serve), lab.start(serve)};
  const auto is_running = [](const auto& rival) { return rival->is_running(); };
  eventually("all but one to give up", [&] { return std::ranges::count_if(rivals, is_running) <= 1; });
  std::multiset<int> statuses;
  for (const auto& rival : rivals) {
    if (rival->is_running()) {
      rival->await("Controlling");
      rival->signal(SIGINT);
    }
    statuses.insert(rival->wait().status);
  }
  CHECK(statuses == std::multiset{0, 5, 5});

  const auto first = lab.start(apply_new_plan);
  devices.await(" stage p001-c09");
  first->signal(SIGKILL);
  first->wait();
  const std::array appliers{lab.start(apply_new_plan), lab.start(apply_new_plan), lab.start(apply_new_plan)};
  int followers = 0;
  for (const auto& applier : appliers) {
    const Finished finished = applier->wait();
    CHECK(finished.status == 0);
    followers += finished.err.find("following it") != std::string::npos ? 1 : 0;
  }
  CHECK(followers == 2);
  lab.check_updated_once();
}

TEST_CASE("a clock that is set either way under a rollout changes no wait and no figure", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& devices = lab.serve();
  lab.plan();
  const SettableClock clock;
  const bool is_ahead = GENERATE(true, false);
  const auto controller = start_under(clock.launcher(), lab, apply_new_plan);
  devices.await(" flash p001-c09");
  clock.shift_to(is_ahead ? 24h : -24h);

  const Finished finished = controller->wait();
  CHECK(finished.status == 0);
  CHECK_THAT(finished.err, Contains(fmt::format("clock was set {} by 24h", is_ahead ? "ahead" : "back")));
  lab.check_updated_once();
  // The lab's speed would have made 300 days of it.
  const auto pod_time = std::chrono::seconds{lab.ask({"report"}).at("pod_time_s").at("p50").as_int64()};
  CHECK((pod_time > 50min && pod_time < std::chrono::days{100}));
}

TEST_CASE("a rollout is finished by a controller whose clock is far from its predecessor's", "[long]") {
  LabOperator lab{"gb300-nvl72=1"};
  Process& devices = lab.serve();
  lab.plan();
  const auto first = lab.start(apply_new_plan);
  devices.await(" flash p001-c09");
  first->signal(SIGKILL);
  first->wait();

  const SettableClock clock;
  const bool is_ahead = GENERATE(true, false);
  clock.shift_to(is_ahead ? 1h : -1h);
  const Finished finished = start_under(clock.launcher(), lab, apply_new_plan)->wait();
  INFO(finished.err << finished.out);
  CHECK(finished.status == 0);
  CHECK((finished.err.find("behind the history's last event") == std::string::npos) == is_ahead);
  lab.check_updated_once();
}

TEST_CASE("serve goes by a clock that was set once nothing is under way") {
  const LabOperator lab{"gb300-nvl72=1"};
  const SettableClock clock;
  const auto server = start_under(clock.launcher(), lab, {"serve", "--no-page"});
  server->await("Controlling");
  clock.shift_to(1h);
  server->await("goes by this host's clock again");
  lab.ask({"hold", "--pod", "p001", "--reason", "a test"});
  // An hour is 300 at the lab's speed.
  CHECK(instant_of(history(lab, {}).back().at("at")) > site_time(lab) + 100h);
}

TEST_CASE("a rollout needs fewer open files than it has connections to make", "[long]") {
  LabOperator lab{"gb300-nvl72=3", 150};
  write_file(lab / "policy.yaml", "format: 1\nwaves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 100%}\n");
  lab.serve();
  lab.plan();
  const Finished finished = start_under({"prlimit", "--nofile=160:160"}, lab, apply_new_plan)->wait();
  INFO(finished.err);
  CHECK(finished.status == 0);
  lab.check_updated_once();
}

TEST_CASE("a plan that would restart podwave's own host is refused") {
  LabOperator lab{"gb300-nvl72=1"};
  lab.serve();
  lab.plan();
  const std::string fleet = read_file(lab / "fleet.yaml");
  const std::string port = std::to_string(std::stoi(fleet.substr(fleet.find("ssh: ") + 5)));
  const Finished of_tray = Process{{"ssh", "-F", "none", "-i", lab / "secrets/id_ed25519", "-o", "BatchMode=yes", "-o",
                                    "UserKnownHostsFile=" + (lab / "secrets/known_hosts").string(), "-p", port,
                                    "ops@127.1.1.7", "cat /proc/sys/kernel/random/boot_id"}}
                               .wait();
  REQUIRE(of_tray.status == 0);
  write_file(lab / "boot_id", of_tray.out);
  const auto on_tray = with_own_mounts(R"(mount --bind "$0" /proc/sys/kernel/random/boot_id)", lab / "boot_id");
  if (!on_tray) return;

  const Finished refused = start_under(*on_tray, lab, apply_new_plan)->wait();
  CHECK(refused.status == 4);
  CHECK_THAT(refused.err, Contains("p001-c07: podwave itself runs on this host") && !Contains("p001-c08"));
  CHECK(lab.holdings() == lab.as_in("old", 0));
  CHECK(lab.out_of_service().empty());
}

TEST_CASE("no password shows in a process list, an output or a file, and the history's files are private", "[long]") {
  LabOperator lab{"gb300-nvl72=1,redfish=1"};
  Process& devices = lab.serve();
  lab.plan();
  const auto controller = start_under({"sh", "-c", R"(umask 0; exec "$@")", "sh"}, lab, apply_new_plan);
  devices.await(" flash ");
  std::map<std::string, std::string> texts;
  for (const char* part : {"cmdline", "environ"})
    texts[part] = Process{{"cat", fmt::format("/proc/{}/{}", controller->id(), part)}}.wait().out;
  CHECK_THAT(texts["cmdline"], Contains("new.plan"));
  start_under({"sh", "-c", R"(umask 0; exec "$@")", "sh"}, lab, {"backup", "kept.db"})->wait();
  for (const char* file : {"podwave.db", "podwave.db-wal", "podwave.db-shm", "kept.db"}) {
    using std::filesystem::perms;
    CAPTURE(file);
    CHECK((status(lab / file).permissions() & (perms::group_all | perms::others_all)) == perms::none);
  }
  const Finished finished = controller->wait();
  CHECK(finished.status == 0);
  texts["output"] = finished.out + finished.err;
  for (const char* file : {"podwave.db", "kept.db", "new.plan"}) texts[file] = read_file(lab / file);

  for (const char* secret : {"secrets/bmc", "secrets/switch"}) {
    const std::string password{trim(read_file(lab / secret))};
    for (const auto& [place, text] : texts) {
      CAPTURE(secret, place);
      CHECK(text.find(password) == std::string::npos);
    }
  }
}

}  // namespace
}  // namespace podwave::test
