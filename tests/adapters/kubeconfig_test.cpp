#include "adapters/schedulers/kubernetes/kubeconfig.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/files.hpp"

namespace podwave::adapters::kubernetes {
namespace {

using Catch::Contains;

/// These files are only read. No test here connects to anything.
struct Kubeconfig {
  Cluster read(const std::string& cluster, const std::string& user = "token: hunter2",
               const std::string& context = "") const {
    write_file(folder / "config", fmt::format(R"(current-context: main
contexts:
- {{name: spare, context: {{cluster: spare, user: me}}}}
- {{name: main, context: {{cluster: main, user: me, namespace: other}}}}
clusters:
- {{name: spare, cluster: {{server: "https://spare.invalid"}}}}
- {{name: main, cluster: {{{}}}}}
users:
- {{name: me, user: {{{}}}}}
)",
                                              cluster, user));
    return read_kubeconfig(folder / "config", context);
  }

  ScratchFolder folder;
  const std::string server = "server: 'https://127.0.0.1:6443'";
};

TEST_CASE_METHOD(Kubeconfig, "a kubeconfig gives the server of its current context, or of the one that is named") {
  const Cluster current = read("server: 'https://[::1]:6443/k8s/c-1/', proxy-url: 'socks5://127.0.0.1:1080'");
  CHECK(to_string(current.address) == "[::1]:6443");
  CHECK(current.prefix == "/k8s/c-1");
  CHECK(current.route.proxy == "socks5h://127.0.0.1:1080");
  CHECK(current.route.authorities == "");
  CHECK(current.token.reveal() == "hunter2");
  CHECK(to_string(read(server, "token: x", "spare").address) == "spare.invalid:443");
  CHECK_THROWS_WITH(read(server, "token: x", "gone"), Contains("has no context \"gone\""));
}

TEST_CASE_METHOD(Kubeconfig, "a kubeconfig's certificates are inline, or in files beside it") {
  write_file(folder / "key.pem", "-----BEGIN KEY");
  const Cluster cluster =
      read(server + ", certificate-authority-data: LS0tLS1CRUdJTiBDQQ==, insecure-skip-tls-verify: false",
           "client-certificate-data: LS0tLS1CRUdJTiBNRSE=, client-key: key.pem, tokenFile: token");
  CHECK(cluster.route.authorities == "-----BEGIN CA");
  CHECK(cluster.route.client_certificate == "-----BEGIN ME!");
  CHECK(cluster.route.client_key.reveal() == "-----BEGIN KEY");
  CHECK(cluster.token_file == folder / "token");
}

TEST_CASE_METHOD(Kubeconfig,
                 "a credential plugin is found beside the kubeconfig, and is told that there is no terminal") {
  const Plugin plugin =
      read(server, "exec: {apiVersion: v, command: ./login, args: [a b], env: [{name: A, value: b}]}").plugin.value();
  CHECK(plugin.words == std::vector<std::string>{folder / "login", "a b"});
  CHECK(plugin.environment.at("A") == "b");
  CHECK_THAT(plugin.environment.at("KUBERNETES_EXEC_INFO"), Contains(R"("interactive":false)"));
}

TEST_CASE_METHOD(Kubeconfig,
                 "a kubeconfig that podwave cannot honour is refused, with the cause and without its secrets") {
  using Row = std::pair<std::string, std::string>;
  for (const auto& [cluster, cause] :
       std::vector<Row>{{"", "has no `server`"},
                        {"server: 'http://127.0.0.1'", "https://"},
                        {"server: 'https://me:hunter2@127.0.0.1'", "is not like"},
                        {"server: 'https://127.0.0.1:70000'", "is not like"},
                        {"server: [a]", "is not text"},
                        {server + ", insecure-skip-tls-verify: true", "always verifies"},
                        {server + ", tls-server-name: other", "`tls-server-name`"},
                        {server + ", certificate-authority-data: '%%%%'", "not base64"},
                        {server + ", certificate-authority: missing.pem", "missing.pem"},
                        {server + ", proxy-url: 'http://me:hunter2@127.0.0.1'", "without a password"}}) {
    CHECK_THROWS_WITH(read(cluster), Contains(cause) && !Contains("hunter2"));
  }
  for (const auto& [user, cause] :
       std::vector<Row>{{"", "has no token"},
                        {R"(token: "hunter2\r\nHost: x")", "not one word"},
                        {"token: [hunter2", "not valid YAML"},
                        {"username: me, password: hunter2", "`username`"},
                        {"token: hunter2, as: admin", "`as`"},
                        {"client-key-data: LS0tLS1CRUdJTiBDQQ==", "needs both"},
                        {"exec: {apiVersion: v, command: login, interactiveMode: Always}", "needs a terminal"}}) {
    CHECK_THROWS_WITH(read(server, user), Contains(cause) && !Contains("hunter2"));
  }
}

TEST_CASE("a service account gives its cluster's address, its authority and the file of its token") {
  const ScratchFolder folder;
  write_file(folder / "ca.crt", "authority");
  const Cluster cluster = read_service_account(folder.path(), "::1", "443");
  CHECK(to_string(cluster.address) == "[::1]:443");
  CHECK(cluster.route.authorities == "authority");
  CHECK(cluster.token_file == folder / "token");
  CHECK_THROWS_WITH(read_service_account(folder.path(), nullptr, nullptr), Contains("no `kubeconfig`"));
}

}  // namespace
}  // namespace podwave::adapters::kubernetes
