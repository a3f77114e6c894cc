#include "adapters/schedulers/kubernetes/client.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/schedulers/kubernetes/evictions.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::kubernetes {
namespace {

using namespace std::chrono_literals;
using Names = SchedulerClient::Nodes;
using Cordon = Node::Cordon;

constexpr Cadence job_cadence{3s, 1min};
constexpr std::size_t longest_label = 63;
constexpr std::string_view unfinished = "status.phase!=Succeeded,status.phase!=Failed";

std::string path_of(const std::string& node) {
  if (!is_made_of(node, "-.") || !is_made_of(node.substr(0, 1) + node.back(), "")) {
    refuse(fmt::format("\"{}\" cannot be the name of a Kubernetes node", printable(node)));
  }
  return "/api/v1/nodes/" + node;
}

Names names_with(Cordon cordon, const std::vector<Node>& nodes) {
  Names names;
  for (const Node& node : nodes) {
    if (node.cordon == cordon) names.push_back(node.name);
  }
  return names;
}

Success noting_foreign_cordons(const std::vector<Node>& nodes) {
  const Names foreign = names_with(Cordon::foreign, nodes);
  return noted(foreign.empty() ? "" : "cordoned by someone else, and left so: " + join(foreign));
}

/// `selector` is a field selector.
io::Task<std::vector<Tenant>> read_tenants(Api& api, std::string selector) {
  std::vector<Tenant> tenants;
  const std::function<void(const Json&)> take = [&](const Json& object) {
    if (auto tenant = parse_tenant(object)) tenants.push_back(std::move(*tenant));
  };
  const std::string query =
      fmt::format("fieldSelector={}&", percent_encoded(fmt::format("{},{}", selector, unfinished)));
  co_await api.list("/api/v1/pods", query, take);
  co_return tenants;
}

io::Task<std::vector<Tenant>> tenants_of(Api& api, const std::string& node) {
  return read_tenants(api, "spec.nodeName=" + node);
}

/// Cordons those of the nodes that are not, or lifts podwave's own cordons. Returns what went wrong, if anything seemed
/// to. Only reading back tells whether it worked.
io::Task<std::string> change_cordons(Attempt& attempt, Api& api, const std::vector<Node>& nodes, Cordon from) {
  const bool places = from == Cordon::none;
  const std::string list = join(names_with(from, nodes), ",");
  const std::string effect = (places ? "cordon " : "uncordon ") + list;
  const Reading before{{"nodes", list}};
  co_await attempt.intend(effect, before);
  const std::string mark = json_string("updating " + attempt.peers().fleet()[attempt.action().pod].name);
  std::string trouble = "the change did not last";
  for (const Node& node : nodes) {
    if (node.cordon != from) continue;
    // With the version, the patch fails if anyone changed the node since it was read.
    const std::string patch = fmt::format(
        R"({{"metadata":{{"resourceVersion":{},"annotations":{{"{}":{}}}}},"spec":{{"unschedulable":{}}}}})",
        json_string(node.resource_version), own_annotation, places ? mark : "null", places);
    const std::string target = fmt::format("{}?fieldManager={}", path_of(node.name), own_manager);
    const Answer answer = co_await api.send(io::Method::patch, target, patch);
    if (!answer) co_return answer.error().message;
    if (!is_accepted(answer)) trouble = answer->complaint;
  }
  co_return trouble;
}

/// Kubernetes keeps the wall clock, which a lab's time runs ahead of.
Instant site_time(const ClockRate& clock, Instant wall) {
  return clock.epoch + (wall - clock.epoch) * clock.speed;
}

class Kubernetes : public SchedulerClient {
 public:
  explicit Kubernetes(const Scheduler& scheduler) : scheduler_(scheduler), login_(scheduler) {}

  io::Task<Success> drain(Attempt& attempt, Names names) const override {
    Api api{attempt, login_};
    std::string trouble;
    for (int sends = 0;; ++sends) {
      const std::vector<Node> nodes = co_await read(api, names);
      if (names_with(Cordon::none, nodes).empty()) co_return noting_foreign_cordons(nodes);
      if (sends == most_sends) attempt.give_up("Kubernetes did not cordon the nodes: " + trouble);
      trouble = co_await change_cordons(attempt, api, nodes, Cordon::none);
    }
  }

