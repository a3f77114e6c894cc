#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/schedulers/kubernetes/client.hpp"
#include "adapters/transports/transports.hpp"
#include "tests/services/kubernetes_cluster.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::SchedulerClient;
using Catch::Contains;
using Names = SchedulerClient::Nodes;

template <class T>
io::Task<> keep_result(io::Task<T> task, T& result) {
  result = co_await std::move(task);
}

/// The adapters on a pod of the trays n1, n2 and n3, with the engine's part played by the test.
class LiveController {
 public:
  explicit LiveController(const std::filesystem::path& kubeconfig) {
    fleet_.schedulers["k8s"] = {.type = Scheduler::Type::kubernetes, .kubeconfig = kubeconfig};
    const PodId pod = fleet_.add(Pod{.name = "r1", .scheduler = "k8s"});
    for (const std::string& name : nodes) {
      fleet_.add(Device{.name = "tray-" + name, .role = Role::compute, .pod = pod, .node = name, .gpus = 4});
    }
    client_ = adapters::kubernetes::make_client(fleet_.schedulers["k8s"]);
    adapters_ = make_adapters(fleet_, peers_.outside());
  }
  ~LiveController() { runtime_->shutdown(); }
  LiveController(const LiveController&) = delete;
  LiveController& operator=(const LiveController&) = delete;

  /// "ok", or the kind of failure, and then the note or the message. `before_effect` runs at each intent.
  std::string run(const std::string& operation, bool evict = false) {
    const StepSpec step{.name = operation, .op = "scheduler." + operation};
    const PodId pod = fleet_.find_pod("r1").value();
    adapters_->start({.pod = pod,
                      .members = fleet_[pod].devices,
                      .step = &step,
                      .due = runtime_->now(),
                      .allowed = 20s,
                      .evict = evict});
    for (;;) {
      for (const Report& report : adapters_->wait(runtime_->now() + 1h)) {
        if (const auto* intent = std::get_if<Intent>(&report)) {
          effects.push_back(intent->effect);
          if (before_effect) before_effect();
          adapters_->proceed(intent->action);
        }
        const auto* outcome = std::get_if<Outcome>(&report);
        if (outcome == nullptr) continue;
        if (const auto* success = std::get_if<Success>(&outcome->result))
          return "ok" + (success->note.empty() ? "" : ": " + success->note);
        const auto& failure = std::get<Failure>(outcome->result);
        return (failure.kind == Failure::Kind::refused ? "refused: " : "failed: ") + failure.message;
      }
    }
  }

  Names in_use() { return complete(client_->in_use(errand_, nodes)); }
  SchedulerClient::Overview overview() { return complete(client_->overview(errand_)); }
  void check(const Names& names) { runtime_->complete(client_->check(errand_, names)); }
  Scheduler& scheduler() { return fleet_.schedulers["k8s"]; }

  const Names nodes{"n1", "n2", "n3"};
  std::vector<std::string> effects;
  std::function<void()> before_effect;

 private:
  template <class T>
  T complete(io::Task<T> task) {
    T result;
    runtime_->complete(keep_result(std::move(task), result));
    return result;
  }

  Fleet fleet_;
  std::unique_ptr<io::Runtime> runtime_ = io::make_real_runtime({.speed = 100, .epoch = ClockRate{}.now()});
  std::unique_ptr<io::Http> http_ = io::make_https_client(*runtime_, {});
  std::unique_ptr<io::Ssh> ssh_ = io::make_ssh_client(*runtime_, {});
  std::unique_ptr<io::Programs> programs_ = io::make_local_programs(*runtime_);
  adapters::Peers peers_{fleet_, {*runtime_, *http_, *ssh_, *programs_, read_password}};
  adapters::Errand errand_{peers_, 0s};
  std::unique_ptr<SchedulerClient> client_;
  std::unique_ptr<Adapters> adapters_;
};

