#include "adapters/schedulers/kubernetes/login.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::kubernetes {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t largest_token = std::size_t{64} << 10;
constexpr std::chrono::seconds plugin_timeout = 2min;

Cluster read_cluster(const Scheduler& scheduler) {
  if (!scheduler.kubeconfig.empty()) return read_kubeconfig(scheduler.kubeconfig, scheduler.context);
  return read_service_account("/var/run/secrets/kubernetes.io/serviceaccount", std::getenv("KUBERNETES_SERVICE_HOST"),
                              std::getenv("KUBERNETES_SERVICE_PORT"));
}

}  // namespace

io::Task<io::HttpRequest> Login::sign(Errand& errand, io::HttpRequest request) {
  while (plugin_runs_) co_await plugin_ended_.wait();
  try {
    if (!route_ || (expires_ && ClockRate().now() >= *expires_)) co_await renew(errand);
    const std::filesystem::path& file = cluster_.token_file;
    request.token = file.empty() ? cluster_.token : bearer_token(read_file(file, largest_token), file.string());
  } catch (const InputError& error) {
    refuse(error.what());
  }
  request.address = cluster_.address;
  request.target.insert(0, cluster_.prefix);
  request.route = route_;
  co_return request;
}

void Login::rejected(const io::HttpRequest& request) {
  if (request.route == route_) route_.reset();
}

io::Task<> Login::renew(Errand& errand) {
  route_.reset();
  expires_.reset();
  Cluster cluster = read_cluster(scheduler_);
  if (cluster.plugin) {
    const Plugin& plugin = *cluster.plugin;
    plugin_runs_ = true;
    const io::CommandResult result =
        co_await errand.peers().outside().programs.run_with(plugin.environment, plugin.words, plugin_timeout);
    plugin_runs_ = false;
    plugin_ended_.notify_all();
    take_credential(plugin, result, cluster);
  }
  route_ = std::make_shared<const io::Route>(cluster.route);
  cluster_ = std::move(cluster);
}

void Login::take_credential(const Plugin& plugin, const io::CommandResult& result, Cluster& cluster) {
  const std::string source = "the credential plugin " + plugin.words.front();
  if (!result) refuse(fmt::format("{} failed: {}", source, result.error().message));
  if (result->status != 0) {
    refuse(fmt::format("{} ended with status {}: {}", source, result->status, printable(trim(result->err), 300)));
  }
  const Json status = Json::parse(result->out)["status"];
  cluster.route.client_certificate = status["clientCertificateData"].text();
  cluster.route.client_key = Secret{std::string{status["clientKeyData"].text()}};
  if (!status["token"].text().empty()) cluster.token = bearer_token(status["token"].text(), source);
  if (cluster.token.empty() && (cluster.route.client_certificate.empty() || cluster.route.client_key.empty())) {
    refuse(source + " printed no ExecCredential with a token or a client certificate");
  }
  expires_ = parse_instant(status["expirationTimestamp"].text());
}

}  // namespace podwave::adapters::kubernetes