  io::Task<Success> await_empty(Attempt& attempt, Names names) const override {
    const Action& action = attempt.action();
    Api api{attempt, login_};
    Evictions evictions{attempt, api};
    // A watch is quick at first, so a second one starts when the jobs are due to end.
    const Duration until_due = std::clamp<Duration>(action.due - attempt.now(), 0s, action.allowed);
    const std::array stretches{until_due, action.allowed - until_due};
    std::string hindrance;
    for (const Duration stretch : stretches) {
      Watch watch = Watch::for_state(attempt, stretch, job_cadence);
      while (co_await watch.next()) {
        const auto tenants = co_await look_for_tenants(api, names, action.evict);
        if (!tenants) {
          hindrance = tenants.error().message;
          continue;
        }
        if (tenants->empty()) co_return Success();
        hindrance = fmt::format("{} still runs {}", tenants->front().node, tenants->front().title());
        if (!action.evict) continue;
        const std::string obstacle = co_await evictions.request(*tenants);
        if (!obstacle.empty()) hindrance = obstacle;
      }
    }
    fail(fmt::format("not empty after {}: {}", format_duration(action.allowed), hindrance));
  }

  io::Task<Success> resume(Attempt& attempt, Names names) const override {
    Api api{attempt, login_};
    Watch watch = Watch::for_state(attempt, attempt.action().allowed);
    std::vector<Node> nodes;
    std::string trouble;
    while (co_await watch.next()) {
      nodes = co_await read(api, names);
      trouble = join(unfit_among(nodes, attempt), "; ");
      if (trouble.empty()) break;
    }
    if (!trouble.empty()) {
      fail(fmt::format("still cordoned after {}: {}", format_duration(attempt.action().allowed), trouble));
    }
    for (int sends = 0; !names_with(Cordon::own, nodes).empty(); ++sends) {
      const Names unfit = unfit_among(nodes, attempt);
      if (!unfit.empty()) fail("still cordoned: " + join(unfit, "; "));
      if (sends == most_sends) attempt.give_up("Kubernetes did not uncordon the nodes: " + trouble);
      trouble = co_await change_cordons(attempt, api, nodes, Cordon::own);
      nodes = co_await read(api, names);
    }
    co_return noting_foreign_cordons(nodes);
  }

  io::Task<> check(Errand& errand, Names names) const override {
    using Right = std::pair<std::string_view, std::string_view>;
    static constexpr std::array rights{Right{"get", "nodes"}, Right{"list", "nodes"}, Right{"patch", "nodes"},
                                       Right{"list", "pods"}};
    Api api{errand, login_};
    std::vector<std::string> lacking;
    for (const Right& right : rights) {
      const std::string review =
          fmt::format(R"({{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectAccessReview",)"
                      R"("spec":{{"resourceAttributes":{{"verb":"{}","resource":"{}"}}}}}})",
                      right.first, right.second);
      const Reply reply = co_await api.ask("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review);
      if (!reply.ok()) refuse(reply.complaint);
      if (reply.body["status"]["allowed"].flag() != true)
        lacking.push_back(fmt::format("{} {}", right.first, right.second));
    }
    if (!lacking.empty()) refuse("Kubernetes does not let this user " + join(lacking));
    // Otherwise a wrong name would show only when the updated nodes cannot return.
    const std::vector<Node> nodes = co_await read(api, names);
    if (std::ranges::all_of(nodes, [](const Node& node) { return node.is_ready && !node.gpus; })) {
      refuse(fmt::format("{} lists no allocatable {}; check the scheduler's `gpu_resource`", names.front(),
                         scheduler_.gpu_resource));
    }
  }

  io::Task<Names> in_use(Errand& errand, Names names) const override {
    Api api{errand, login_};
    const std::vector<Node> nodes = co_await read(api, names);
    Names used;
    for (const Node& node : nodes) {
      if (node.cordon != Cordon::none) {
        const std::vector<Tenant> tenants = co_await tenants_of(api, node.name);
        if (tenants.empty()) continue;
      }
      used.push_back(node.name);
    }
    co_return used;
  }