void check_cordons(const KubernetesCluster& cluster, LiveController& podwave) {
  SECTION("it places and lifts its own cordons, each after an intent, and repeats neither") {
    podwave.before_effect = [&] { CHECK(cluster.is_cordoned("n1") == (podwave.effects.size() == 2)); };
    CHECK(podwave.in_use() == podwave.nodes);
    CHECK(podwave.run("drain") == "ok");
    CHECK(podwave.run("drain") == "ok");
    CHECK(cluster.annotation("n3", "podwave/cordon") == "updating r1");
    CHECK(podwave.in_use().empty());
    CHECK(podwave.run("resume") == "ok");
    CHECK(podwave.run("resume") == "ok");
    CHECK(podwave.effects == Names{"cordon n1,n2,n3", "uncordon n1,n2,n3"});
    CHECK(podwave.in_use() == podwave.nodes);
    CHECK(cluster.annotation("n3", "podwave/cordon").empty());
  }
  SECTION("a cordon that someone places between its look and its patch stays theirs") {
    podwave.before_effect = [&] { cluster.set_cordon("n2", true); };
    CHECK(podwave.run("drain") == "ok: cordoned by someone else, and left so: n2");
    CHECK(podwave.run("resume") == "ok: cordoned by someone else, and left so: n2");
    CHECK(podwave.in_use() == Names{"n1", "n3"});
    CHECK(cluster.annotation("n2", "podwave/cordon").empty());
  }
  SECTION("an uncordon by hand is noticed, and the annotation that it leaves claims no later cordon") {
    REQUIRE(podwave.run("drain") == "ok");
    cluster.set_cordon("n2", false);
    CHECK(podwave.in_use() == Names{"n2"});
    CHECK(podwave.run("await_empty") == "failed: no longer cordoned: n2");
    cluster.set_cordon("n2", true);
    CHECK(podwave.run("resume") == "ok: cordoned by someone else, and left so: n2");
    CHECK(cluster.is_cordoned("n2"));
  }
  SECTION("no node returns until all are Ready with their GPUs allocatable") {
    REQUIRE(podwave.run("drain") == "ok");
    cluster.report_node("n1", false, 4);
    cluster.report_node("n2", true, 3);
    CHECK(podwave.run("resume") ==
          "failed: still cordoned after 20s: n1 is not Ready; n2 has 3 of 4 nvidia.com/gpu allocatable");
    CHECK(podwave.in_use().empty());
    cluster.report_node("n1", true, 4);
    cluster.report_node("n2", true, 4);
    CHECK(podwave.run("resume") == "ok");
    CHECK(podwave.in_use() == podwave.nodes);
  }
}

void check_pods(const KubernetesCluster& cluster, LiveController& podwave) {
  SECTION("DaemonSet, mirror and finished pods leave a node empty, and others do not") {
    cluster.add_pod("exporter", "n1", "DaemonSet");
    cluster.post("/api/v1/namespaces/default/pods",
                 R"(metadata: {name: static, annotations: {kubernetes.io/config.mirror: x}}
spec: {nodeName: n2, containers: [{name: main, image: none}]})");
    cluster.add_pod("worker", "n3");
    REQUIRE(podwave.run("drain") == "ok");
    CHECK(podwave.run("await_empty") == "failed: not empty after 20s: n3 still runs default/worker");
    CHECK(podwave.in_use() == Names{"n3"});
    CHECK_FALSE(cluster.is_terminating("worker"));
    cluster.finish_pod("worker");
    CHECK(podwave.run("await_empty") == "ok");
  }
  SECTION("a disruption budget holds an eviction and is named, and an evicted pod counts until it is gone") {
    cluster.add_pod("worker", "n2");
    cluster.add_budget(1);
    REQUIRE(podwave.run("drain") == "ok");
    CHECK_THAT(podwave.run("await_empty", true),
               Contains("failed: not empty after 20s: default/worker is not evicted") && Contains("keep-training"));
    CHECK_THAT(podwave.effects.back(), Contains("evict default/worker") && Contains("keep-training"));
    CHECK_FALSE(cluster.is_terminating("worker"));
    cluster.change_budget(0);
    CHECK(podwave.run("await_empty", true) == "failed: not empty after 20s: n2 still runs default/worker");
    CHECK(cluster.is_terminating("worker"));
    cluster.remove_pod("worker");
    CHECK(podwave.run("await_empty", true) == "ok");
  }
  SECTION("an eviction spares a pod's successor of the same name") {
    cluster.add_pod("worker", "n2");
    REQUIRE(podwave.run("drain") == "ok");
    podwave.before_effect = [&] {
      cluster.remove_pod("worker");
      cluster.add_pod("worker", "elsewhere");
    };
    CHECK(podwave.run("await_empty", true) == "ok");
    CHECK_FALSE(cluster.is_terminating("worker"));
  }
  SECTION("the overview joins a controller's pods into a job, and names the nodes that others hold") {
    cluster.add_pod("exporter", "n3", "DaemonSet");
    cluster.add_pod("first", "n1");
    cluster.add_pod("second", "n2");
    cluster.patch("/api/v1/namespaces/default/pods/first", R"({"spec":{"activeDeadlineSeconds":7200}})");
    CHECK_FALSE(podwave.overview().jobs.at(0).ends);
    cluster.patch("/api/v1/namespaces/default/pods/second", R"({"spec":{"activeDeadlineSeconds":3600}})");
    cluster.set_cordon("n1", true);
    cluster.report_node("n3", false, 4);
    const auto seen = podwave.overview();
    REQUIRE(seen.jobs.size() == 1);
    CHECK(seen.jobs[0].id == "default/Job/train");
    CHECK(seen.jobs[0].nodes == Names{"n1", "n2"});
    CHECK(format_instant(seen.jobs[0].ends.value()) == "2026-03-01T14:00:00Z");
    CHECK(seen.held_by_others == Names{"n1", "n3"});
    REQUIRE_THAT(podwave.run("drain"), Catch::StartsWith("ok"));
    CHECK(podwave.overview().held_by_others == Names{"n1"});
  }
  SECTION("the overview reads every page of a long list") {
    // curl repeats the request for each number.
    cluster.post("/api/v1/nodes?copy=[1-501]", "metadata: {generateName: not-ready-}");
    CHECK(podwave.overview().held_by_others.size() == 501);
  }
}

