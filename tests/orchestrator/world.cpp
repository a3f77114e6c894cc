#include "tests/orchestrator/world.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave::test {
namespace {

struct Killed {};

class DoomedStore : public Store {
 public:
  DoomedStore(Store& real, std::size_t boundary) : real_(real), boundaries_left_(boundary) {}

  SiteState load() override { return real_.load(); }
  std::vector<Request> open_requests() override { return real_.open_requests(); }
  void commit(const Decision& decision) override {
    pass_boundary();
    real_.commit(decision);
    pass_boundary();
  }

 private:
  void pass_boundary() {
    if (boundaries_left_-- == 0) throw Killed{};
  }

  Store& real_;
  std::size_t boundaries_left_;
};

}  // namespace

std::string WatchedFleet::subject_of(const Action& action) const {
  return action.device ? fleet_[*action.device].name : fleet_[action.pod].name;
}

void WatchedFleet::read_workload() {
  std::erase_if(workload.jobs, [&](const Job& job) { return job.ends && *job.ends <= now(); });
  if (watch) watch();
  report(workload);
}

void WatchedFleet::inquire(Inquiry inquiry) {
  Finding finding = answer ? answer(inquiry) : Finding{.error = "nobody answers"};
  finding.id = inquiry.id;
  report(std::move(finding));
}

Duration WatchedFleet::time_to_empty(const Action& action) {
  Instant free = now();
  std::erase_if(workload.jobs, [&](const Job& job) {
    if (std::ranges::count(job.pods, action.pod) == 0) return false;
    if (action.evict) evicted.push_back(job.name);
    if (!action.evict) free = std::max(free, job.ends.value_or(now() + std::chrono::days{365}));
    return action.evict;
  });
  return free - now();
}

Duration WatchedFleet::begin(const Action& action) {
  const StepSpec& step = *action.step;
  log.push_back(
      {now(), subject_of(action), step.name,
       action.target != nullptr ? action.target->component + " " + action.target->wanted_versions().front() : ""});
  const auto is_serving = [&](DeviceId device) { return fleet_[device].gpus > 0 && !drained.contains(device); };
  if (step.op == operations::drain) {
    std::ranges::copy_if(action.members, std::inserter(drained, drained.end()), is_serving);
    if (std::ranges::none_of(fleet_[action.pod].devices, is_serving)) down.insert(action.pod);
    most_pods_down = std::max(most_pods_down, down.size());
    if (watch) watch();
  } else if (step.op == operations::resume) {
    for (const DeviceId device : action.device ? std::vector{*action.device} : action.members) drained.erase(device);
    if (!action.device) down.erase(action.pod);
  } else if (step.op == operations::await_empty) {
    return time_to_empty(action) + (delay ? delay(action) : Duration{});
  } else if (action.device && !step.live && step.op != operations::hook) {
    const bool is_tray = fleet_[*action.device].gpus > 0;
    if (is_tray ? is_serving(*action.device) : std::ranges::any_of(fleet_[action.pod].devices, is_serving)) ++jobs_hurt;
  } else if (!action.device && step.gate > Gate::before && std::ranges::any_of(action.members, is_serving)) {
    ++jobs_hurt;
  }
  return ModelExecutor::begin(action) + (delay ? delay(action) : Duration{});
}

Reply WatchedFleet::finish(const Action& action) {
  if (auto reply = fault ? fault(action) : std::nullopt) return *reply;
  return ModelExecutor::finish(action);
}

std::vector<WatchedFleet::Begun> WatchedFleet::begun(std::string_view subject_pattern, std::string_view step) const {
  std::vector<Begun> found;
  std::ranges::copy_if(log, std::back_inserter(found), [&](const Begun& entry) {
    return matches_pattern(subject_pattern, entry.subject) && matches_pattern(step, entry.step);
  });
  return found;
}

std::set<std::string> WatchedFleet::versions(std::string_view device_pattern) const {
  std::set<std::string> found;
  for (const auto& [device, seen] : devices()) {
    if (!matches_pattern(device_pattern, fleet_[device].name)) continue;
    for (const auto& [entry, version] : seen.inventory) found.insert(version.value());
  }
  return found;
}

World::World(const SampleSite& site, double spread) : devices(site, spread), fleet_(site.fleet) {}

void World::restart() {
  devices.drop_actions();
  controller_.reset();
  database_.emplace(store_.location(), fleet_);
  controller_.emplace(fleet_, *database_, devices, devices);
}

void World::run_until(const std::function<bool()>& stop) {
  if (!controller_) restart();
  const Instant limit = devices.now() + std::chrono::days{60};
  while (!stop() && controller_->turn(devices.now() + std::chrono::minutes{1})) {
    if (devices.now() > limit) throw std::runtime_error{"the rollout never comes to rest"};
  }
}

void World::run_for(Duration duration) {
  const Instant end = devices.now() + duration;
  run_until([&] { return devices.now() >= end; });
}

Answer World::ask(std::optional<RolloutId> rollout, const Wish& wish, const std::string& person) {
  if (!controller_) restart();
  const RequestId request = database_->submit(rollout, wish, {person, "a reason", "T-1"});
  controller_->turn(devices.now());
  return database_->answer_to(request).value();
}

std::vector<Hold> World::holds(RolloutId rollout, PodId pod) const {
  return Engine{fleet_, open().load()}.holds(rollout, pod, devices.now());
}

void World::run(const std::function<bool()>& stop) {
  if (controller_) devices.drop_actions();
  controller_.reset();
  db::Database database = open();
  Controller controller{fleet_, database, devices, devices};
  while (!(stop && stop()) && controller.turn()) {
  }
  devices.drop_actions();
}

bool World::run_and_kill_at(std::size_t boundary) {
  db::Database database = open();
  DoomedStore store{database, boundary};
  try {
    for (Controller controller{fleet_, store, devices, devices}; controller.turn();) {
    }
  } catch (const Killed&) {
    devices.drop_actions();
    return true;
  }
  return false;
}

RolloutSnapshot World::apply(const Plan& plan) {
  const RolloutId id = submit(plan);
  run();
  return rollout(id);
}

const PodRecord& record_of(const RolloutSnapshot& rollout, std::string_view pod) {
  const auto& planned = rollout.record.plan->pods;
  return rollout.pods.at(
      static_cast<std::size_t>(std::ranges::find(planned, pod, &PlannedPod::name) - planned.begin()));
}

std::vector<std::string> states_of(const RolloutSnapshot& rollout) {
  std::vector<std::string> states;
  states.reserve(rollout.pods.size());
  for (const PodRecord& pod : rollout.pods) states.emplace_back(name_of(pod.state));
  return states;
}

}  // namespace podwave::test
