#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/servers/http_text.hpp"
#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using emulator::header_value;
using io::Method;
using Kind = io::Fault::Kind;

io::HttpResult ask(SmallLab& lab, Method method, const std::string& target, const std::string& host = "127.1.2.3") {
  return lab.finish(lab.http->send(lab.request(method, target, host)));
}

TEST_CASE("an HTTPS request reaches the host that it names, and its reply comes back") {
  SmallLab lab;
  const std::string target = "/redfish/v1/a%20b?$expand=.($levels=1)";
  const io::HttpResponse reply = require_success(ask(lab, Method::get, target, "127.9.8.7"));
  CHECK(reply.status == 200);
  CHECK(reply.body == "127.9.8.7");
  CHECK(header_value(reply.headers, "x-mood") == "calm");

  const emulator::WebRequest& seen = lab.hosts.requests.at(0);
  CHECK(seen.target == target);
  CHECK(seen.login.value().user == "admin");
  CHECK(seen.login.value().password.reveal() == right_password);
  CHECK(require_success(ask(lab, Method::remove, "/task")).status == 204);
  CHECK(require_success(ask(lab, Method::get, "/large")).body.size() == ObedientHosts::large_size);
}

TEST_CASE("a JSON body is sent with its type and length") {
  SmallLab lab;
  io::HttpRequest request = lab.request(GENERATE(Method::post, Method::patch), "/settings");
  request.json = GENERATE(std::string{}, std::string{R"({"a":1})"}, std::string(2'000'000, ' '));
  require_success(lab.finish(lab.http->send(request)));

  const emulator::WebRequest& seen = lab.hosts.requests.at(0);
  CHECK(seen.method == request.method);
  CHECK((seen.body == request.json));
  CHECK(header_value(seen.headers, "content-length") == std::to_string(request.json.size()));
  CHECK(header_value(seen.headers, "content-type") == (request.json.empty() ? "" : "application/json"));
  CHECK(header_value(seen.headers, "expect").empty());
}

TEST_CASE("a file arrives as the whole body, with its length, a session's token and further headers") {
  SmallLab lab;
  io::HttpRequest request = lab.request(Method::post, "/push");
  request.file = lab.folder / "image";
  const std::string image = write_noise(request.file, GENERATE(1U, 3'000'001U));
  request.content_type = "application/octet-stream";
  request.session_token = Secret{"t0ken"};
  request.headers = {{"if-match", R"(W/"7")"}};
  require_success(lab.finish(lab.http->send(request)));

  const emulator::WebRequest& seen = lab.hosts.requests.at(0);
  CHECK(is_upload_of(seen.file.value(), image));
  CHECK(header_value(seen.headers, "content-length") == std::to_string(image.size()));
  CHECK(header_value(seen.headers, "content-type") == "application/octet-stream");
  CHECK(header_value(seen.headers, "x-auth-token") == "t0ken");
  CHECK(header_value(seen.headers, "if-match") == R"(W/"7")");
  CHECK(header_value(seen.headers, "accept-encoding").empty());
}

TEST_CASE("a header or a token of more than one line is not sent") {
  SmallLab lab;
  io::HttpRequest request = lab.request(Method::get, "/any");
  SECTION("a header") {
    request.headers = {{"if-match", "1\r\nMore: 2"}};
    require_fault(lab.finish(lab.http->send(request)), Kind::refused, "not one line");
  }
  SECTION("a token") {
    request.session_token = Secret{"1\r\nMore: 2"};
    require_fault(lab.finish(lab.http->send(request)), Kind::refused, "the token for");
  }
  CHECK(lab.hosts.requests.empty());
}

TEST_CASE("a form arrives whole, in order, with its length and its file's base name") {
  SmallLab lab;
  const auto file = lab.folder / "images/tray; v1.fwpkg";
  const std::string image = write_noise(file, GENERATE(0U, 1U, 40'000'001U));
  require_success(lab.finish(lab.http->send(lab.upload(file))));

  const emulator::WebRequest& seen = lab.hosts.requests.at(0);
  CHECK(header_value(seen.headers, "expect").empty());
  REQUIRE(seen.parts.size() == 2);
  CHECK(seen.parts[0].name == "UpdateParameters");
  CHECK(seen.parts[0].content_type == "application/json");
  CHECK(seen.parts[0].file_name.empty());
  CHECK(seen.parts[0].content.head == "{}");
  CHECK(seen.parts[1].name == "UpdateFile");
  CHECK(seen.parts[1].file_name == "tray; v1.fwpkg");
  CHECK(is_upload_of(seen.parts[1].content, image));
  CHECK(lab.hosts.uploads_under_way == 0);
}

