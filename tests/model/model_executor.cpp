#include "tests/model/model_executor.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

constexpr double usual_share_of_least_bandwidth = 1.2;
const HazardMeasurement no_hazards{.devices = 1, .sensors = 1};

bool only_reads(const StepSpec& step) {
  return step.op == operations::inventory || step.op == operations::await_empty || step.gate == Gate::before ||
         (step.gate == Gate::links && step.role);
}

}  // namespace

ModelExecutor::ModelExecutor(const Fleet& fleet, Observations devices, double spread, std::uint64_t seed, Instant start)
    : fleet_(fleet), devices_(std::move(devices)), spread_(spread), random_(seed), now_(start) {}

void ModelExecutor::start(Action action) {
  const ActionId id = action.id;
  const Action& held = actions_.insert_or_assign(id, std::move(action)).first->second;
  if (held.end_load || only_reads(*held.step)) {
    endings_.emplace(now_ + begin(held), id);
  } else if (const auto effect = effects_end_.find(id); held.before && effect != effects_end_.end()) {
    if (held.upload_rate) reports_.emplace_back(Uploaded{id});
    endings_.emplace(std::max(effect->second, now_), id);
  } else {
    reports_.emplace_back(Intent{id, held.step->op});
  }
}

void ModelExecutor::proceed(ActionId id) {
  const Action& action = actions_.at(id);
  const Instant end = now_ + begin(action);
  if (action.upload_rate)
    uploads_end_.emplace(action.step->upload_takes ? std::min(end, now_ + *action.step->upload_takes) : end, id);
  effects_end_[id] = end;
  endings_.emplace(end, id);
}

void ModelExecutor::cancel(ActionId id) {
  actions_.erase(id);
  std::erase_if(endings_, [&](const auto& ending) { return ending.second == id; });
  std::erase_if(reports_, [&](const Report& news) {
    return std::holds_alternative<Intent>(news) && std::get<Intent>(news).action == id;
  });
}

void ModelExecutor::inquire(Inquiry inquiry) {
  constexpr double plenty = 1e15;
  report(Finding{.id = inquiry.id, .series = {{.samples = {{now_, plenty}}}}});
}

void ModelExecutor::drop_actions() {
  actions_.clear();
  endings_.clear();
  uploads_end_.clear();
  reports_.clear();
}

std::vector<Report> ModelExecutor::wait(Instant until) {
  for (const auto* events : {&uploads_end_, &endings_}) {
    if (!events->empty()) until = std::min(until, events->begin()->first);
  }
  if (reports_.empty()) now_ = std::max(now_, until);
  while (!uploads_end_.empty() && uploads_end_.begin()->first <= now_) {
    reports_.emplace_back(Uploaded{uploads_end_.extract(uploads_end_.begin()).value().second});
  }
  while (!endings_.empty() && endings_.begin()->first <= now_) {
    const auto ended = actions_.extract(endings_.extract(endings_.begin()).value().second);
    reports_.emplace_back(Outcome{ended.key(), finish(ended.mapped())});
  }
  return std::exchange(reports_, {});
}

Duration ModelExecutor::begin(const Action& action) {
  if (action.step->gate == Gate::stress) return action.end_load ? Duration{} : action.takes;
  return scaled(action.takes, random_.between(1 - spread_, 1 + spread_));
}

std::variant<Success, Failure> ModelExecutor::finish(const Action& action) {
  if (action.step->installs()) install(action);
  return Success{.measurement = measure(action)};
}

void ModelExecutor::install(const Action& action) {
  Inventory& inventory = devices_.at(*action.device).inventory;
  for (const Expectation& expectation : action.target->expect) {
    if (expectation.may_be_absent) inventory.try_emplace(expectation.pattern);
  }
  for (auto& [entry, version] : inventory) {
    for (const Expectation& expectation : action.target->expect) {
      if (matches_pattern(expectation.pattern, entry)) version = expectation.versions.front();
    }
  }
}

Measurement ModelExecutor::measure_pod(const Action& action) const {
  if (action.step->gate == Gate::before) return no_hazards;
  if (action.step->gate == Gate::health) return CheckMeasurement{{{"health", TestResult::Status::passed}}};
  BandwidthMeasurement bandwidth{.test = {"bandwidth", TestResult::Status::passed}};
  for (const DeviceId member : action.members) {
    const GpuSpec& spec = action.profile->role(fleet_[member].role)->gpus;
    bandwidth.gpus += static_cast<std::size_t>(spec.count);
    bandwidth.gigabytes_per_second =
        std::max(spec.least_bus_gigabytes_per_second, 1.0) * usual_share_of_least_bandwidth;
  }
  return bandwidth;
}

Measurement ModelExecutor::measure(const Action& action) const {
  if (action.step->op == operations::inventory) return devices_.at(*action.device);
  if (!action.step->gate) return {};
  if (!action.device) return measure_pod(action);
  const GpuSpec& spec = action.profile->role(fleet_[*action.device].role)->gpus;
  const auto for_each_gpu = [&](auto gpu) {
    std::vector<decltype(gpu)> gpus;
    for (; gpu.index < spec.count; ++gpu.index) gpus.push_back(gpu);
    return gpus;
  };
  if (action.step->gate == Gate::stress) {
    const auto watts = static_cast<double>(spec.watts);
    return StressMeasurement{for_each_gpu(GpuPower{0, {watts}, {watts}, {watts * (1 - action.load.depth.fraction())}}),
                             {{"load", TestResult::Status::passed}},
                             no_hazards};
  }
  if (action.step->gate == Gate::links) {
    const auto links = static_cast<std::size_t>(spec.links);
    return LinkMeasurement{for_each_gpu(GpuLinks{0, std::vector(links, std::max(spec.link_gigabytes_per_second, 1.0)),
                                                 std::vector<LinkCounters>(links)})};
  }
  return HealthMeasurement{.gpus = for_each_gpu(GpuState{0, 0, false, false, false, true}),
                           .host_memory = HostMemory{},
                           .driver_faults = std::vector<DriverFault>{}};
}

}  // namespace podwave
