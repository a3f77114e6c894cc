#include "adapters/schedulers/slurm.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/schedulers/slurm_nodes.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::slurm {
namespace {

using namespace std::chrono_literals;
using Names = SchedulerClient::Nodes;
using Words = std::vector<std::string>;

/// Jobs may last for days.
constexpr Cadence job_cadence{polling_floor, 1min};
constexpr Duration time_to_register = 2min;

std::string host_list(const Names& names) {
  for (const std::string& name : names) {
    // scontrol takes ALL for every node, and expands brackets.
    if (!is_made_of(name, "-_.") || name.starts_with('-') || equal_ignoring_case(name, "ALL")) {
      refuse(fmt::format("\"{}\" cannot be the name of a Slurm node", printable(name)));
    }
  }
  return join(names, ",");
}

template <class Test>
Names names_where(const std::vector<Node>& nodes, Test test) {
  Names names;
  for (const Node& node : nodes) {
    if (test(node)) names.push_back(node.name);
  }
  return names;
}

bool takes_jobs(const Node& node) {
  return !node.is("DRAIN");
}

bool has_own_drain(const Node& node) {
  return node.has_own_drain();
}

bool has_foreign_drain(const Node& node) {
  return node.is("DRAIN") && !node.has_own_drain();
}

Success noting_foreign_drains(const std::vector<Node>& nodes) {
  const Names foreign = names_where(nodes, has_foreign_drain);
  return noted(foreign.empty() ? "" : "drained by someone else, and left so: " + join(foreign));
}

class Slurm : public SchedulerClient {
 public:
  explicit Slurm(const Scheduler& scheduler) : scheduler_(scheduler) {}

  io::Task<Success> drain(Attempt& attempt, Names names) const override {
    const std::string ours =
        fmt::format("{}: updating {}", own_reason, attempt.peers().fleet()[attempt.action().pod].name);
    std::string trouble;
    for (int sends = 0;; ++sends) {
      const std::vector<Node> nodes = co_await read(attempt, names);
      // A node that is down could come back by itself. Its drain keeps the reason it had, and so is not ours to lift.
      std::map<std::string, Names> by_reason;
      for (const Node& node : nodes) {
        const bool is_held = (node.is("DOWN") || node.is("FAIL")) && !node.reason.empty();
        if (takes_jobs(node)) by_reason[is_held ? node.reason : ours].push_back(node.name);
      }
      if (by_reason.empty()) co_return noting_foreign_drains(nodes);
      if (sends == most_sends) attempt.give_up(fmt::format("Slurm did not drain the nodes: {}", trouble));
      for (const auto& group : by_reason) {
        const Words change{"State=DRAIN", "Reason=" + group.first};
        trouble = co_await update(attempt, "drain", group.second, change);
      }
    }
  }

  io::Task<Success> await_empty(Attempt& attempt, Names names) const override {
    Watch watch = Watch::for_state(attempt, attempt.action().allowed, job_cadence);
    std::string hindrance;
    while (co_await watch.next()) {
      const auto nodes = co_await try_read(attempt, names);
      if (nodes) {
        const Names serving = names_where(*nodes, takes_jobs);
        if (!serving.empty()) fail(fmt::format("no longer drained: {}", join(serving)));
        const Names busy = names_where(*nodes, [](const Node& node) { return !node.is_empty(); });
        if (busy.empty()) co_return Success();
        hindrance = "jobs still run on " + join(busy);
      } else {
        hindrance = nodes.error().message;
      }
    }
    fail(fmt::format("not empty after {}: {}", format_duration(attempt.action().allowed), hindrance));
  }

