#include "tests/services/campus.hpp"

#include <csignal>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <sched.h>

#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

void await_times(const Campus::Host& host, std::string_view text, std::size_t times) {
  eventually(text, [&] { return host.said(text) >= times; });
}

/// The process that `why` offers to fence.
std::string silent_member(const Campus& campus, const std::string& pod) {
  constexpr std::string_view command = "podwave fence ";
  campus.await_why(pod, std::string{command});
  const std::string why = campus.lab.run({"why", pod}).out;
  return std::to_string(std::stoi(why.substr(why.find(command) + command.size())));
}

TEST_CASE("two controllers and three workers finish a rollout through kills, freezes and a crash of PostgreSQL",
          "[long]") {
  PostgresServer server;
  if (!server.start()) return;
  Campus campus{server, "gb300-nvl72=1,hgx-h100=5", "3"};
  Campus::Host& first = campus.start_controller();
  Campus::Host& second = campus.start_controller();
  Campus::Host& b1 = campus.start_worker("b1");
  Campus::Host& b2 = campus.start_worker("b2");
  campus.start_worker("b3");
  CHECK(second.said("Standing by") == 1);
  b2.freeze_before("ComputerSystem.Reset");
  campus.apply();

  campus.racks->await(" stage p001-c");
  b1.process->signal(SIGKILL);
  b1.process->wait();
  campus.start_worker("b1");
  first.process->signal(SIGKILL);
  second.process->await("Leading");
  Campus::Host& third = campus.start_controller();

  // Between its check and its send. Another worker of that building must leave the pod alone meanwhile.
  b2.await_freeze();
  campus.start_worker("b2");
  second.process->signal(SIGSTOP);
  third.process->await("Leading");
  campus.await_why("", "which may still send");
  b2.process->signal(SIGCONT);
  second.process->signal(SIGCONT);
  await_times(b2, "Working for", 2);
  second.process->await("Cannot write");
  await_times(second, "Standing by", 2);

  write_file(third.site / "fleet.yaml", read_file(third.site / "fleet.yaml"));
  third.process->await("is in force from now on");

  campus.racks->await(" power-on p001-c");
  server.crash_and_restart();
  campus.require_clean_end();
  CHECK(campus.lab.ask({"workers"}).at("without_worker").as_array().empty());
}

TEST_CASE("a pod whose worker is frozen before a send stays drained and untouched until a person fences it", "[long]") {
  PostgresServer server;
  if (!server.start()) return;
  Campus campus{server, "hgx-h100=2", "100%"};
  campus.start_controller();
  Campus::Host& frozen = campus.start_worker("b1");
  CHECK_THAT(campus.lab.run({"scan"}).out, Contains("building=b2 has no worker"));
  campus.start_worker("b2");
  frozen.freeze_before("ComputerSystem.Reset");
  campus.apply();
  frozen.await_freeze();
  campus.await_why("p001", "a worker for building=b1");
  campus.start_worker("b1");
  const std::string member = silent_member(campus, "p001");

  const auto effects_on_pod = [&] {
    const std::string log = campus.racks->out();
    return std::ranges::count_if(split(log, '\n'), [](auto line) { return matches_pattern("* p001-*", line); });
  };
  const auto effects = effects_on_pod();
  eventually("the other building to finish", [&] { return campus.state_of("p002") == "updated"; });
  CHECK(effects > 0);
  CHECK(effects_on_pod() == effects);
  CHECK(campus.lab.out_of_service() == Words{"p001-c01"});

  const auto members = campus.lab.ask({"workers"}, 4).at("members").as_array();
  const std::string leader = std::to_string(members.at(0).at("id").as_int64());
  CHECK_THAT(campus.lab.run({"fence", leader, "--yes"}).err, Contains("holds its lease"));
  CHECK(campus.lab.run({"fence", member}).status == 2);
  campus.lab.ask({"fence", member, "--yes", "--reason", "its host is off"});
  campus.require_clean_end();
  CHECK_THAT(campus.lab.run({"history", "--person", "olga"}).out,
             Contains("fence worker " + member) && Contains("its host is off"));
  CHECK_THAT(campus.lab.run({"history", "--action", "fence"}).out, Contains("fence worker"));
}

void run_ip(const std::string& script) {
  const Finished finished = Process{{"sh", "-ec", script}}.wait();
  INFO(script << finished.err);
  REQUIRE(finished.status == 0);
}

TEST_CASE("while one building is cut off the others carry on, and it finishes when it is back", "[long]") {
  if (Process{{"sh", "-c", "command -v ip && command -v nsenter"}}.wait().status != 0 || unshare(CLONE_NEWNET) != 0)
    return skip("this user cannot make a network namespace, or ip is not installed");
  PostgresServer server;
  if (!server.start(PostgresServer::Network::own)) return;
  const std::string at_server = fmt::format("nsenter --net --target {} ip", server.id());
  run_ip(
      fmt::format("ip link set lo up; ip link add b2 type veth peer name campus netns {1}; "
                  "ip address add 10.2.0.2/24 dev b2; ip link set b2 up; "
                  "{0} address add 10.2.0.1/24 dev campus; {0} link set campus up",
                  at_server, server.id()));
  Campus campus{server, "hgx-h100=3", "100%"};
  campus.start_controller();
  campus.start_worker("b1");
  Campus::Host& distant = campus.start_worker("b2", "postgresql://10.2.0.1/podwave");
  campus.start_worker("b3");
  campus.apply();

  campus.racks->await(" upload p002-c01");
  run_ip(at_server + " link set campus down");
  distant.process->await("Nothing is sent");
  campus.await_why("p002", "a worker for building=b2");
  eventually("the others to finish",
             [&] { return campus.state_of("p001") == "updated" && campus.state_of("p003") == "updated"; });
  CHECK(campus.state_of("p002") != "updated");

  run_ip(at_server + " link set campus up");
  campus.require_clean_end();
}

}  // namespace
}  // namespace podwave::test
