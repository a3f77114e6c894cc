#include "tests/services/kubernetes_cluster.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "adapters/access/parsing.hpp"
#include "adapters/emulator/servers/servers.hpp"
#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using adapters::contains;
using adapters::Json;

const std::string nodes_path = "/api/v1/nodes";
const std::string pods_path = "/api/v1/namespaces/default/pods";
const std::string budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Where scripts/install-kubernetes puts it, or else in PATH. Empty if in neither.
fs::path find_program(const std::string& name) {
  const std::string cache =
      variable("XDG_CACHE_HOME").empty() ? variable("HOME") + "/.cache" : variable("XDG_CACHE_HOME");
  const std::string folders = cache + "/podwave/kubernetes/bin:" + variable("PATH");
  for (const std::string_view folder : split(folders, ':')) {
    if (access((fs::path{folder} / name).c_str(), X_OK) == 0) return fs::path{folder} / name;
  }
  return {};
}

std::unique_ptr<Process> start(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), find_program(program));
  return std::make_unique<Process>(arguments);
}

std::string loopback_url(const char* scheme, std::uint16_t port) {
  return fmt::format("{}://127.0.0.1:{}", scheme, port);
}

}  // namespace

KubernetesCluster* KubernetesCluster::fresh_or_skip() {
  std::vector<std::string> missing{"etcd", "kube-apiserver", "kube-controller-manager", "curl", "openssl"};
  std::erase_if(missing, [](const std::string& name) { return !find_program(name).empty(); });
  if (!missing.empty()) {
    skip(fmt::format("no Kubernetes can be started without {}; see scripts/install-kubernetes", join(missing)));
    return nullptr;
  }
  static std::unique_ptr<KubernetesCluster> cluster;
  if (!cluster || !cluster->api_server_) cluster = std::make_unique<KubernetesCluster>();
  for (const std::string& collection : {budgets, pods_path, nodes_path}) cluster->remove(collection);
  return cluster.get();
}

KubernetesCluster::KubernetesCluster() {
  // One key serves the API server, its service accounts and the client that logs in by certificate.
  const Finished made =
      start("openssl", {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=podwave", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-keyout", folder_ / "key.pem", "-out", folder_ / "cert.pem"})
          ->wait();
  if (made.status != 0) throw std::runtime_error{"openssl failed: " + made.err};

  const emulator::Ports ports = emulator::find_free_ports();
  const std::string clients = loopback_url("http", ports.https);
  const std::string peers = loopback_url("http", ports.ssh);
  etcd_ = start("etcd", {"--data-dir", folder_ / "etcd", "--unsafe-no-fsync", "--listen-client-urls", clients,
                         "--advertise-client-urls", clients, "--listen-peer-urls", peers,
                         "--initial-advertise-peer-urls", peers, "--initial-cluster", "default=" + peers});
  etcd_->await("ready to serve client requests");
  start_api_server(clients);
  grant_documented_rights();
  fs::rename(kubeconfig("{token: admin}"), folder_ / "controller.yaml");
  controller_ =
      start("kube-controller-manager", {"--kubeconfig", folder_ / "controller.yaml", "--controllers=disruption",
                                        "--leader-elect=false", "--secure-port=0"});
}

void KubernetesCluster::start_api_server(const std::string& etcd_url) {
  write_file(folder_ / "tokens", "admin,admin,1,system:masters\npodwave,podwave,2\nnobody,nobody,3\n");
  const std::string key = folder_ / "key.pem";
  const std::string certificate = folder_ / "cert.pem";
  // The server gives up on its own start if that takes long, as it may on a busy machine.
  for (int starts = 1;; ++starts) {
    const std::uint16_t port = emulator::find_free_ports().https;
    url_ = loopback_url("https", port);
    api_server_ = start(
        "kube-apiserver",
        {"--etcd-servers=" + etcd_url, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
         "--secure-port=" + std::to_string(port), "--endpoint-reconciler-type=none", "--tls-cert-file=" + certificate,
         "--tls-private-key-file=" + key, "--client-ca-file=" + certificate, "--token-auth-file", folder_ / "tokens",
         "--authorization-mode=RBAC", "--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
         "--service-account-issuer=" + url_, "--service-cluster-ip-range=10.0.0.0/24",
         "--disable-admission-plugins=ServiceAccount"});
    eventually("the API server to listen",
               [&] { return !api_server_->is_running() || contains(api_server_->err(), "Serving securely"); });
    eventually("the API server to be ready", [&] {
      return !api_server_->is_running() || (try_request("GET", "/readyz", "").status == 0 &&
                                            try_request("GET", "/api/v1/namespaces/default", "").status == 0);
    });
    if (api_server_->is_running()) return;
    if (starts == 3) throw std::runtime_error{"kube-apiserver ended:\n" + api_server_->err()};
  }
}

void KubernetesCluster::grant_documented_rights() const {
  const std::string manual = read_file("docs/kubernetes.md");
  const std::size_t begin = manual.find("apiVersion: rbac");
  post("/apis/rbac.authorization.k8s.io/v1/clusterroles", manual.substr(begin, manual.find("```", begin) - begin));
  post("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
       "metadata: {name: podwave}\nroleRef: {kind: ClusterRole, name: podwave}\nsubjects: [{kind: User, name: "
       "podwave}]");
  eventually("the rights to hold", [&] {
    const std::string review = "spec: {user: podwave, resourceAttributes: {verb: list, resource: nodes}}";
    const Json answer = Json::parse(request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review));
    return answer["status"]["allowed"].flag() == true;
  });
}