  io::Task<Overview> overview(Errand& errand) const override {
    Api api{errand, login_};
    Overview seen;
    const std::function<void(const Json&)> take = [&](const Json& object) {
      const Node node = parse_node(object, scheduler_.gpu_resource);
      if (node.cordon == Cordon::foreign || (node.cordon == Cordon::none && !node.is_ready)) {
        seen.held_by_others.push_back(node.name);
      }
    };
    co_await api.list("/api/v1/nodes", "", take);
    const std::vector<Tenant> tenants = co_await read_tenants(api, "spec.nodeName!=");
    std::map<std::string, Overview::Job> jobs;
    for (const Tenant& tenant : tenants) {
      Overview::Job& job = jobs[tenant.job];
      // A job ends with its last pod.
      const bool has_end = tenant.ends && (job.ends || job.nodes.empty());
      job.ends = has_end ? std::max(job.ends, tenant.ends) : std::nullopt;
      if (std::ranges::count(job.nodes, tenant.node) == 0) job.nodes.push_back(tenant.node);
    }
    for (auto& [id, job] : jobs) {
      job.id = id;
      if (job.ends) job.ends = site_time(errand.peers().fleet().clock, *job.ends);
      seen.jobs.push_back(std::move(job));
    }
    co_return seen;
  }

 private:
  /// Exactly these nodes, in this order.
  io::Task<std::vector<Node>> read(Api& api, const Names& names) const {
    Names paths;
    Names labels;
    for (const std::string& name : names) {
      paths.push_back(path_of(name));
      if (name.size() <= longest_label) labels.push_back(name);
    }
    // No selector takes several names, but as a rule this label repeats the name.
    std::map<std::string, Json, std::less<>> objects;
    if (labels.size() > 1) {
      const std::function<void(const Json&)> take = [&](const Json& object) {
        objects.emplace(object["metadata"]["name"].text(), object);
      };
      const std::string query =
          "labelSelector=" + percent_encoded("kubernetes.io/hostname in (" + join(labels, ",") + ")") + "&";
      co_await api.list("/api/v1/nodes", query, take);
    }
    std::vector<Node> nodes;
    for (const std::string& name : names) {
      Json& object = objects[name];
      if (!object) {
        const Reply reply = co_await api.ask(paths[nodes.size()], "");
        object = reply.body;
      }
      nodes.push_back(parse_node(object, scheduler_.gpu_resource));
      if (nodes.back().name != name) refuse(fmt::format("Kubernetes does not know the node {}", name));
    }
    co_return nodes;
  }

  /// Unless `all` are wanted, stops at the first node that has any, and puts that node first for the next look.
  io::Task<Result<std::vector<Tenant>, Silence>> look_for_tenants(Api& api, Names& names, bool all) const {
    Names serving;
    std::vector<Tenant> tenants;
    try {
      const std::vector<Node> nodes = co_await read(api, names);
      serving = names_with(Cordon::none, nodes);
      for (auto name = names.begin(); serving.empty() && name != names.end(); ++name) {
        const std::vector<Tenant> found = co_await tenants_of(api, *name);
        tenants.insert(tenants.end(), found.begin(), found.end());
        if (all || found.empty()) continue;
        std::rotate(names.begin(), name, names.end());
        break;
      }
    } catch (const Failed& failed) {
      if (failed.kind == Failure::Kind::refused) throw;
      // A wait for jobs outlasts an outage of the API server.
      Silence silence{.message = failed.what()};
      co_return silence;
    }
    if (!serving.empty()) fail("no longer cordoned: " + join(serving));
    co_return tenants;
  }

  /// For each node under podwave's cordon that could not yet run a job, why not.
  [[nodiscard]] Names unfit_among(const std::vector<Node>& nodes, const Attempt& attempt) const {
    const Fleet& fleet = attempt.peers().fleet();
    Names reasons;
    for (const DeviceId id : fleet[attempt.action().pod].devices) {
      const Device& device = fleet[id];
      const auto node = std::ranges::find(nodes, device.node, &Node::name);
      if (node == nodes.end() || node->cordon != Cordon::own) continue;
      if (!node->is_ready) {
        reasons.push_back(node->name + " is not Ready");
      } else if (node->gpus.value_or(0) < device.gpus) {
        reasons.push_back(fmt::format("{} has {} of {} {} allocatable", node->name, node->gpus.value_or(0), device.gpus,
                                      scheduler_.gpu_resource));
      }
    }
    return reasons;
  }

  const Scheduler& scheduler_;
  mutable Login login_;
};

}  // namespace

std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler) {
  return std::make_unique<Kubernetes>(scheduler);
}

}  // namespace podwave::adapters::kubernetes
