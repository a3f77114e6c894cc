#include "adapters/schedulers/slurm.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/schedulers/program_client.hpp"
#include "adapters/schedulers/slurm_jobs.hpp"
#include "adapters/schedulers/slurm_nodes.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::slurm {
namespace {

using NodeState = ProgramClient::NodeState;
using Words = ProgramClient::Words;

std::string host_list(const SchedulerClient::Nodes& names) {
  for (const std::string& name : names) {
    // scontrol takes ALL for every node, and expands brackets.
    if (!is_made_of(name, "-_.") || name.starts_with('-') || equal_ignoring_case(name, "ALL")) {
      refuse(fmt::format("\"{}\" cannot be the name of a Slurm node", printable(name)));
    }
  }
  return join(names, ",");
}

NodeState state_of(const Node& node) {
  NodeState state{.name = node.name, .is_busy = !node.is_empty(), .is_silent = node.is("NOT_RESPONDING")};
  if (node.is("DRAIN")) {
    state.drain = node.has_own_drain() ? NodeState::Drain::own : NodeState::Drain::foreign;
  } else if (node.is("DOWN") || node.is("FAIL")) {
    // It could come back by itself, so it is drained too.
    state.reason_to_keep = node.reason;
  }
  return state;
}

void refuse_if_forbidden(const std::string& program, const io::CommandOutput& output) {
  if (output.status == 127 || output.err.starts_with("sudo:")) {
    refuse(fmt::format("cannot run {} ({})", program, host::describe(output)));
  }
  if (contains(output.err, "Invalid user id") || contains(output.err, "Access/permission denied")) {
    refuse(fmt::format("Slurm does not let this user drain nodes or end jobs ({})", host::describe(output)));
  }
}

class Slurm : public ProgramClient {
 public:
  explicit Slurm(const Scheduler& scheduler) : scheduler_(scheduler) {}

  io::Task<> check(Errand& errand, Nodes nodes) const override {
    co_await ProgramClient::check(errand, nodes);
    const auto list_jobs = [&] { return try_jobs(errand, nodes); };
    co_await persist<Jobs>(errand, list_jobs);
    // Slurm checks the user's rights before the node's name, so asking for no real node tells them and changes nothing.
    const Nodes unreal{"podwave-rights-check-" + nodes.front()};
    const auto try_update = [&] { return run(errand, to_resume(unreal).command); };
    const io::CommandOutput answer = co_await persist<io::CommandOutput>(errand, try_update);
    if (!contains(answer.err, "Invalid node name")) {
      fail(fmt::format("cannot tell whether this user may drain nodes ({})", host::describe(answer)));
    }
  }

  io::Task<Overview> overview(Errand& errand) const override {
    const Nodes all;
    const auto list_jobs = [&] { return try_jobs(errand, all); };
    const Words sinfo{"sinfo", "-a", "-h", "-N", "-t", "drain,down,fail", "-o", "%N|%E"};
    const auto list_held = [&] { return try_listing(errand, sinfo); };
    Overview found;
    found.jobs = co_await persist<Jobs>(errand, list_jobs);
    const std::string held = co_await persist<std::string>(errand, list_held);
    found.held_by_others = parse_held_by_others(held);
    co_return found;
  }

 private:
  io::Task<host::Output> run(Errand& errand, Words words) const override {
    const std::string program = words.front();
    host::Output output = Silence{};
    if (scheduler_.login) {
      host::Shell shell{errand, *scheduler_.login};
      output = co_await shell.try_run(shell.as_root(host::command_line(words)));
    } else {
      output = co_await run_here(errand, std::move(words));
    }
    if (output) refuse_if_forbidden(program, *output);
    co_return output;
  }

  io::Task<Result<States, Silence>> try_read(Errand& errand, const Nodes& names) const override {
    const Words words{"scontrol", "-o", "show", "node", host_list(names)};
    const host::Output output = co_await run(errand, words);
    if (!output) co_return output.error();
    const std::vector<Node> nodes = parse_nodes(output->out);
    States states;
    Nodes missing;
    for (const std::string& name : names) {
      if (const auto found = std::ranges::find(nodes, name, &Node::name); found != nodes.end()) {
        states.push_back(state_of(*found));
      } else if (contains(output->out + output->err, fmt::format("Node {} not found", name))) {
        refuse(fmt::format("Slurm does not know the node {}", name));
      } else {
        missing.push_back(name);
      }
    }
    if (missing.empty()) co_return states;
    Silence silence{.message = fmt::format("scontrol did not show {} ({})", join(missing), host::describe(*output))};
    co_return silence;
  }

  /// With no nodes, the whole cluster's.
  io::Task<Result<Jobs, Silence>> try_jobs(Errand& errand, const Nodes& nodes) const override {
    Words words{"squeue", "-a", "-h", "-t", "RUNNING,SUSPENDED,COMPLETING,CONFIGURING", "-o", "%A|%L|%N"};
    if (!nodes.empty()) words.insert(words.end(), {"-w", host_list(nodes)});
    const auto listing = co_await try_listing(errand, std::move(words));
    if (!listing) co_return listing.error();
    co_return parse_jobs(*listing, errand.now());
  }

  io::Task<Result<std::string, Silence>> try_listing(Errand& errand, Words words) const {
    host::Output output = co_await run(errand, words);
    if (!output) co_return output.error();
    if (output->status == 0) co_return std::move(output->out);
    Silence silence{.message = fmt::format("{} failed ({})", words.front(), host::describe(*output))};
    co_return silence;
  }

  [[nodiscard]] std::vector<Effect> to_drain(const States& nodes, const Pod& pod) const override {
    const std::string ours = fmt::format("{}: updating {}", own_reason, pod.name);
    std::map<std::string, Nodes> by_reason;
    for (const NodeState& node : nodes) {
      by_reason[node.reason_to_keep.empty() ? ours : node.reason_to_keep].push_back(node.name);
    }
    std::vector<Effect> effects;
    for (const auto& [reason, names] : by_reason) {
      const std::string list = host_list(names);
      effects.push_back(
          {"drain " + list, {"scontrol", "update", "NodeName=" + list, "State=DRAIN", "Reason=" + reason}});
    }
    return effects;
  }

  [[nodiscard]] Effect to_resume(const Nodes& nodes) const override {
    const std::string list = host_list(nodes);
    return {"resume " + list, {"scontrol", "update", "NodeName=" + list, "State=RESUME"}};
  }

  [[nodiscard]] Words to_evict(const Words& jobs, const Nodes& /*nodes*/) const override {
    Words command{"scancel"};
    command.insert(command.end(), jobs.begin(), jobs.end());
    return command;
  }

  const Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler) {
  return std::make_unique<Slurm>(scheduler);
}

}  // namespace podwave::adapters::slurm