TEST_CASE("GETs share a connection, and every other request has its own") {
  SmallLab lab;
  for (int count = 0; count < 3; ++count) require_success(ask(lab, Method::get, "/"));
  CHECK(lab.hosts.knocks == 1 + 3);
  for (int count = 0; count < 3; ++count) require_success(ask(lab, Method::post, "/"));
  CHECK(lab.hosts.knocks == 4 + 3 * 2);
}

TEST_CASE("a request with an effect is lost, not repeated, when its reply is dropped") {
  SmallLab lab;
  require_success(ask(lab, Method::get, "/"));
  require_fault(ask(lab, GENERATE(Method::post, Method::patch, Method::remove), "/drop"), Kind::lost,
                fmt::format("no answer from 127.1.2.3:{}: the connection was closed", lab.ports.https));
  CHECK(lab.hosts.requests.size() == 2);
}

TEST_CASE("a host that is down is unreachable over HTTPS, unless a request may have been sent") {
  SmallLab lab;
  require_success(ask(lab, Method::get, "/"));
  lab.hosts.down.insert("127.1.2.3");
  require_fault(ask(lab, Method::post, "/"), Kind::unreachable, "closed during the handshake");
  require_fault(ask(lab, Method::get, "/"), Kind::lost, "127.1.2.3");
  require_fault(ask(lab, Method::get, "/"), Kind::unreachable, "closed during the handshake");
  CHECK(lab.hosts.requests.size() == 1);

  lab.hosts.down.clear();
  CHECK(require_success(ask(lab, Method::get, "/")).status == 200);
}

TEST_CASE("a closed port refuses both kinds of connection") {
  SmallLab lab;
  io::HttpRequest request = lab.request(Method::post, "/");
  request.address.port = emulator::find_free_ports().https;
  const std::string message = fmt::format("cannot connect to {}: connection refused", to_string(request.address));
  require_fault(lab.finish(lab.http->send(request)), Kind::unreachable, message);
  require_fault(lab.finish(lab.ssh->run({request.address, *request.login}, "true", ample)), Kind::unreachable, message);
}

TEST_CASE("nothing is sent to a host whose certificate is not trusted") {
  SmallLab lab;
  const io::HttpRequest request = lab.request(Method::post, "/");
  SECTION("signed by another authority") {
    emulator::write_lab_keys(lab.folder / "other", lab.ports);
    require_fault(lab.finish(lab.https_trusting(lab.folder / "other/ca.pem").send(request)), Kind::untrusted, "issuer");
  }
  SECTION("unknown to the system") {
    require_fault(lab.finish(lab.https_trusting({}).send(request)), Kind::untrusted, "is not trusted");
  }
  SECTION("with no file of authorities") {
    require_fault(lab.finish(lab.https_trusting(lab.folder / "gone.pem").send(request)), Kind::untrusted, "gone.pem");
  }
  SECTION("made out to another name") {
    require_fault(ask(lab, Method::post, "/", "localhost"), Kind::untrusted, "host name 'localhost'");
  }
  CHECK(lab.hosts.requests.empty());
}

TEST_CASE("neither a redirect nor a proxy from the environment is followed") {
  SmallLab lab;
  setenv("https_proxy", fmt::format("http://127.0.0.1:{}", lab.ports.ssh).c_str(), 1);
  const io::HttpResult reply = ask(lab, Method::get, "/moved");
  unsetenv("https_proxy");
  CHECK(require_success(reply).status == 307);
  CHECK(lab.hosts.requests.size() == 1);
}

TEST_CASE("a bad target, host or file is turned down before any connection") {
  SmallLab lab;
  for (const char* target : {"", "@127.4.4.4/", "/a b", "/a\r\nX: y"}) {
    require_fault(ask(lab, Method::get, target), Kind::refused, "not an escaped path");
  }
  require_fault(ask(lab, Method::get, "/", "user@127.4.4.4"), Kind::unreachable, "not a host name");
  require_fault(lab.finish(lab.http->send(lab.upload(lab.folder / "gone"))), Kind::refused, "gone: no such file");
  require_fault(lab.finish(lab.http->send(lab.upload(lab.folder.path()))), Kind::refused, "not a plain file");
  CHECK(lab.hosts.knocks == 0);
}

