#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/support/operator.hpp"
#include "tests/services/kubernetes_cluster.hpp"

namespace podwave::test {
namespace {

/// A lab of one rack whose trays are nodes of the cluster, with a job's pod on one of them.
class KubernetesLab : public LabOperator {
 public:
  explicit KubernetesLab(const KubernetesCluster& cluster) : LabOperator{"gb300-nvl72=1"}, cluster_(cluster) {
    for (int tray = 1; tray <= 18; ++tray) cluster.add_node(fmt::format("p001-c{:02}", tray));
    cluster.add_pod("worker", "p001-c03");
    cluster.add_pod("exporter", "p001-c04", "DaemonSet");
    edit("fleet.yaml", "{type: slurm, login:",
         fmt::format("{{type: kubernetes, kubeconfig: \"{}\"}} #", cluster.kubeconfig().string()));
  }

  void apply() {
    serve({"--own-scheduler"});
    plan();
    rollout_ = start({"apply", "new.plan", "--yes"});
  }

  void await(std::string_view what, const std::function<bool()>& condition) {
    eventually(what, [&] {
      if (!rollout_->is_running()) FAIL("the rollout ended before " << what << ":\n" << rollout_->err());
      return condition();
    });
  }

  /// Until the API server has counted so many more of these requests.
  void await_requests(long more, const Words& labels) {
    const long wanted = cluster_.requests(labels) + more;
    await("more requests", [&] { return cluster_.requests(labels) >= wanted; });
  }

  void check_nothing_is_installed() const {
    for (const char* component : {"compute.driver", "switch.os"}) {
      CHECK(holdings().at(component) == as_in("old", 0).at(component));
    }
  }

  /// Returns the nodes that are then cordoned.
  Words finish() {
    const Finished applied = rollout_->wait();
    INFO(applied.err);
    REQUIRE(applied.status == 0);
    CHECK(holdings() == as_in("new", 1));
    CHECK(ask({"lab", "truth"}).at("violations").as_array().empty());
    CHECK_FALSE(cluster_.is_terminating("exporter"));
    Words cordoned;
    for (const adapters::Json& node : cluster_.get("/api/v1/nodes")["items"].items()) {
      CHECK_FALSE(node["metadata"]["annotations"]["podwave/cordon"]);
      if (node["spec"]["unschedulable"].flag() == true) cordoned.emplace_back(node["metadata"]["name"].text());
    }
    return cordoned;
  }

 private:
  const KubernetesCluster& cluster_;
  std::unique_ptr<Process> rollout_;
};

const Words looks_at_pods{R"(resource="pods")", R"(verb="LIST")"};

TEST_CASE("a lab rollout takes its nodes from a real Kubernetes and gives them back", "[long]") {
  const KubernetesCluster* cluster = KubernetesCluster::fresh_or_skip();
  if (cluster == nullptr) return;
  KubernetesLab lab{*cluster};

  SECTION("by default it waits for a job, and someone else's cordon stays") {
    cluster->patch("/api/v1/nodes/p001-c07",
                   R"({"metadata":{"annotations":{"example.com/reason":"bad fan"}},"spec":{"unschedulable":true}})");
    const long evictions = cluster->requests({R"(subresource="eviction")"});
    lab.apply();
    lab.await("the cordon", [&] { return cluster->is_cordoned("p001-c18"); });
    lab.await_requests(60, looks_at_pods);
    lab.check_nothing_is_installed();
    CHECK_FALSE(cluster->is_terminating("worker"));

    cluster->finish_pod("worker");
    CHECK(lab.finish() == Words{"p001-c07"});
    CHECK(cluster->annotation("p001-c07", "example.com/reason") == "bad fan");
    CHECK(cluster->requests({R"(subresource="eviction")"}) == evictions);
  }

  SECTION("past the drain's deadline it evicts, once the disruption budget allows") {
    cluster->add_budget(2);
    lab.edit("policy.yaml", "gates:", "drain: {deadline: 10m, then: evict}\ngates:");
    lab.apply();
    lab.await_requests(3, {R"(subresource="eviction")", R"(code="429")"});
    lab.check_nothing_is_installed();
    CHECK_FALSE(cluster->is_terminating("worker"));

    cluster->change_budget(1);
    lab.await("the eviction", [&] { return cluster->is_terminating("worker"); });
    lab.await_requests(60, looks_at_pods);
    lab.check_nothing_is_installed();

    cluster->remove_pod("worker");
    CHECK(lab.finish().empty());
  }
}

}  // namespace
}  // namespace podwave::test
