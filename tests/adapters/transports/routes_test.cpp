#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "adapters/transports/host_keys.hpp"
#include "plans/base/text.hpp"
#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Kind = io::Fault::Kind;
using io::Method;

std::shared_ptr<io::Route> route(io::Route route) {
  return std::make_shared<io::Route>(std::move(route));
}

struct PinningLab : SmallLab {
  PinningLab() {
    // A client must outlive the runtime's tasks.
    other_clients.emplace_back(std::move(http));
    http = io::make_pinning_https_client(*runtime, [this](const Address& address, const std::string& presented) {
      return pins.try_emplace(address, presented).first->second;
    });
  }

  std::map<Address, std::string> pins;
};

TEST_CASE("a certificate is pinned on first use, and no request goes to another") {
  PinningLab lab;
  const io::HttpRequest request = lab.request(GENERATE(Method::get, Method::post), "/hello");
  require_success(lab.finish(lab.http->send(request)));
  const std::string presented = lab.pins.at(request.address);
  const auto shown = lab.run({"sh", "-c", "openssl s_client -connect $0 | openssl x509 -noout -fingerprint -sha256",
                              to_string(request.address)});
  CHECK_THAT(require_success(shown).out, Catch::EndsWith("=" + presented.substr(presented.find(':') + 1) + "\n"));

  lab.pins[request.address] = "SHA256:00";
  require_fault(lab.finish(lab.http->send(request)), Kind::untrusted, "has changed from SHA256:00 to " + presented);
  CHECK(lab.hosts.requests.size() == 1);
  lab.pins[request.address] = presented;
  require_success(lab.finish(lab.http->send(request)));
}

TEST_CASE("a resumed TLS session does not get round a pin that has changed") {
  PinningLab lab;
  const io::HttpRequest request = lab.request(Method::post, "/hello");
  for (int count = 0; count < 2; ++count) require_success(lab.finish(lab.http->send(request)));
  REQUIRE(lab.servers->handshakes().resumed == 1);

  lab.pins[request.address] = "SHA256:00";
  for (int count = 0; count < 2; ++count)
    require_fault(lab.finish(lab.http->send(request)), Kind::untrusted, "has changed from SHA256:00");
  CHECK(lab.hosts.requests.size() == 2);
}

TEST_CASE("a TLS session that a pin admitted is not resumed under authorities") {
  PinningLab lab;
  emulator::write_lab_keys(lab.folder / "other", lab.ports);
  io::HttpRequest request = lab.request(Method::post, "/hello");
  require_success(lab.finish(lab.http->send(request)));
  request.route = route({.authorities = read_file(lab.folder / "other/ca.pem")});
  require_fault(lab.finish(lab.http->send(request)), Kind::untrusted, "is not trusted");
  request.route = route({.authorities = read_file(lab.folder / "ca.pem")});
  require_success(lab.finish(lab.http->send(request)));
  CHECK(lab.servers->handshakes().resumed == 0);
}

TEST_CASE("a route's own authorities take the place of the client's authorities and pins") {
  PinningLab lab;
  emulator::write_lab_keys(lab.folder / "other", lab.ports);
  io::Http& client = GENERATE(true, false) ? *lab.http : lab.https_trusting(lab.folder / "ca.pem");
  io::HttpRequest request = lab.request(Method::get, "/hello");
  // This leaves a connection that the others must not use.
  require_success(lab.finish(client.send(request)));
  lab.pins.clear();
  for (const std::string& others : {std::string{}, read_file(lab.folder / "other/ca.pem")}) {
    request.route = route({.authorities = others});
    require_fault(lab.finish(client.send(request)), Kind::untrusted, "is not trusted");
  }
  request.route = route({.authorities = read_file(lab.folder / "ca.pem")});
  require_success(lab.finish(client.send(request)));
  require_success(lab.finish(lab.https_trusting(lab.folder / "other/ca.pem").send(request)));
  CHECK(lab.pins.empty());
}