TEST_CASE("a reply that is too long or never comes is a fault") {
  SmallLab lab{{.reply_bytes = 100'000}};
  require_fault(ask(lab, Method::get, "/large"), Kind::lost, "longer than 100,000 bytes");

  io::HttpRequest request = lab.request(Method::get, "/hang");
  request.timeout = 1s;
  const io::HttpResult late = lab.finish(lab.http->send(request));
  REQUIRE_FALSE(late);
  CHECK_THAT(late.error().message, Catch::EndsWith("timed out"));
  // On a busy machine the time may run out before the request is sent.
  CHECK((late.error().kind == Kind::lost || lab.hosts.requests.size() == 1));
}

TEST_CASE("HTTPS requests beyond the share of open files wait for their turn") {
  SmallLab lab{{.open_files = 24}};
  std::vector<io::Task<io::HttpResult>> requests;
  requests.reserve(40);
  for (int index = 0; index < 40; ++index) {
    requests.push_back(lab.http->send(lab.request(Method::get, "/slow", fmt::format("127.1.0.{}", index))));
  }
  int index = 0;
  for (const auto& reply : lab.finish_together(std::move(requests))) {
    CHECK(require_success(*reply).body == fmt::format("127.1.0.{}", index++));
  }
  CHECK(lab.hosts.most_at_once <= 3);

  // The first connections have been closed to make room.
  const int knocks = lab.hosts.knocks;
  require_success(ask(lab, Method::get, "/", "127.1.0.0"));
  CHECK(lab.hosts.knocks == knocks + 2);
}

TEST_CASE("TLS sessions are resumed for more hosts than there are connections") {
  SmallLab lab{{.open_files = 24}};
  for (int round = 0; round < 3; ++round) {
    for (int index = 0; index < 20; ++index)
      require_success(ask(lab, Method::get, "/", fmt::format("127.1.0.{}", index)));
  }
  CHECK(lab.servers->handshakes().full == 20);
  CHECK(lab.servers->handshakes().resumed == 40);
}

TEST_CASE("pools of connections are replaced under running requests, and leave nothing open", "[long]") {
  SmallLab lab{{.open_files = 24, .hosts_beyond_pool = 2}};
  const auto at_first = count_open_files();
  for (int round = 0; round < 2; ++round) {
    std::vector<io::Task<io::HttpResult>> requests;
    requests.reserve(40);
    for (int index = 0; index < 40; ++index)
      requests.push_back(lab.http->send(lab.request(Method::get, "/slow", fmt::format("127.1.0.{}", index))));
    for (const auto& reply : lab.finish_together(std::move(requests))) require_success(*reply);
  }
  CHECK(lab.hosts.requests.size() == 80);
  CHECK(lab.servers->handshakes().resumed == 40);
  // Both ends of one pool's six connections, once the server has noticed that the others are closed.
  lab.runtime->run_until(lab.runtime->now() + 60s, [&] { return count_open_files() <= at_first + 12; });
  CHECK(count_open_files() <= at_first + 12);
}

TEST_CASE("the TLS session that has gone unused for longest makes room") {
  SmallLab lab{{.tls_sessions = 2}};
  for (const char* host : {"127.1.0.1", "127.1.0.2", "127.1.0.1", "127.1.0.3", "127.1.0.1"})
    require_success(ask(lab, Method::post, "/", host));
  CHECK(lab.servers->handshakes().resumed == 2);
  require_success(ask(lab, Method::post, "/", "127.1.0.2"));
  CHECK(lab.servers->handshakes().full == 4);
}

TEST_CASE("a TLS session is not resumed past its lifetime") {
  SmallLab lab{{.resuming = 0s}};
  for (int count = 0; count < 2; ++count) require_success(ask(lab, Method::post, "/"));
  CHECK(lab.servers->handshakes().full == 2);
}

TEST_CASE("a host that has been down makes a new TLS session") {
  SmallLab lab;
  require_success(ask(lab, Method::post, "/"));
  lab.hosts.down.insert("127.1.2.3");
  REQUIRE_FALSE(ask(lab, Method::post, "/"));
  lab.hosts.down.clear();
  for (int count = 0; count < 2; ++count) require_success(ask(lab, Method::post, "/"));
  CHECK(lab.servers->handshakes().full == 2);
  CHECK(lab.servers->handshakes().resumed == 1);
}

}  // namespace
}  // namespace podwave::test
