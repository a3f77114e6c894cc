#include "adapters/schedulers/program_client.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

using namespace std::chrono_literals;
using Nodes = SchedulerClient::Nodes;
using NodeState = ProgramClient::NodeState;
using States = ProgramClient::States;

/// Jobs may last for days.
constexpr Cadence job_cadence{polling_floor, 1min};
constexpr Duration time_to_register = 2min;

Nodes names_where(const States& states, bool (*test)(const NodeState&)) {
  Nodes names;
  for (const NodeState& node : states) {
    if (test(node)) names.push_back(node.name);
  }
  return names;
}

bool takes_jobs(const NodeState& node) {
  return node.drain == NodeState::Drain::none;
}

bool has_own_drain(const NodeState& node) {
  return node.drain == NodeState::Drain::own;
}

bool has_foreign_drain(const NodeState& node) {
  return node.drain == NodeState::Drain::foreign;
}

bool is_busy(const NodeState& node) {
  return node.is_busy;
}

bool is_in_use(const NodeState& node) {
  return takes_jobs(node) || node.is_busy;
}

bool is_registering(const NodeState& node) {
  return takes_jobs(node) && node.is_silent;
}

std::string failing_to(std::string_view verb, const std::string& trouble) {
  return fmt::format("the scheduler did not {} the nodes: {}", verb, trouble.empty() ? "it named no error" : trouble);
}

Success noting_foreign_drains(const States& states) {
  const Nodes foreign = names_where(states, has_foreign_drain);
  return noted(foreign.empty() ? "" : "drained by someone else, and left so: " + join(foreign));
}

}  // namespace

/// One wait for drained nodes to lose their jobs.
class ProgramClient::Vacating {
 public:
  Vacating(const ProgramClient& client, Attempt& attempt, Nodes nodes)
      : client_(client), attempt_(attempt), nodes_(std::move(nodes)) {}

  /// One look. Returns why the nodes do not count as empty, or nothing.
  io::Task<std::string> hindrance() {
    const auto states = co_await client_.try_read(attempt_, nodes_);
    if (!states) co_return states.error().message;
    const Nodes serving = names_where(*states, takes_jobs);
    if (!serving.empty()) fail(fmt::format("no longer drained: {}", join(serving)));
    const Nodes busy = names_where(*states, is_busy);
    if (!busy.empty() && !attempt_.action().evict) co_return "jobs still run on " + join(busy);

    // A node that looks idle may hold a suspended job.
    auto jobs = co_await client_.try_jobs(attempt_, nodes_);
    if (!jobs) co_return jobs.error().message;
    if (busy.empty() && jobs->empty()) co_return "";
    std::string why = "jobs still run on " + join(busy);
    if (busy.empty()) why = fmt::format("job {} still holds a node", jobs->front().id);
    if (attempt_.action().evict) co_await evict(std::move(*jobs));
    if (!trouble_.empty()) why += fmt::format(", and the eviction failed ({})", trouble_);
    co_return why;
  }

 private:
  io::Task<> evict(Jobs jobs) {
    Words ids;
    for (const Overview::Job& job : jobs) {
      if (sends_[job.id] < most_sends) ids.push_back(job.id);
    }
    if (ids.empty()) co_return;
    const Effect effect{fmt::format("evict {} {}", ids.size() == 1 ? "job" : "jobs", join(ids)),
                        client_.to_evict(ids, nodes_)};
    trouble_ = co_await client_.send(attempt_, effect);
    // A job that was told to end may take its time, and is not told again.
    for (const std::string& id : ids) sends_[id] += trouble_.empty() ? most_sends : 1;
  }

  const ProgramClient& client_;
  Attempt& attempt_;
  Nodes nodes_;
  std::map<std::string, int> sends_;
  std::string trouble_;
};

io::Task<Success> ProgramClient::drain(Attempt& attempt, Nodes nodes) const {
  const Pod& pod = attempt.peers().fleet()[attempt.action().pod];
  std::string trouble;
  for (int sends = 0;; ++sends) {
    States states = co_await read(attempt, nodes);
    if (std::ranges::none_of(states, takes_jobs)) co_return noting_foreign_drains(states);
    if (sends == most_sends) attempt.give_up(failing_to("drain", trouble));
    std::erase_if(states, [](const NodeState& node) { return !takes_jobs(node); });
    const std::vector<Effect> effects = to_drain(states, pod);
    for (const Effect& effect : effects) trouble = co_await send(attempt, effect);
  }
}

io::Task<Success> ProgramClient::await_empty(Attempt& attempt, Nodes nodes) const {
  const Action& action = attempt.action();
  const Instant deadline = attempt.now() + action.allowed;
  // The looks grow rare as a watch goes on, so a new one begins when the jobs should end.
  std::vector<Instant> stretches{deadline};
  if (!action.evict && action.due > attempt.now() && action.due < deadline) stretches = {action.due, deadline};

  Vacating vacating{*this, attempt, std::move(nodes)};
  std::string hindrance;
  for (const Instant until : stretches) {
    Watch watch = Watch::for_state(attempt, until - attempt.now(), job_cadence);
    while (co_await watch.next()) {
      hindrance = co_await vacating.hindrance();
      if (hindrance.empty()) co_return Success();
    }
  }
  fail(fmt::format("not empty after {}: {}", format_duration(action.allowed), hindrance));
}

io::Task<Success> ProgramClient::resume(Attempt& attempt, Nodes nodes) const {
  States states = co_await read(attempt, nodes);
  std::string trouble;
  for (int sends = 0; std::ranges::any_of(states, has_own_drain); ++sends) {
    if (sends == most_sends) attempt.give_up(failing_to("resume", trouble));
    trouble = co_await send(attempt, to_resume(names_where(states, has_own_drain)));
    states = co_await read(attempt, nodes);
  }
  Watch watch = Watch::for_state(attempt, time_to_register, job_cadence);
  while (std::ranges::any_of(states, is_registering)) {
    const bool in_time = co_await watch.next();
    if (!in_time) co_return noted("resumed, but not responding: " + join(names_where(states, is_registering)));
    states = co_await read(attempt, nodes);
  }
  co_return noting_foreign_drains(states);
}

io::Task<> ProgramClient::check(Errand& errand, Nodes nodes) const {
  co_await read(errand, nodes);
}

io::Task<Nodes> ProgramClient::in_use(Errand& errand, Nodes nodes) const {
  const States states = co_await read(errand, nodes);
  co_return names_where(states, is_in_use);
}

io::Task<host::Output> ProgramClient::run_here(Errand& errand, Words words) {
  Peer& peer = errand.peers().local();
  const std::string line = host::command_line(words);
  co_await errand.begin_request(peer, line);
  io::CommandResult result = co_await errand.peers().outside().programs.run(std::move(words), 2min);
  errand.end_request(peer, line);
  if (!result) co_return errand.explain(peer, result.error());
  co_return std::move(*result);
}

io::Task<States> ProgramClient::read(Errand& errand, const Nodes& nodes) const {
  return persist<States>(errand, [&, this] { return try_read(errand, nodes); });
}

io::Task<std::string> ProgramClient::send(Attempt& attempt, Effect effect) const {
  const Reading before{{"command", host::command_line(effect.command)}};
  co_await attempt.intend(effect.description, before);
  const host::Output output = co_await run(attempt, std::move(effect.command));
  if (!output) co_return output.error().message;
  if (output->status == 0) co_return "";
  co_return host::describe(*output);
}

}  // namespace podwave::adapters
