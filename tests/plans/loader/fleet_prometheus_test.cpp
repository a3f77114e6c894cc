#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view good_prometheus = R"(format: 1
credentials: {os: {user: ops, key_file: key}}
schedulers: {train: {type: none}}
hooks: {on_quarantine: {command: [open-ticket]}}
prometheus:
  url: https://metrics.example/prom
  ca_file: ca.pem
  token_file: token
  node_label: Hostname
  pod_label: rack
  job_label: hpc_job
  stale_after: 90s
  queries: {interruptions: faults > 0, busy: used, performance: steps, headroom: spare}
pods: [{name: p1, platform: server, devices: [{role: compute, name: c1, os: c1}]}]
)";

TEST_CASE_METHOD(SiteFolder, "a fleet's Prometheus and its repair hook load as written") {
  const Fleet loaded = fleet(good_prometheus);
  REQUIRE(listed(problems).empty());
  CHECK(loaded.hooks.at(Moment::on_quarantine).command.at(0) == "open-ticket");
  const Prometheus& server = loaded.prometheus.value();
  CHECK(server.url == "https://metrics.example/prom");
  CHECK(server.ca_file.filename() == "ca.pem");
  CHECK(server.token_file == std::filesystem::canonical(folder.path()) / "token");
  CHECK(server.node_label == "Hostname");
  CHECK(server.pod_label == "rack");
  CHECK(server.job_label == "hpc_job");
  CHECK(server.stale_after == 90s);
  CHECK(server.interruptions == "faults > 0");
  CHECK(server.busy == "used");
  CHECK(server.performance == "steps");
  CHECK(server.headroom == "spare");
}

TEST_CASE_METHOD(SiteFolder, "a Prometheus without a login may be plain http anywhere") {
  fleet(replaced(good_prometheus, "https://metrics.example/prom\n  ca_file: ca.pem\n  token_file: token",
                 "http://metrics.example:9090"));
  CHECK(listed(problems).empty());
}

TEST_CASE_METHOD(SiteFolder, "each mistake about Prometheus is reported once, and quotes no secret") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"https://", "https://ops:hunter2@", {"a password is never written here"}},
      {"https://", "https://hunter2@", {"not written in the URL"}},
      {"/prom", "/prom?token=hunter2", {"no `?`"}},
      {"/prom", "/api/v1/query", {"ends before `/api/v1`"}},
      {"https://", "", {"SCHEME://HOST"}},
      {"https://metrics.example", "http://127.0.0.1", {"only with an https URL"}},
      {"https://metrics.example/prom\n  ca_file: ca.pem", "http://metrics.example", {"use https"}},
      {"  url: https://metrics.example/prom\n", "", {"`url` is missing"}},
      {"token_file: token", "token: hunter2", {"unknown key `token`"}},
      {"token_file: token", "user: ops", {"go together"}},
      {"ca_file: ca.pem", "user: ops", {"keep one login"}},
      {"Hostname", "host-name", {"not the name of a label"}},
      {"Hostname", "1st", {"not the name of a label"}},
      {"busy:", "bussy:", {"did you mean `busy`?"}},
      {"90s", "0s", {"longer than 0s"}},
  }));
  CAPTURE(mistake.to);
  fleet(replaced(good_prometheus, mistake.from, mistake.to));
  check_only_problem(problems, mistake.said);
  CHECK_THAT(listed(problems), !Catch::Contains("hunter2"));
}

}  // namespace
}  // namespace podwave::test
