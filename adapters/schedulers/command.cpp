#include "adapters/schedulers/command.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "adapters/schedulers/program_client.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::command {
namespace {

using NodeState = ProgramClient::NodeState;
using Nodes = SchedulerClient::Nodes;
using Job = SchedulerClient::Overview::Job;

struct Status {
  ProgramClient::States nodes;
  /// Each once, with all its nodes.
  ProgramClient::Jobs jobs;
};

[[noreturn]] void refuse_status(std::string_view flaw) {
  refuse(fmt::format("the scheduler's command breaks the protocol of `status`: {}", flaw));
}

NodeState read_node(const Json& node) {
  NodeState state{.name = std::string{node["name"].text()}, .is_busy = !node["jobs"].items().empty()};
  if (state.name.empty()) refuse_status("a node has no `name`");
  const auto drained = node["drained"].flag();
  if (!drained) refuse_status(fmt::format("`drained` of {} must be true or false", state.name));
  if (!node["jobs"].is_array()) refuse_status(fmt::format("`jobs` of {} must be a list", state.name));
  if (!*drained) return state;
  if (node["by"].text().empty()) refuse_status(fmt::format("{} is drained, and has no `by`", state.name));
  state.drain = node["by"].text() == "podwave" ? NodeState::Drain::own : NodeState::Drain::foreign;
  return state;
}

Job read_job(const Json& job, const std::string& node) {
  Job found{.id = std::string{job["id"].text()}};
  if (found.id.empty()) refuse_status(fmt::format("a job on {} needs a string as its `id`", node));
  if (!job["ends"]) return found;
  found.ends = parse_instant(job["ends"].text());
  if (!found.ends) refuse_status(fmt::format("`ends` of job {} must be like 2026-03-01T12:00:00Z", found.id));
  return found;
}

/// Of the `wanted` nodes, or with none of all.
Status read_status(std::string_view text, const Nodes& wanted) {
  const Json listed = Json::parse(text)["nodes"];
  if (!listed.is_array()) refuse_status(fmt::format("\"{}\" is not JSON with a list `nodes`", printable(text, 100)));
  Status status;
  std::map<std::string, Job> jobs;
  for (const Json& node : listed.items()) {
    NodeState state = read_node(node);
    if (!wanted.empty() && std::ranges::count(wanted, state.name) == 0) continue;
    for (const Json& item : node["jobs"].items()) {
      const Job job = read_job(item, state.name);
      jobs.try_emplace(job.id, job).first->second.nodes.push_back(state.name);
    }
    status.nodes.push_back(std::move(state));
  }
  for (const std::string& name : wanted) {
    const auto times = std::ranges::count(status.nodes, name, &NodeState::name);
    if (times == 0) refuse(fmt::format("the scheduler's command does not know the node {}", name));
    if (times > 1) refuse_status(fmt::format("{} is listed more than once", name));
  }
  for (auto& entry : jobs) status.jobs.push_back(std::move(entry.second));
  return status;
}

class Command : public ProgramClient {
 public:
  explicit Command(const Scheduler& scheduler) : scheduler_(scheduler) {}

  io::Task<Overview> overview(Errand& errand) const override {
    const Nodes all;
    const auto ask = [&] { return try_status(errand, all); };
    Status status = co_await persist<Status>(errand, ask);
    Overview found{.jobs = std::move(status.jobs)};
    for (const NodeState& node : status.nodes) {
      if (node.drain == NodeState::Drain::foreign) found.held_by_others.push_back(node.name);
    }
    co_return found;
  }

 private:
  [[nodiscard]] Words call(std::string verb, const Nodes& nodes) const {
    Words words = scheduler_.command;
    words.push_back(std::move(verb));
    for (const std::string& node : nodes) {
      if (node.starts_with('-')) refuse(fmt::format("the node name \"{}\" would be read as an option", node));
      words.push_back(node);
    }
    return words;
  }

  io::Task<host::Output> run(Errand& errand, Words words) const override { return run_here(errand, std::move(words)); }

  io::Task<Result<Status, Silence>> try_status(Errand& errand, const Nodes& nodes) const {
    const host::Output output = co_await run(errand, call("status", nodes));
    if (!output) co_return output.error();
    if (output->status == 0) co_return read_status(output->out, nodes);
    Silence silence{.message = fmt::format("the scheduler's command failed at `status` ({})", host::describe(*output))};
    co_return silence;
  }

  io::Task<Result<States, Silence>> try_read(Errand& errand, const Nodes& nodes) const override {
    auto status = co_await try_status(errand, nodes);
    if (!status) co_return status.error();
    co_return std::move(status->nodes);
  }

  io::Task<Result<Jobs, Silence>> try_jobs(Errand& errand, const Nodes& nodes) const override {
    auto status = co_await try_status(errand, nodes);
    if (!status) co_return status.error();
    co_return std::move(status->jobs);
  }

  [[nodiscard]] std::vector<Effect> to_drain(const States& nodes, const Pod& /*pod*/) const override {
    Nodes names;
    for (const NodeState& node : nodes) names.push_back(node.name);
    return {{"drain " + join(names, ","), call("drain", names)}};
  }

  [[nodiscard]] Effect to_resume(const Nodes& nodes) const override {
    return {"resume " + join(nodes, ","), call("resume", nodes)};
  }

  [[nodiscard]] Words to_evict(const Words& /*jobs*/, const Nodes& nodes) const override {
    return call("evict", nodes);
  }

  const Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<SchedulerClient> make_client(const Scheduler& scheduler) {
  return std::make_unique<Command>(scheduler);
}

}  // namespace podwave::adapters::command
