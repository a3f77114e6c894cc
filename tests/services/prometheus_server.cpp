#include "tests/services/prometheus_server.hpp"

#include <system_error>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* remote_read = R"(remote_read:
  - {{url: "http://127.0.0.1:{}/read", read_recent: true, required_matchers: {{store: remote}}}}
)";

/// The hash is of "hunter2".
constexpr const char* web_settings = R"(tls_server_config: {cert_file: cert.pem, key_file: key.pem}
basic_auth_users: {ops: "$2b$04$2Z2boJA27HIct5LUCmERuuTzrf.Ir6nKH7ZIc/KyxpiXjE.EIgaRe"}
)";

void run(const std::vector<std::string>& words) {
  const Finished finished = Process{words}.wait();
  if (finished.status != 0) throw std::runtime_error{fmt::format("{}: {}", words.front(), finished.err)};
}

int bind_to_any_port(const Descriptor& socket) {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket.get(), general, size) != 0 || getsockname(socket.get(), general, &size) != 0) {
    throw std::system_error{errno, std::generic_category(), "bind"};
  }
  return ntohs(address.sin_port);
}

}  // namespace

std::unique_ptr<PrometheusServer> PrometheusServer::start_or_skip(const std::vector<Stored>& stored, Door door) {
  for (const std::string program : {"prometheus", "promtool"}) {
    if (Process{{"sh", "-c", "command -v " + program}}.wait().status != 0) {
      skip(fmt::format("{} is not in PATH; run `scripts/install-packages prometheus`", program));
      return nullptr;
    }
  }
  return std::make_unique<PrometheusServer>(stored, door);
}

PrometheusServer::PrometheusServer(const std::vector<Stored>& stored, Door door)
    : remote_store_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  store(stored);
  write_file(folder_ / "prometheus.yml", fmt::format(remote_read, bind_to_any_port(remote_store_)));
  write_file(folder_ / "web.yml", "{}");
  if (door == Door::guarded) guard();
  process_ = std::make_unique<Process>(
      std::vector<std::string>{"prometheus", "--config.file", folder_ / "prometheus.yml", "--web.config.file",
                               folder_ / "web.yml", "--storage.tsdb.path", folder_ / "data",
                               "--storage.tsdb.retention.time=100y", "--web.listen-address=127.0.0.1:0"});
  constexpr std::string_view listening = "msg=\"Listening on\" address=";
  process_->await(listening);
  process_->await("Server is ready to receive web requests");
  const std::string log = process_->err();
  const auto address = log.find(listening) + listening.size();
  settings.url =
      (door == Door::guarded ? "https://" : "http://") + log.substr(address, log.find('\n', address) - address);
}

void PrometheusServer::store(const std::vector<Stored>& stored) const {
  std::string text;
  for (const Stored& each : stored) {
    for (Instant at = noon + each.from; at <= noon + each.to; at += 1min) {
      text += fmt::format("{} {} {}\n", each.series, each.value, at.time_since_epoch() / 1s);
    }
  }
  write_file(folder_ / "samples", text + "# EOF\n");
  run({"promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=1000h", folder_ / "samples",
       folder_ / "data"});
}

void PrometheusServer::guard() {
  run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test",
       "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder_ / "key.pem", "-out", folder_ / "cert.pem"});
  write_file(folder_ / "web.yml", web_settings);
  write_file(folder_ / "password", "hunter2\n");
  settings = {.ca_file = folder_ / "cert.pem", .user = "ops", .password_file = folder_ / "password"};
}

}  // namespace podwave::test