/// Sends the request without TLS to a socket that never answers, and returns its head. A lab's server hides logins.
std::string head_on_the_wire(io::HttpRequest request) {
  std::optional<io::HttpResult> result;
  const SmallLab lab;
  request.address = {"127.0.0.1", emulator::find_free_ports().https};
  request.route = route({.plain = true});
  const Descriptor listener{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
  const sockaddr_in address{AF_INET, htons(request.address.port), {htonl(INADDR_LOOPBACK)}};
  REQUIRE(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  REQUIRE(listen(listener.get(), 1) == 0);
  lab.runtime->spawn(keep_result(lab.http->send(request), result));

  std::optional<Descriptor> connection;
  std::string head;
  lab.run_until([&] {
    if (!connection || !connection->is_open()) connection.emplace(accept(listener.get(), nullptr, nullptr));
    for (char letter = 0; recv(connection->get(), &letter, 1, MSG_DONTWAIT) == 1;) head += letter;
    return result || head.find("\r\n\r\n") != std::string::npos;
  });
  return head;
}

TEST_CASE("a bearer token and a content type are sent as given") {
  const std::string head = head_on_the_wire({.method = Method::patch,
                                             .target = "/node",
                                             .json = "{}",
                                             .timeout = ample,
                                             .token = Secret{"abc.def"},
                                             .content_type = "application/merge-patch+json"});
  CHECK_THAT(head, Catch::Contains("\nAuthorization: Bearer abc.def\r\n"));
  CHECK_THAT(head, Catch::Contains("\nContent-Type: application/merge-patch+json\r\n"));
}

TEST_CASE("a token cannot add a header") {
  SmallLab lab;
  io::HttpRequest request = lab.request(Method::get, "/node");
  request.token = Secret{"abc\r\nAccept: all"};
  require_fault(lab.finish(lab.http->send(request)), Kind::refused, "the token for");
  CHECK(lab.hosts.knocks == 0);
}

TEST_CASE("only a literal loopback address with no proxy is asked without TLS") {
  SmallLab lab;
  io::HttpRequest request = lab.request(Method::get, "/hello", "localhost");
  request.route = route({.plain = true});
  require_fault(lab.finish(lab.http->send(request)), Kind::refused, "without TLS");
  request.address.host = "127.1.2.3";
  request.route = route({.proxy = fmt::format("socks5://127.0.0.1:{}", lab.ports.ssh), .plain = true});
  require_fault(lab.finish(lab.http->send(request)), Kind::refused, "without TLS");
  CHECK(lab.hosts.knocks == 0);
}

TEST_CASE("an upload is no faster than its pace in site time", "[long]") {
  SmallLab lab{{}, 100};
  const std::string content = write_noise(lab.folder / "image", 2'000'000);
  const Instant start = lab.runtime->now();
  if (GENERATE(true, false)) {
    io::HttpRequest upload = lab.upload(lab.folder / "image");
    upload.pace = 20'000;
    require_success(lab.finish(lab.http->send(upload)));
    CHECK(is_upload_of(lab.hosts.requests.at(0).parts.at(1).content, content));
  } else {
    io::SshHost host = lab.host_by_password();
    host.pace = 20'000;
    require_success(lab.finish(lab.ssh->put(host, lab.folder / "image", "/images/new", ample)));
    CHECK(is_upload_of(lab.hosts.files.at("/images/new"), content));
  }
  // 100 s, less the first burst.
  CHECK(lab.runtime->now() - start >= 85s);
}

TEST_CASE("a host's key is seen without a login, and once stored it counts for a running client") {
  SmallLab lab;
  const auto file = lab.folder / "trusted";
  emulator::write_lab_keys(lab.folder / "other", lab.ports);
  const std::string other = read_file(lab.folder / "other/known_hosts");
  const std::string old_key{trim(other.substr(other.find(' ')))};
  const std::string name = fmt::format("[127.1.2.3]:{}", lab.ports.ssh);
  write_file(file, fmt::format("{} {}\n", name, old_key));
  REQUIRE(require_success(lab.run({"ssh-keygen", "-H", "-f", file})).status == 0);
  write_file(file, read_file(file) + fmt::format("# ours\n\nfirst,{0},last {1}\n{0} {1}\nother {1}", name, old_key),
             Access::owner_only);

  io::Ssh& ssh = lab.ssh_trusting(file);
  require_fault(lab.finish(ssh.run(lab.host_by_password(), "hello", ample)), Kind::untrusted, "has changed");
  const std::shared_ptr<io::HostKeys> keys = io::make_host_keys(*lab.runtime, file);
  lab.other_clients.push_back(keys);
  const io::HostKey key = require_success(lab.finish(keys->look(lab.host_by_password())));
  CHECK(lab.hosts.logins == 0);
  CHECK_FALSE(key.is_known);
  const auto listing = [&](const char* known_hosts) {
    return require_success(lab.run({"ssh-keygen", "-lf", lab.folder / known_hosts})).out;
  };
  CHECK_THAT(listing("known_hosts"), Catch::Contains(" " + key.fingerprint + " "));
  CHECK_THAT(listing("other/known_hosts"), Catch::Contains(" " + key.known_fingerprint + " "));

  io::store_host_keys(file, std::vector{key});
  CHECK(read_file(file) == fmt::format("# ours\n\nfirst,last {0}\nother {0}\n{1} {2}\n", old_key, name, key.text));
  CHECK((std::filesystem::status(file).permissions() & std::filesystem::perms::others_read) ==
        std::filesystem::perms::none);
  CHECK(require_success(lab.finish(keys->look(lab.host_by_password()))).is_known);
  require_success(lab.finish(ssh.run(lab.host_by_password(), "hello", ample)));
}

}  // namespace
}  // namespace podwave::test
