#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/lab_queries.hpp"
#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

SiteSpec watched_site(std::size_t trays, Faults faults = Faults::none) {
  SiteSpec spec = small_site(1, trays);
  spec.metrics_host = "metrics";
  spec.faults = faults;
  return spec;
}

std::int64_t seconds_of(Instant when) {
  return when.time_since_epoch() / 1s;
}

Answer ask(Rack& rack, const std::string& call) {
  for (;;) {
    Answer answer = rack.send(Rack::request("metrics", "/api/v1/" + call));
    if (answer.status != 0) return answer;
  }
}

Answer ask_range(Rack& rack, std::string_view query, Instant from, Duration length, Duration step) {
  return ask(rack, fmt::format("query_range?query={}&start={}&end={}&step={}", query, seconds_of(from),
                               seconds_of(from + length), step / 1s));
}

/// Over 25,000 hours, in which a tray with standard faults has two. Each is seen at exactly one point.
std::size_t interruptions_in_a_long_wait(Rack& rack) {
  std::size_t points = 0;
  for (int part = 0; part < 50; ++part) {
    const Instant from = rack.now() + 5min;
    rack.wait(500h);
    const Answer answer = ask_range(rack, lab_queries::interruptions, from, 500h - 5min, 5min);
    for (std::size_t at = 0; (at = answer.body.find("\"]", at + 1)) != std::string::npos;) ++points;
  }
  return points;
}

TEST_CASE("a GPU in service interrupts once in 50,000 hours") {
  const auto [faults, trays, expected] = GENERATE(table<Faults, std::size_t, double>(
      {{Faults::none, 100, 0}, {Faults::standard, 100, 200}, {Faults::storm, 10, 200}}));
  Rack rack(watched_site(trays, faults));
  CHECK(interruptions_in_a_long_wait(rack) == Approx(expected).epsilon(0.2));
  rack.drain(fmt::format("a[1-{}]", trays));
  CHECK(interruptions_in_a_long_wait(rack) == 0);
}

TEST_CASE("a release multiplies the interruptions of the trays that run it") {
  const auto [release, factor] =
      GENERATE(table<BadRelease, double>({{BadRelease::mtbi_5x, 5}, {BadRelease::mtbi_10x, 10}}));
  constexpr int trays = 60;
  SiteSpec spec = watched_site(trays);
  spec.bad_release = release;
  Rack rack(spec);
  CHECK(interruptions_in_a_long_wait(rack) == Approx(2 * trays).epsilon(0.25));
  rack.drain("a[1-60]");
  for (int tray = 1; tray <= trays; ++tray) {
    rack.run(fmt::format("a{}", tray), install_driver + " && sudo -n systemctl reboot");
  }
  rack.wait(10min);
  rack.resume("a[1-60]");
  CHECK(interruptions_in_a_long_wait(rack) == Approx(2 * trays * factor).epsilon(0.12));
}

TEST_CASE("a tray is busy while it is in service") {
  Rack rack(watched_site(2));
  const Instant began = rack.now();
  rack.wait(45s);
  rack.drain("a2");
  rack.wait(1min);
  rack.resume("a2");
  rack.wait(1min);
  const Answer past = ask_range(rack, lab_queries::busy, began, 2min, 1min);
  CHECK(past.at("/data/resultType") == "matrix");
  CHECK(past.at("/data/result/0/values/1/1") == "1");
  CHECK(past.at("/data/result/1") ==
        R"({"metric":{"Hostname":"a2"},"values":[[1772366400,"1"],[1772366460,"0"],[1772366520,"1"]]})");
  CHECK(ask(rack, fmt::format("query?query={}", lab_queries::busy)).at("/data/result/1/value/1") == "1");
  CHECK(ask(rack, "query?query=min(timestamp(DCGM_FI_DEV_GPU_UTIL))").at("/data/result/0/value/1") == "1772366565");
  CHECK(ask_range(rack, lab_queries::busy, began + 1h, 1h, 1min).at("/data/result") == "[]");
  CHECK(rack.violations().empty());
}

TEST_CASE("with a mix of jobs, a tray is busy only while it has one") {
  SiteSpec spec = small_site(2, 1);
  spec.metrics_host = "metrics";
  spec.jobs = JobMix{.busy = 0.5, .most_pods = 1};
  Rack rack(spec);
  for (int look = 0; look < 10; ++look) {
    rack.wait(7h);
    const Answer busy = ask(rack, fmt::format("query?query={}", lab_queries::busy));
    const bool has_job = rack.run("login", "scontrol show node a1").out.find("ALLOCATED") != std::string::npos;
    CHECK(busy.at("/data/result/0/value/1") == (has_job ? "1" : "0"));
    CHECK(busy.at("/data/result/1/value/1") == (has_job ? "0" : "1"));
  }
}

TEST_CASE("what the emulated Prometheus does not know is refused as Prometheus refuses") {
  Rack rack(watched_site(1));
  CHECK(ask(rack, "query?query=vector(1)&time=1772366400.250").at("/data/result/0/value/1") == "1");
  const std::string call =
      GENERATE("query?query=up", "query", "query?query=vector(1)&time=soon",
               "query_range?query=vector(1)&start=0&end=11001&step=1",
               "query_range?query=vector(1)&start=2&end=1&step=1", "query_range?query=vector(1)&start=1&end=2&step=0");
  const Answer answer = ask(rack, call);
  CHECK(answer.status == 400);
  CHECK(answer.at("/status") == "error");
  CHECK(answer.at("/errorType") == "bad_data");
}

}  // namespace
}  // namespace podwave::emulator::testing