void check_access(KubernetesCluster& cluster, LiveController& podwave) {
  SECTION("the check names a missing right, an unknown node and a wrong GPU resource") {
    CHECK_NOTHROW(podwave.check(podwave.nodes));
    CHECK_THROWS_WITH(podwave.check({"n1", "n9"}), "Kubernetes does not know the node n9");
    CHECK_THROWS_WITH(podwave.check({"n1", "../pods?x"}), Contains("cannot be the name of a Kubernetes node"));
    podwave.scheduler().gpu_resource = "amd.com/gpu";
    CHECK_THROWS_WITH(podwave.check(podwave.nodes), Contains("n1 lists no allocatable amd.com/gpu"));
    LiveController nobody{cluster.kubeconfig("{token: nobody}")};
    CHECK_THROWS_WITH(nobody.check(nobody.nodes),
                      "Kubernetes does not let this user get nodes, list nodes, patch nodes, list pods");
    CHECK_THAT(nobody.run("drain"), Contains("refused: ") && Contains("HTTP 403"));
  }
  SECTION("it logs in with a client certificate") {
    LiveController by_certificate{cluster.kubeconfig("{client-certificate: cert.pem, client-key: key.pem}")};
    CHECK(by_certificate.run("drain") == "ok");
  }
  SECTION("a token file is read anew") {
    write_file(cluster / "token", "expired\n");
    LiveController by_file{cluster.kubeconfig("{tokenFile: token}")};
    CHECK_THAT(by_file.run("drain"), Contains("refused: ") && Contains("HTTP 401") && !Contains("expired"));
    write_file(cluster / "token", "podwave\n");
    CHECK(by_file.run("drain") == "ok");
  }
  SECTION("a credential plugin runs again only when its token is rejected") {
    write_file(cluster / "plugin", R"(test -e "$RUNS" && token=podwave || token=expired
printf x >>"$RUNS"
printf '{"status":{"token":"%s"}}' $token)");
    LiveController by_plugin{cluster.kubeconfig(fmt::format(
        R"({{exec: {{apiVersion: client.authentication.k8s.io/v1, command: sh, args: ["{}"], env: [{{name: RUNS, value: "{}"}}]}}}})",
        (cluster / "plugin").string(), (cluster / "runs").string()))};
    CHECK(by_plugin.run("drain") == "ok");
    CHECK(read_file(cluster / "runs") == "xx");
  }
  SECTION("neither an unknown node nor a silent server is empty") {
    REQUIRE(podwave.run("drain") == "ok");
    cluster.remove("/api/v1/nodes/n2");
    CHECK(podwave.run("await_empty") == "refused: Kubernetes does not know the node n2");
    cluster.stop_api_server();
    CHECK_THAT(podwave.run("await_empty"), Contains("failed: not empty after 20s: ") && Contains("127.0.0.1"));
    CHECK_THROWS_AS(podwave.in_use(), adapters::Failed);
  }
}

TEST_CASE("the Kubernetes client keeps its promises to a real API server", "[long]") {
  KubernetesCluster* cluster = KubernetesCluster::fresh_or_skip();
  if (cluster == nullptr) return;
  LiveController podwave{cluster->kubeconfig()};
  for (const std::string& node : podwave.nodes) cluster->add_node(node, node != "n3");
  check_cordons(*cluster, podwave);
  check_pods(*cluster, podwave);
  check_access(*cluster, podwave);
}

}  // namespace
}  // namespace podwave::test
