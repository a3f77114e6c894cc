#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "tests/services/prometheus_asking.hpp"
#include "tests/services/prometheus_server.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

/// Pods p1 and p2, each with a tray: c1 is the node n1, and c2 the node n2.
struct Asking {
  explicit Asking(const Prometheus& settings) {
    fleet.prometheus = settings;
    for (const std::string number : {"1", "2"}) {
      const PodId pod = fleet.add(Pod{.name = "p" + number});
      fleet.add(Device{.name = "c" + number, .pod = pod, .node = "n" + number});
    }
  }

  Finding ask(decltype(Inquiry::question) question, Instant now) {
    Finding finding = RealInquiries{fleet}.answer({InquiryId{7}, std::move(question)}, now);
    CHECK(finding.id == InquiryId{7});
    CHECK((finding.error.empty() || finding.series.empty()));
    return finding;
  }

  /// The error, or else "DEVICE/POD=VALUE" for each series.
  std::string current(const std::string& query) {
    const Finding finding = ask(CurrentValues{query}, noon + 250ms);
    std::vector<std::string> values;
    values.reserve(finding.series.size());
    for (const Series& series : finding.series) {
      values.push_back(fmt::format("{}/{}={}", series.device ? fleet[*series.device].name : "",
                                   series.pod ? fleet[*series.pod].name : "", series.samples.at(0).value));
    }
    std::ranges::sort(values);
    return finding.error + join(values, " ");
  }

  Fleet fleet;
};

TEST_CASE("a real Prometheus's vectors and scalars are read, and matched with the fleet") {
  const auto server = PrometheusServer::start_or_skip({{R"(heat{node="n1"})", "60"},
                                                       {R"(heat{node="c2:9400"})", "61.5"},
                                                       {R"(heat{node="stranger"})", "1e-7"},
                                                       {R"(steps{pod="p2",note="a+b & é=}"})", "3"}});
  if (!server) return;
  Asking site{server->settings};
  CHECK(site.current("heat") == "/=1e-07 c1/p1=60 c2/p2=61.5");
  CHECK(site.current(R"(steps{note="a+b & é=}"} + 1)") == "/p2=4");
  CHECK(site.current("scalar(max(heat))") == "/=61.5");
  CHECK(site.current("time()") == "/=1772366400.25");
  CHECK(site.current("sum(never_seen) or vector(0)") == "/=0");
  CHECK(site.current("max by (node) ( # hottest\n avg_over_time(heat[10m])) > 60") == "c2/p2=61.5");
  CHECK_THAT(site.ask(CurrentValues{"max(heat)"}, noon).output, Contains("\"61.5\""));
  // Unlike a webhook, it is asked without TLS at a host's name too.
  std::string& url = site.fleet.prometheus->url;
  url = "http://localhost" + url.substr(url.rfind(':'));
  CHECK(site.current("max(heat)") == "/=61.5");
}

TEST_CASE("what a real Prometheus cannot tell is an error that says why") {
  const auto server = PrometheusServer::start_or_skip(
      {{R"(heat{node="n1",store="remote"})", "60"}, {R"(broken{node="n1"})", "1"}, {R"(broken{node="n2"})", "NaN"}});
  if (!server) return;
  Asking site{server->settings};
  CHECK_THAT(site.current("never_seen"), Contains("is empty"));
  CHECK_THAT(site.current("broken"), Contains("NaN") && Contains("n2"));
  CHECK_THAT(site.current("scalar(never_seen)"), Contains("NaN"));
  CHECK_THAT(site.current("heat / 0"), Contains("infinite"));
  CHECK_THAT(site.current("-heat / 0"), Contains("infinite"));
  CHECK_THAT(site.current(R"(heat{store="remote"})"), Contains("is partial") && Contains("remote_read"));
  CHECK_THAT(site.ask(PastValues{R"(heat{store="remote"})", noon - 5min}, noon).error, Contains("is partial"));
  CHECK_THAT(site.current("max(heat"), Contains("bad_data") && Contains("unclosed left parenthesis"));
  CHECK_THAT(site.current("heat[5m]"), Contains("a range of values"));
  CHECK_THAT(site.current("\"text\""), Contains("gives a string"));
  site.fleet.prometheus->url += "/elsewhere";
  CHECK_THAT(site.current("heat"), Contains("HTTP 404") && Contains("prometheus.url"));
  server->stop();
  CHECK_THAT(site.current("heat"), Contains("gave no answer") && Contains("127.0.0.1"));
  CHECK_THAT(site.ask(PastValues{"heat", noon - 5min}, noon).error, Contains("gave no answer"));
}

