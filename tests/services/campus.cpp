#include "tests/services/campus.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::test {
namespace {

constexpr int campus_speed = 100;

std::string freezer() {
  return podwave_program().parent_path() / "tests/libfreeze.so";
}

std::string dealt_out(std::string fleet) {
  constexpr std::string_view label = "building: b";
  std::size_t pods = 0;
  for (auto at = fleet.find(label); at != std::string::npos; at = fleet.find(label, at + 1))
    fleet[at + label.size()] = static_cast<char>('1' + pods++ % 3);
  return fleet;
}

}  // namespace

void Campus::Host::await_freeze() const {
  eventually("a process to freeze",
             [&] { return read_file(fmt::format("/proc/{}/stat", process->id())).find(") T ") != std::string::npos; });
}

std::size_t Campus::Host::said(std::string_view text) const {
  const std::string log = process->err();
  return static_cast<std::size_t>(std::ranges::count_if(
      split(log, '\n'), [&](std::string_view line) { return line.find(text) != std::string_view::npos; }));
}

Campus::Campus(PostgresServer& server, const std::string& pods, const std::string& limit) : lab(pods, campus_speed) {
  server.sql("postgres", "CREATE DATABASE podwave");
  write_file(lab / "policy.yaml",
             fmt::format("format: 1\nwaves: [{{name: all, up_to: 100%}}]\nlimits: {{out_of_service: {}}}\n"
                         "order: inventory\ngates: {{stress: {{sustained: 1m, pulse: 0s}}, interruptions: off}}\n",
                         limit));
  write_file(lab / "fleet.yaml", fmt::format("{}database: {}\nworkers_by: building\n",
                                             dealt_out(read_file(lab / "fleet.yaml")), server.url("podwave")));
  racks = &lab.serve();
  std::filesystem::copy(lab / "secrets", secrets_.path());
  std::filesystem::remove(lab / "secrets/bmc");
  lab.ask({"db", "init"});
  server.sql("podwave",
             "CREATE USER control IN ROLE podwave_controller; CREATE USER work IN ROLE podwave_worker; "
             "CREATE USER olga IN ROLE podwave_operator");
  setenv("PGUSER", "olga", 1);
}

Campus::Host& Campus::start(const Words& arguments, const std::string& login, bool reaches_devices) {
  Host& host = hosts_.emplace_back();
  for (const char* file : {"fleet.yaml", "policy.yaml"}) std::filesystem::copy(lab / file, host.site / file);
  std::filesystem::copy(reaches_devices ? secrets_.path() : lab / "secrets", host.site / "secrets");
  host.process = start_under(
      {"env", "PGUSER=" + login, "LD_PRELOAD=" + freezer(), "FREEZE_BEFORE=" + (host.site / "freeze").string()},
      host.site, arguments);
  return host;
}

Campus::Host& Campus::start_controller() {
  Host& host = start({"serve", "--no-page"}, "control", false);
  eventually("a controller",
             [&] { return host.said("Leading") + host.said("Standing by") > 0 || !host.process->is_running(); });
  INFO(host.process->err());
  REQUIRE(host.process->is_running());
  return host;
}

Campus::Host& Campus::start_worker(const std::string& building, const std::string& url) {
  Words arguments{"worker", "--label", "building=" + building};
  if (!url.empty()) arguments.insert(arguments.begin(), {"--db", url});
  Host& host = start(arguments, "work", true);
  host.process->await("Working for");
  return host;
}

void Campus::apply() {
  lab.plan();
  lab.ask({"apply", "new.plan", "--yes", "--detach"});
  eventually("the rollout to begin", [&] { return !lab.ask({"status"}).at("rollouts").as_array().empty(); });
}

std::string Campus::state_of(const std::string& pod) const {
  return std::string{lab.ask({"why", pod}).at("answers").as_array().back().at("state").as_string()};
}

void Campus::await_why(const std::string& pod, const std::string& text) const {
  const Words question = pod.empty() ? Words{"why"} : Words{"why", pod};
  eventually(text, [&] { return lab.run(question).out.find(text) != std::string::npos; });
}

void Campus::require_clean_end() {
  const Finished followed = lab.run({"apply", "--rollout", "new", "--yes"});
  std::string logs;
  for (const Host& host : hosts_) logs += host.process->err() + '\n';
  INFO(logs << followed.err << lab.run({"history", "--kind", "trouble"}).out);
  REQUIRE(followed.status == 0);
  lab.check_updated_once();
  lab.ask({"audit", "verify"});
}

}  // namespace podwave::test