  io::Task<Success> resume(Attempt& attempt, Names names) const override {
    const Words change{"State=RESUME"};
    std::vector<Node> nodes = co_await read(attempt, names);
    std::string trouble;
    for (int sends = 0; std::ranges::any_of(nodes, has_own_drain); ++sends) {
      if (sends == most_sends) attempt.give_up(fmt::format("Slurm did not resume the nodes: {}", trouble));
      trouble = co_await update(attempt, "resume", names_where(nodes, has_own_drain), change);
      nodes = co_await read(attempt, names);
    }
    // A resumed node registers anew before it takes jobs.
    const auto is_silent = [](const Node& node) { return takes_jobs(node) && node.is("NOT_RESPONDING"); };
    Watch watch = Watch::for_state(attempt, time_to_register, job_cadence);
    while (std::ranges::any_of(nodes, is_silent)) {
      const bool in_time = co_await watch.next();
      if (!in_time) co_return noted("resumed, but not responding to Slurm: " + join(names_where(nodes, is_silent)));
      nodes = co_await read(attempt, names);
    }
    co_return noting_foreign_drains(nodes);
  }

  io::Task<> check(Errand& errand, Names names) const override { co_await read(errand, names); }

 private:
  io::Task<host::Output> scontrol(Errand& errand, Words words) const {
    words.insert(words.begin(), "scontrol");
    if (scheduler_.login) {
      host::Shell shell{errand, *scheduler_.login};
      co_return co_await shell.try_run(shell.as_root(host::command_line(words)));
    }
    Peer& peer = errand.peers().local();
    const std::string line = host::command_line(words);
    co_await errand.begin_request(peer, line);
    io::CommandResult result = co_await errand.peers().outside().programs.run(std::move(words), 2min);
    errand.end_request(peer, line);
    if (!result) co_return errand.explain(peer, result.error());
    co_return std::move(*result);
  }

  /// Exactly these nodes, or none.
  io::Task<Result<std::vector<Node>, Silence>> try_read(Errand& errand, const Names& names) const {
    const Words words{"-o", "show", "node", host_list(names)};
    const host::Output output = co_await scontrol(errand, words);
    if (!output) co_return output.error();
    if (output->status == 127 || output->err.starts_with("sudo:")) {
      refuse(fmt::format("cannot run scontrol ({})", host::describe(*output)));
    }
    std::vector<Node> nodes = parse_nodes(output->out);
    std::erase_if(nodes, [&](const Node& node) { return std::ranges::count(names, node.name) == 0; });
    Names missing = names;
    std::erase_if(missing, [&](const std::string& name) { return std::ranges::count(nodes, name, &Node::name) > 0; });
    for (const std::string& name : missing) {
      if (contains(output->out + output->err, fmt::format("Node {} not found", name))) {
        refuse(fmt::format("Slurm does not know the node {}", name));
      }
    }
    if (!missing.empty()) {
      Silence silence{.message = fmt::format("scontrol did not show {} ({})", join(missing), host::describe(*output))};
      co_return silence;
    }
    co_return nodes;
  }

  io::Task<std::vector<Node>> read(Errand& errand, const Names& names) const {
    Retries retries{errand};
    for (;;) {
      auto nodes = co_await try_read(errand, names);
      if (nodes) co_return std::move(*nodes);
      co_await retries.after(nodes.error());
    }
  }

  /// Returns what went wrong, if anything seemed to. Only reading back tells whether it worked.
  io::Task<std::string> update(Attempt& attempt, std::string verb, Names names, const Words& change) const {
    const std::string list = host_list(names);
    const Reading before{{"nodes", list}};
    co_await attempt.intend(fmt::format("{} {}", verb, list), before);
    Words words{"update", "NodeName=" + list};
    words.insert(words.end(), change.begin(), change.end());
    const host::Output output = co_await scontrol(attempt, std::move(words));
    if (!output) co_return output.error().message;
    const std::string said = host::describe(*output);
    if (contains(said, "Invalid user id") || contains(said, "permission denied")) {
      refuse(fmt::format("Slurm does not let this user {} nodes ({})", verb, said));
    }
    co_return said;
  }

  const Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler) {
  return std::make_unique<Slurm>(scheduler);
}

}  // namespace podwave::adapters::slurm
