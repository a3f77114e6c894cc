#include <csignal>

#include <catch2/catch.hpp>

#include "tests/cli/support/answers.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

constexpr const char* token = "0123456789abcdef0123";

struct Served {
  void start(const Words& options = {}) {
    Words words{"serve", "--listen", "127.0.0.1:0"};
    words.insert(words.end(), options.begin(), options.end());
    serve = lab.start(words);
    url = page_url(*serve);
  }

  void make_certificate(const std::string& name) const {
    REQUIRE(Process{{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                     "-subj", "/CN=page", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", lab / (name + ".key"),
                     "-out", lab / (name + ".pem")}}
                .wait()
                .status == 0);
  }

  LabOperator lab{"hgx-h100=2"};
  std::unique_ptr<Process> serve;
  std::string url;
};

TEST_CASE_METHOD(Served,
                 "the page only shows, and only its own pages, to those who ask for it by its loopback address") {
  start();
  const Fetched page = fetch(url + "/");
  CHECK(page.status == 200);
  CHECK_THAT(page.headers, Contains("default-src 'none'"));
  CHECK(fetch(url + "/pods/p002").status == 200);
  for (const char* path : {"/pods/p003", "/pods/", "/rollouts/", "/../fleet.yaml", "/podwave.db"})
    CHECK(fetch(url + path).status == 404);
  CHECK(fetch(url + "/", {"--data", "x"}).status == 405);
  // With --head, curl would not read a body that came.
  const Fetched head = fetch(url + "/", {"--request", "HEAD"});
  CHECK(head.status == 200);
  CHECK(head.body.empty());
  CHECK(fetch(url + "/", {"--header", "Host: elsewhere.example"}).status == 421);
  CHECK(fetch(url + "/", {"--header", "Host: localhost:1"}).status == 200);
  CHECK(fetch(url + "/", {"--header", "X-Long: " + std::string(20'000, 'x')}).status == 0);
  CHECK_THAT(fetch(url + "/metrics").body, Contains("podwave_controller_running 1\n"));
}

TEST_CASE_METHOD(Served, "the page listens on loopback unasked, and a second site's finds a port of its own") {
  const LabOperator other{"hgx-h100=1"};
  const auto first = lab.start({"serve"});
  const auto second = other.start({"serve"});
  CHECK_THAT(page_url(*first), Catch::StartsWith("http://127.0.0.1:"));
  CHECK(page_url(*first) != page_url(*second));
  const Finished taken = lab.run({"serve", "--page-only", "--listen", page_url(*first).substr(7)});
  CHECK(taken.status == 2);
  CHECK_THAT(taken.err, Contains("cannot listen on"));
}

TEST_CASE_METHOD(Served, "beyond loopback the page is refused without both TLS and a token") {
  make_certificate("page");
  make_certificate("other");
  write_file(lab / "token", token);
  write_file(lab / "short", "secret");
  const auto refusal = [&](Words words) {
    words.insert(words.begin(), "serve");
    return std::string{lab.ask(words, 2).at("error").as_string()};
  };
  // An address for documentation, which this host could not listen on in any case.
  const std::string beyond = "192.0.2.1:7639";
  CHECK_THAT(refusal({"--listen", beyond}), Contains("beyond loopback"));
  CHECK_THAT(refusal({"--listen", beyond, "--token-file", "token"}), Contains("beyond loopback"));
  CHECK_THAT(refusal({"--listen", beyond, "--tls-cert", "page.pem", "--tls-key", "page.key"}),
             Contains("beyond loopback"));
  CHECK_THAT(refusal({"--listen", "7639"}), Contains("should be like"));
  CHECK_THAT(refusal({"--token-file", "short"}), Contains("at least 16") && !Contains("secret"));
  CHECK_THAT(refusal({"--tls-cert", "page.pem", "--tls-key", "other.key"}), Contains("--tls-key: cannot use"));
}

TEST_CASE_METHOD(Served, "with TLS and a token, every route wants the token, from a program or from a browser") {
  make_certificate("page");
  write_file(lab / "token", std::string{token} + "\n");
  start({"--tls-cert", "page.pem", "--tls-key", "page.key", "--token-file", "token"});
  const auto status = [&](const char* path, Words options) {
    options.insert(options.end(), {"--cacert", lab / "page.pem"});
    return fetch(url + path, options).status;
  };
  for (const char* path : {"/", "/metrics", "/pods/p001", "/nothing"}) CHECK(status(path, {}) == 401);
  CHECK(status("/", {"--oauth2-bearer", std::string{token} + "x"}) == 401);
  CHECK(status("/", {"--user", std::string{token} + ":"}) == 401);
  CHECK(status("/metrics", {"--oauth2-bearer", token}) == 200);
  for (const char* user : {"a:", "an:", "ann:"}) CHECK(status("/", {"--user", std::string{user} + token}) == 200);
  CHECK(fetch("http" + url.substr(5) + "/", {"--oauth2-bearer", token}).status == 0);
}

TEST_CASE_METHOD(Served, "visitors that say nothing keep no other out") {
  start();
  const std::string port = url.substr(url.rfind(':') + 1);
  Process silent{
      {"bash", "-c", "for n in {1..60}; do exec {fd}<>/dev/tcp/127.0.0.1/$0; done; echo open; exec sleep 600", port}};
  silent.await("open");
  CHECK(fetch(url + "/metrics").status == 200);
}

TEST_CASE_METHOD(Served, "a scheduled scan finds a change by hand, and its schedule outlasts a restart") {
  Process& racks = lab.serve();
  start({"--scan-every", "3000d"});
  serve->await("Read 2 of 2 devices");
  const auto scan_time = [&] {
    const std::string metrics = fetch(url + "/metrics").body;
    return metrics.substr(metrics.rfind("podwave_scheduled_scan_timestamp_seconds"));
  };
  const std::string first = scan_time();

  racks.signal(SIGINT);
  racks.wait();
  change_by_hand(lab, history(lab, {"versions"}).at(0).at("device"), "driver", "575.1.1");
  lab.serve();

  serve.reset();
  start({"--scan-every", "3000d"});
  lab.ask({"hold", "--pod", "p001"});
  CHECK(scan_time() == first);
  serve.reset();
  start({"--scan-every", "1h"});
  serve->await("-> 575.1.1");
  CHECK_THAT(fetch(url + "/metrics").body, Contains("podwave_outside_changes_total 1\n"));
}

}  // namespace
}  // namespace podwave::test
