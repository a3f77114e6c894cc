#include "tests/cli/netbox_mock.hpp"

#include <array>
#include <csignal>
#include <system_error>

#include <arpa/inet.h>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include "adapters/emulator/servers/authority.hpp"
#include "plans/base/text.hpp"

namespace podwave::test {
namespace {

namespace json = boost::json;

NetboxMock::Request parse(std::string_view head) {
  NetboxMock::Request request;
  const auto lines = split(head, '\n');
  const auto target = split(split(lines.at(0), ' ').at(1), '?');
  request.path = target.at(0);
  for (const std::string_view pair : split(target.size() > 1 ? target[1] : "", '&')) {
    const auto parts = split(pair, '=');
    request.query.emplace(parts.front(), parts.back());
  }
  for (const std::string_view line : lines) {
    if (lower_case(line).starts_with("authorization:")) request.authorization = trim(line.substr(line.find(':') + 1));
  }
  return request;
}

std::string read_head(SSL* tls) {
  std::string head;
  std::array<char, 4096> buffer{};
  while (head.find("\r\n\r\n") == std::string::npos) {
    const int size = SSL_read(tls, buffer.data(), buffer.size());
    if (size <= 0) return "";
    head.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return head;
}

}  // namespace

json::object& NetboxMock::State::add(const std::string& name, const std::string& role, const std::string& rack) {
  const std::int64_t id = devices.empty() ? 1 : devices.back().at("id").as_int64() + 1;
  const auto address = [&](int network) {
    return json::object{{"id", id}, {"address", fmt::format("127.{}.{}.{}/16", network, id / 200, id % 200 + 1)}};
  };
  return devices
      .emplace_back(
          json::object{{"id", id},
                       {"name", name},
                       {"device_type", json::object{{"id", 1}, {"model", "Tray"}, {"slug", "tray"}}},
                       {"role", json::object{{"id", 1}, {"name", "A role"}, {"slug", role}}},
                       {"platform", json::object{{"id", 1}, {"name", "Ubuntu"}, {"slug", "ubuntu"}}},
                       {"serial", fmt::format("{:013}", id)},
                       {"site", json::object{{"id", 1}, {"name", "Ohio"}, {"slug", "ohio"}}},
                       {"location", nullptr},
                       {"rack", json::object{{"id", std::hash<std::string>{}(rack) % 1'000'000}, {"name", rack}}},
                       {"position", 1.0},
                       {"status", json::object{{"value", "active"}, {"label", "Active"}}},
                       {"primary_ip", address(1)},
                       {"oob_ip", address(2)},
                       {"tags", json::array{}},
                       {"custom_fields", json::object{{"nvlink_domain", nullptr}}}})
      .as_object();
}

NetboxMock::Reply NetboxMock::State::page(const Request& request) const {
  if (request.path != "/api/dcim/devices/") return {404, "<html>Page Not Found</html>"};
  if (request.authorization.empty()) return {403, R"({"detail":"Authentication credentials were not provided."})"};
  if (request.authorization != authorization) return {403, R"({"detail":"Invalid v1 token"})"};
  const auto number = [&](const char* key, std::size_t usual) {
    const auto found = request.query.find(key);
    return found != request.query.end() ? std::stoul(found->second) : usual;
  };
  const std::size_t limit = std::min(number("limit", 50), max_page_size);
  const std::size_t offset = number("offset", 0);
  const auto site = request.query.find("site");
  json::array results;
  std::size_t count = 0;
  for (const json::value& device : devices) {
    if (site != request.query.end() && device.at("site").at("slug").as_string() != site->second) continue;
    if (count++ >= offset && results.size() < limit) results.push_back(device);
  }
  json::object body{{"count", count}, {"next", nullptr}, {"previous", nullptr}, {"results", std::move(results)}};
  if (offset + limit < count) {
    body["next"] = fmt::format("{}{}?limit={}&offset={}", advertised, request.path, limit, offset + limit);
  }
  return {200, json::serialize(body)};
}

NetboxMock::NetboxMock() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  emulator::Authority::write_into(keys_.path());
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_.get(), any, size) != 0 || listen(socket_.get(), 8) != 0 ||
      getsockname(socket_.get(), any, &size) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot listen"};
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread{[this] { serve(); }};
}

NetboxMock::~NetboxMock() {
  shutdown(socket_.get(), SHUT_RDWR);
  thread_.join();
}

void NetboxMock::serve() {
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  emulator::Authority authority{keys_.path()};
  const io::Owned<SSL_CTX, SSL_CTX_free> context{SSL_CTX_new(TLS_server_method())};
  SSL_CTX_use_certificate(context.get(), authority.certificate_of("127.0.0.1"));
  SSL_CTX_use_PrivateKey(context.get(), authority.key_of_hosts());
  for (;;) {
    const Descriptor caller{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
    if (!caller.is_open()) return;
    const io::Owned<SSL, SSL_free> tls{SSL_new(context.get())};
    SSL_set_fd(tls.get(), caller.get());
    const std::string head = SSL_accept(tls.get()) == 1 ? read_head(tls.get()) : "";
    if (head.empty()) continue;
    const Reply reply = answer(head);
    if (reply.status == 0) continue;
    const std::string text = fmt::format("HTTP/1.1 {} Status\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n{}",
                                         reply.status, reply.headers, reply.body.size(), reply.body);
    SSL_write(tls.get(), text.data(), static_cast<int>(text.size()));
    SSL_shutdown(tls.get());
  }
}

NetboxMock::Reply NetboxMock::answer(std::string_view head) {
  state.requests.push_back(parse(head));
  const auto own = state.before ? state.before(state, state.requests.size()) : std::nullopt;
  return own ? *own : state.page(state.requests.back());
}

}  // namespace podwave::test