TEST_CASE("an answer from old samples is stale, though a real Prometheus gives it the present time") {
  const auto server = PrometheusServer::start_or_skip({{R"(late{node="n1"})", "1"},
                                                       {R"(late{node="n2"})", "2", -1h, -3min},
                                                       {R"(gone{node="n1"})", "3", -1h, -20min},
                                                       {R"(half{node="n1"})", "4"},
                                                       {R"(half{node="n2"})", "5", -1h, -20min}});
  if (!server) return;
  Asking site{server->settings};
  CHECK_THAT(site.current("late"), Contains("is stale") && Contains("180s old"));
  CHECK_THAT(site.current("sum(half) + sum(late)"), Contains("is stale") && Contains("late"));
  CHECK(site.current(R"(late{node="n1"})") == "c1/p1=1");
  CHECK_THAT(site.current("max(max_over_time(gone[1h])) or vector(0)"), Contains("is stale"));
  CHECK_THAT(site.current("max_over_time(sum(gone)[1h:1m])"), Contains("is stale"));
  CHECK(site.current("gone offset 30m") == "c1/p1=3");
  CHECK(site.current("max_over_time(half[1h])") == "c1/p1=4");
  CHECK_THAT(site.current("max_over_time(half[1h]) > 4"), Contains("is stale"));
  site.fleet.prometheus->stale_after = 30min;
  CHECK(site.current("late") == "c1/p1=1 c2/p2=2");
  CHECK(site.current("last_over_time(gone[1h])") == "c1/p1=3");
}

TEST_CASE("past values come without a gap, however many more there are than a real Prometheus gives at once") {
  const auto server =
      PrometheusServer::start_or_skip({{R"(up{node="n1"})", "1", -120h, 1h}, {R"(up{node="n2"})", "NaN"}});
  if (!server) return;
  Asking site{server->settings};
  const Finding first = site.ask(PastValues{"up", noon - 120h}, noon + 45s);
  REQUIRE(first.series.size() == 1);
  CHECK(first.series[0].device == site.fleet.find_device("c1"));
  const std::vector<Sample>& samples = first.series[0].samples;
  CHECK(samples.size() == 14'402);
  CHECK(samples.front().at == noon - 120h);
  const auto is_gap = [](const Sample& one, const Sample& next) { return next.at - one.at != 30s; };
  CHECK(std::ranges::adjacent_find(samples, is_gap) == samples.end());

  const Finding second = site.ask(PastValues{"up", noon + 45s}, noon + 2min);
  CHECK(second.series.at(0).samples.front().at == samples.back().at);
  CHECK(second.series.at(0).samples.back().at == noon + 2min);

  const Finding none = site.ask(PastValues{"up > 1", noon - 1h}, noon);
  CHECK(none.error.empty());
  CHECK(none.series.empty());
  CHECK(none.output.empty());
}

TEST_CASE("the queries that the manual gives for dcgm-exporter work on a real Prometheus") {
  const auto server = PrometheusServer::start_or_skip(
      {{R"(DCGM_FI_DEV_GPU_UTIL{Hostname="n1",gpu="0"})", "98"},
       {R"(DCGM_FI_DEV_GPU_UTIL{Hostname="n1",gpu="1"})", "0"},
       {R"(DCGM_EXP_XID_ERRORS_COUNT{Hostname="n1",gpu="0"})", "0"},
       {R"(DCGM_EXP_XID_ERRORS_COUNT{Hostname="n2",gpu="0",xid="79"})", "1", -20min, -15min}});
  if (!server) return;
  Asking site{server->settings};
  site.fleet.prometheus->node_label = "Hostname";
  const std::string busy = "avg by (Hostname) (DCGM_FI_DEV_GPU_UTIL > bool 10)";
  const std::string interruptions = "sum by (Hostname) (DCGM_EXP_XID_ERRORS_COUNT) > 0";
  CHECK_THAT(read_file("docs/prometheus.md"), Contains(busy) && Contains(interruptions));
  CHECK(site.current(busy) == "c1/p1=0.5");
  const Finding events = site.ask(PastValues{interruptions, noon - 1h}, noon);
  REQUIRE(events.series.size() == 1);
  CHECK(events.series[0].device == site.fleet.find_device("c2"));
  CHECK(events.series[0].samples.front().at == noon - 20min);
  CHECK_THAT(events.output, Contains(R"("Hostname":"n2")"));
}

TEST_CASE("preflight finds a wrong password or certificate for a real Prometheus") {
  const auto server = PrometheusServer::start_or_skip({{"heat", "60"}}, PrometheusServer::Door::guarded);
  if (!server) return;
  Asking site{server->settings};
  const auto problems = [&] { return join(RealInquiries{site.fleet}.check_access()); };
  CHECK(problems().empty());
  CHECK(site.current("heat") == "/=60");
  write_file(server->settings.password_file, "hunter3");
  CHECK_THAT(problems(), Contains("refused the login") && !Contains("hunter"));
  site.fleet.prometheus->ca_file.clear();
  CHECK_THAT(problems(), Contains("not trusted"));
  std::filesystem::remove(server->settings.password_file);
  CHECK_THAT(problems(), Contains("No such file"));
}

}  // namespace
}  // namespace podwave::test