fs::path KubernetesCluster::kubeconfig(const std::string& user) const {
  write_file(folder_ / "kubeconfig", fmt::format(R"(apiVersion: v1
kind: Config
current-context: test
contexts: [{{name: test, context: {{cluster: test, user: test}}}}]
clusters: [{{name: test, cluster: {{server: "{}", certificate-authority: cert.pem}}}}]
users: [{{name: test, user: {}}}]
)",
                                                 url_, user));
  return folder_ / "kubeconfig";
}

Finished KubernetesCluster::try_request(const std::string& method, const std::string& path,
                                        const std::string& json) const {
  std::vector<std::string> words{
      "--disable", "--silent", "--show-error",       "--fail-with-body", "--noproxy",
      "*",         "--cacert", folder_ / "cert.pem", "--header",         "Authorization: Bearer admin",
      "--request", method,     url_ + path};
  // JSON is YAML too.
  const std::string type = method == "PATCH" ? "application/merge-patch+json" : "application/yaml";
  if (!json.empty()) words.insert(words.end(), {"--header", "Content-Type: " + type, "--data-raw", json});
  return start("curl", words)->wait();
}

std::string KubernetesCluster::request(const std::string& method, const std::string& path,
                                       const std::string& json) const {
  const Finished done = try_request(method, path, json);
  if (done.status != 0) throw std::runtime_error{fmt::format("{} {}: {}{}", method, path, done.err, done.out)};
  return done.out;
}

Json KubernetesCluster::get(const std::string& path) const {
  return Json::parse(request("GET", path));
}

void KubernetesCluster::post(const std::string& path, const std::string& json) const {
  request("POST", path, json);
}

void KubernetesCluster::patch(const std::string& path, const std::string& json) const {
  request("PATCH", path, json);
}

void KubernetesCluster::remove(const std::string& path) const {
  request("DELETE", path + "?gracePeriodSeconds=0");
}

void KubernetesCluster::add_node(const std::string& name, bool has_hostname_label) const {
  post(nodes_path, fmt::format(R"(metadata: {{name: {}, labels: {{kubernetes.io/hostname: {}}}}}
status: {{conditions: [{{type: Ready, status: "True"}}], allocatable: {{nvidia.com/gpu: 4}}}})",
                               name, has_hostname_label ? name : "other"));
}

void KubernetesCluster::report_node(const std::string& name, bool is_ready, int gpus) const {
  patch(fmt::format("{}/{}/status", nodes_path, name),
        fmt::format(
            R"({{"status":{{"conditions":[{{"type":"Ready","status":"{}"}}],"allocatable":{{"nvidia.com/gpu":{}}}}}}})",
            is_ready ? "True" : "Unknown", gpus));
}

void KubernetesCluster::set_cordon(const std::string& node, bool cordoned) const {
  patch(nodes_path + "/" + node, fmt::format(R"({{"spec":{{"unschedulable":{}}}}})", cordoned ? "true" : "null"));
}

bool KubernetesCluster::is_cordoned(const std::string& node) const {
  return get(nodes_path + "/" + node)["spec"]["unschedulable"].flag() == true;
}

std::string KubernetesCluster::annotation(const std::string& node, const std::string& key) const {
  return std::string{get(nodes_path + "/" + node)["metadata"]["annotations"][key].text()};
}

void KubernetesCluster::add_pod(const std::string& name, const std::string& node, const std::string& owner_kind) const {
  post(pods_path, fmt::format(R"(metadata:
  name: {}
  ownerReferences: [{{apiVersion: batch/v1, kind: {}, name: train, uid: train, controller: true}}]
spec: {{nodeName: {}, containers: [{{name: main, image: none}}]}})",
                              name, owner_kind, node));
  patch(
      fmt::format("{}/{}/status", pods_path, name),
      R"({"status":{"phase":"Running","startTime":"2026-03-01T12:00:00Z","conditions":[{"type":"Ready","status":"True"}]}})");
}

void KubernetesCluster::finish_pod(const std::string& name) const {
  patch(fmt::format("{}/{}/status", pods_path, name), R"({"status":{"phase":"Succeeded"}})");
}

bool KubernetesCluster::is_terminating(const std::string& pod) const {
  return static_cast<bool>(get(pods_path + "/" + pod)["metadata"]["deletionTimestamp"]);
}

void KubernetesCluster::remove_pod(const std::string& name) const {
  remove(pods_path + "/" + name);
}

void KubernetesCluster::add_budget(int min_available) const {
  post(budgets,
       fmt::format("metadata: {{name: keep-training}}\nspec: {{minAvailable: {}, selector: {{}}}}", min_available));
  await_budget();
}

void KubernetesCluster::change_budget(int min_available) const {
  patch(budgets + "/keep-training", fmt::format(R"({{"spec":{{"minAvailable":{}}}}})", min_available));
  await_budget();
}

void KubernetesCluster::await_budget() const {
  eventually("the disruption controller", [&] {
    if (!controller_->is_running()) throw std::runtime_error{"kube-controller-manager ended:\n" + controller_->err()};
    const Json budget = get(budgets + "/keep-training");
    return budget["status"]["observedGeneration"].integer() == budget["metadata"]["generation"].integer() &&
           budget["status"]["expectedPods"].integer() > 0;
  });
}

long KubernetesCluster::requests(const std::vector<std::string>& labels) const {
  const std::string metrics = request("GET", "/metrics");
  long total = 0;
  for (const std::string_view line : split(metrics, '\n')) {
    if (line.starts_with("apiserver_request_total{") &&
        std::ranges::all_of(labels, [&](const std::string& label) { return contains(line, label); })) {
      total += adapters::parse_integer(line.substr(line.rfind(' ') + 1)).value();
    }
  }
  return total;
}

}  // namespace podwave::test
